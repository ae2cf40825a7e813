"""One exercise's keys across the class: whose key an answer is, and how often a key would be that by chance."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from assignments.internal.exercises import Bank, Numbers, Variant, key_numbers

Answers = Mapping[str, Sequence[float]]  # by part

SAMPLE_SIZES = (300, 800, 2000)
ENOUGH_REPEATS = 30  # pairs of variants with one key. With this many, a larger sample would tell little more.


class KeyTable:
    """One part's keys, a row for each variant. A short key is padded with zeros, and a missing one matches nothing."""

    def __init__(self, keys: Sequence[Numbers | None]) -> None:
        width = max((len(key.values) for key in keys if key), default=1)
        self.values, self.tolerance = np.zeros((len(keys), width)), np.full((len(keys), width), 1e-9)
        for row, key in enumerate(keys):
            if key is None:
                self.values[row] = np.nan
            else:
                self.values[row, : len(key.values)] = key.values
                self.tolerance[row, : len(key.values)] = key.tolerance

    def hits(self, answer: Sequence[float], rows: NDArray[np.intp] | slice = slice(None)) -> NDArray[np.bool_]:
        """For each of the rows and each entry, whether the answer is right there."""
        return np.asarray(abs(self.values[rows] - self._padded(answer)) <= self.tolerance[rows])

    def rows_with(self, answer: Sequence[float], most: int) -> list[int]:
        """Found by bisection in the entry that leaves the fewest rows. An answer that over `most` fit gives none."""
        ranges = []
        for entry, (order, values, reach) in zip(self._padded(answer), self._sorted, strict=True):
            reach = min(reach, abs(entry) + 1)  # a huge key's tolerance says nothing about the keys near this answer
            ranges.append(order[values.searchsorted(entry - reach) : values.searchsorted(entry + reach, "right")])
        near = min(ranges, key=len)
        found = near[self.hits(answer, near).all(axis=1)]
        return [int(row) for row in found] if len(found) <= most else []

    @cached_property
    def _sorted(self) -> list[tuple[NDArray[np.intp], NDArray[np.float64], float]]:
        columns = zip(self.values.T, self.tolerance.T, strict=True)
        return [(values.argsort(), np.sort(values), tolerance.max()) for values, tolerance in columns]

    def _padded(self, answer: Sequence[float]) -> NDArray[np.float64]:
        width = self.values.shape[1]
        return np.array([*answer, *[0.0] * (width - len(answer))] if len(answer) <= width else [np.nan] * width)


class ExerciseKeys:
    def __init__(self, bank: Bank, variants: Sequence[Variant]) -> None:
        self._bank, self._variants = bank, variants
        self._sample = list(variants[: SAMPLE_SIZES[-1]])
        self._keys: dict[tuple[str, str], Numbers | None] = {}
        self._of_class: dict[str, KeyTable] = {}
        self._of_sample: dict[tuple[str, ...], tuple[list[KeyTable], float]] = {}

    def of_class(self, part: str) -> KeyTable:
        if part not in self._of_class:
            self._of_class[part] = self._table(self._variants, part)
        return self._of_class[part]

    def chance(self, answers: Answers) -> float:
        """The chance that a variant drawn at random has all these answers as its keys.

        A vector is too rare to count, so the shares of its entries are multiplied. Entries may depend on each other,
        so the result is never below how often the whole answer is seen, or how often two variants share a key.
        """
        tables, repeat_rate = self._sampled(tuple(answers))
        hits = np.hstack([table.hits(answer) for table, answer in zip(tables, answers.values(), strict=True)])
        by_entry = np.prod(np.maximum(hits.sum(axis=0), 1) / len(hits))
        others_seen = max(0, hits.all(axis=1).sum() - 1)  # the classmate's own variant may be in the sample
        return float(max(by_entry, others_seen / len(hits), repeat_rate))

    def _sampled(self, parts: tuple[str, ...]) -> tuple[list[KeyTable], float]:
        """The class's own variants, and new ones where those are too few."""
        if parts not in self._of_sample:
            for size in SAMPLE_SIZES:
                exercise = self._variants[0].id
                self._sample += [self._bank.draw(exercise, seed) for seed in range(len(self._sample), size)]
                tables = [self._table(self._sample, part) for part in parts]
                rounded = np.hstack([np.round(table.values / table.tolerance) + 0.0 for table in tables])
                repeats = sum(n * (n - 1) // 2 for n in Counter(row.tobytes() for row in rounded).values())
                if repeats >= ENOUGH_REPEATS:
                    break
            pairs = len(self._sample) * (len(self._sample) - 1) / 2
            self._of_sample[parts] = tables, (repeats + 1) / pairs if repeats else 0.0
        return self._of_sample[parts]

    def _table(self, variants: Sequence[Variant], name: str) -> KeyTable:
        keys = []
        for variant in variants:
            known_as = name, repr(variant.given)
            if known_as not in self._keys:
                part = next(part for part in variant.parts if part.name == name)
                self._keys[known_as] = key_numbers(variant, part)
            keys.append(self._keys[known_as])
        return KeyTable(keys)
