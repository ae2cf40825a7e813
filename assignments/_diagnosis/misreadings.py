"""The right method with one of the question's quantities misused: the author's own function, on other numbers."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass, replace
from functools import cached_property, partial
from itertools import combinations, islice, product
from types import FrameType
from typing import Any

import numpy as np

from assignments._diagnosis.findings import Finding
from assignments._diagnosis.guesses import Family, Guess, Quantities
from assignments._kinds.numeric import Array, real_array
from assignments._variant import Asked, Variant, as_python

Misreading = tuple[Finding, Mapping[str, Array]]
MAX_IN_A_FAMILY = 24
MAX_READABLE_ENTRIES = 100  # of a quantity that a student reads by eye
MAX_LINES = 20_000  # counted, not timed, so that every machine gives the same diagnosis


def quantities(values: Any) -> dict[str, Array]:
    """The numbers, vectors and matrices among a dataclass's fields or in a mapping."""
    if is_dataclass(values):
        values = {field.name: getattr(values, field.name) for field in fields(values)}
    arrays = {name: real_array(value) for name, value in (values or {}).items() if not isinstance(value, bool)}
    return {
        name: array for name, array in arrays.items() if array is not None and 0 < array.size <= MAX_READABLE_ENTRIES
    }


class Reworking:
    """Works one part out again. If it follows from earlier parts, those stay right: the slip was made in this one."""

    def __init__(self, variant: Variant, part: Asked) -> None:
        self.variant, self.part, self.given = variant, part, quantities(part.given)
        self.counts = {name for name in self.given if np.asarray(getattr(part.given, name)).dtype.kind == "i"}
        self.earlier = {each.name: each.key for each in variant.parts[: variant.parts.index(part)]}

    def likely(self) -> Iterator[Family]:
        if (textbook := self.variant.exercise.logic.textbook) is not None:
            yield Family(1, self._textbook(textbook))
        counts = {name: value for name, value in self._used.items() if name in self.counts}
        yield self._family(_off_by_one(counts, self.given))
        positions = {name for name, value in counts.items() if value.max() <= 2}  # 0 or 1 is then only one off
        yield self._family(_left_out({name: value for name, value in self._used.items() if name not in positions}))
        yield self._family(_rearranged(self._used))
        yield self._family(_minus_dropped(self._used))

    def less_likely(self) -> Iterator[Family]:
        yield self._family(_mixed_up(self._used, self.given))
        yield self._family(_misused(self._used))
        # Nobody makes a single count or position negative, though Python would accept it as an index.
        terms = {name: value for name, value in self._used.items() if value.ndim or name not in self.counts}
        yield self._family(_entry_changed(terms, "wrong-sign-of-a-term", lambda entry: -abs(entry)))

    def unlikely(self) -> Iterator[Family]:
        yield self._family(_entry_changed(self._used, "leaves-out-a-term", lambda entry: 0))
        yield self._family(_miscopied(self._used))

    def steps(self) -> dict[str, Array]:
        steps = self.variant.exercise.logic.steps
        try:
            return quantities(steps(self.part.given)) if steps else {}
        except Exception:  # a fault in the worked solution must not stop the marking
            return {}

    @cached_property
    def _used(self) -> dict[str, Array]:
        """The quantities on which this part depends."""

        def matters(name: str, value: Array) -> bool:
            other = value + 1 + np.arange(value.size).reshape(value.shape)
            return not np.array_equal(self._with({name: other}), as_given)

        as_given = self._with({})
        return {name: value for name, value in self.given.items() if matters(name, value)}

    def _family(self, misreadings: Iterator[Misreading]) -> Family:
        listed = list(islice(filter(self._is_possible, misreadings), MAX_IN_A_FAMILY))
        return Family(len(listed), (((finding,), self._with(values)) for finding, values in listed))

    def _is_possible(self, misreading: Misreading) -> bool:
        _, values = misreading
        changed = any(not np.array_equal(value, self.given[name]) for name, value in values.items())
        return changed and all(np.isfinite(value).all() for value in values.values())

    def _with(self, values: Quantities) -> Any:
        solve, follow = self.part.definition.solve, self.part.definition.follow
        plain = {name: _plain(value, name in self.counts) for name, value in values.items()}
        earlier = {name: as_python(key) for name, key in self.earlier.items()}

        def work() -> Any:
            given = replace(self.part.given, **plain)
            return follow(given, earlier) if follow else solve and solve(given)

        return self._worked(work)

    def _textbook(self, textbook: Any) -> Iterator[Guess]:
        if solve := self.part.definition.solve:
            yield (Finding("textbook-numbers"),), self._worked(lambda: solve(textbook))

    def rounded_early(self) -> Iterator[Guess]:
        if follow := self.part.definition.follow:
            for decimals in (1, 2):
                earlier = {
                    name: as_python(key.round(decimals)) if isinstance(key, np.ndarray) else key
                    for name, key in self.earlier.items()
                }
                yield (Finding("rounds-too-early"),), self._worked(partial(follow, self.part.given, earlier))

    def _worked(self, work: Callable[[], Any]) -> Any:
        try:
            with _limited(str(self.variant.exercise.folder)):
                return self.part.kind.value(work())
        except Exception:  # the author's function may fail on numbers that it never draws
            return np.nan


@contextmanager
def _limited(folder: str) -> Iterator[None]:
    """Stops the code in this folder after `MAX_LINES`. With a rate of 0, an author's `while` may never end."""
    lines = 0

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        if not frame.f_code.co_filename.startswith(folder):
            return None
        lines += 1
        if lines > MAX_LINES:
            raise TimeoutError
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)


def _plain(array: Array, is_count: bool) -> Any:
    if array.ndim:
        return tuple(_plain(row, is_count) for row in array)
    return int(array) if is_count and float(array).is_integer() else float(array)


def _about(mistake: str, name: str, value: Any) -> Misreading:
    return Finding(mistake, (), "field", (name,)), {name: np.asarray(value, dtype=float)}


def _off_by_one(counts: Quantities, given: Quantities) -> Iterator[Misreading]:
    """If another quantity has the value that is one off, the two may as well have been mixed up."""
    for (name, value), step in product(counts.items(), (-1, 1)):
        yield _about("given-off-by-one", name, value + step)
        same = {other: each for other, each in given.items() if np.array_equal(each, value + step)}
        yield from _mixed_up({name: value}, {name: value, **same})


def _left_out(given: Quantities) -> Iterator[Misreading]:
    for name, value in given.items():
        yield _about("leaves-out-a-given", name, 0 * value)
        if value.ndim == 0:
            yield _about("leaves-out-a-given", name, 1)


def _rearranged(given: Quantities) -> Iterator[Misreading]:
    for name, value in given.items():
        if value.ndim == 2 and value.shape == value.T.shape:
            yield _about("transposes-a-given", name, value.T)
            yield _about("uses-only-the-diagonal", name, np.diag(np.diag(value)))
        if value.ndim:
            yield _about("reverses-a-given", name, value[::-1])
    for one, other in combinations(given, 2):
        if given[one].shape == given[other].shape:
            yield Finding("mixes-up-givens", (), "fields", (one, other)), {one: given[other], other: given[one]}


def _minus_dropped(given: Quantities) -> Iterator[Misreading]:
    yield from _entry_changed(given, "drops-a-minus", abs)
    yield from (_about("drops-a-minus", name, abs(value)) for name, value in given.items() if (value < 0).sum() > 1)


def _mixed_up(used: Quantities, given: Quantities) -> Iterator[Misreading]:
    for one, other in product(used, given):
        if given[one].shape == given[other].shape:
            yield Finding("mixes-up-givens", (), "fields", (one, other)), {one: given[other]}


def _misused(given: Quantities) -> Iterator[Misreading]:
    for name, value in given.items():
        if value.ndim:
            yield _about("wrong-sign-of-a-term", name, -value)
            continue
        forms = {"1 / {}": 1 / value, "{}²": value**2, "√{}": np.sqrt(value), "2 * {}": 2 * value, "{} / 2": value / 2}
        if 0 < value < 1:
            forms["1 - {}"] = 1 - value
        for form, other in forms.items():
            yield Finding("misuses-a-given", (), "in-place-of", (form.format(name), name)), {name: np.asarray(other)}


def _entry_changed(given: Quantities, mistake: str, change: Callable[[Any], Any]) -> Iterator[Misreading]:
    for name, value in given.items():
        for index in np.ndindex(value.shape):
            if (entry := change(value[index])) != value[index]:
                changed = value.copy()
                changed[index] = entry
                yield _about(mistake, name, changed)


def _miscopied(given: Quantities) -> Iterator[Misreading]:
    """One entry that is off by one in its last digit."""
    for name, value in given.items():
        unit = last_place(value)
        for step in (unit, -unit):
            yield from _entry_changed({name: value}, "slip-with-a-given", partial(np.add, step))


def last_place(value: Array) -> float:
    """The largest of 1, 0.1, 0.01 and so on of which every entry is a multiple."""
    return next((10.0**-n for n in range(6) if (abs(value - value.round(n)) < 1e-9 * abs(value) + 1e-300).all()), 0.0)
