"""What a student's function returned, beside what the right function returns once it is changed."""

import ast
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from assignments._diagnosis.search import Change, Changes, Trial
from assignments._kinds.code import Code, Outputs, Results, close
from assignments._kinds.shared_rules import allowed_error
from assignments._variant import Asked, Variant

MAX_GAPS = 200
MAX_COMPARED_ENTRIES = 20_000  # of an output that is compared entry by entry with every candidate


class Evidence:
    """Keeps only the cases for which the student's function returned. Each candidate is run at most once."""

    def __init__(self, variant: Variant, part: Asked, answer: Results) -> None:
        self.variant, self.part, self.kind = variant, part, cast(Code, part.kind)
        returned = [index for index, outputs in enumerate(answer) if outputs]
        self.cases = [part.cases[index] for index in returned]
        self.answer = cast(list[Outputs], [answer[index] for index in returned])
        self.key: Results = tuple(part.key[index] for index in returned)
        self.names = self.kind.outputs if len(self.kind.outputs) > 1 else ()
        self.outputs = frozenset(range(len(self.answer[0])))
        misses = [self._misses(got, wanted) for got, wanted in zip(self.answer, self.key, strict=True)]
        self.wrong = sorted(set().union(*misses))
        self._probe = max(range(len(misses)), key=lambda case: len(misses[case]))
        self._student = _Target(self.answer[self._probe])
        self._right = _Target(self.key[self._probe] or ())
        self._probed: dict[frozenset[Change], tuple[Outputs, Trial] | None] = {}
        self._altered: dict[Change, frozenset[int]] = {}

    @property
    def is_zero(self) -> bool:
        return all(isinstance(x, np.ndarray) and x.size and not x.any() for outputs in self.answer for x in outputs)

    def trial(self, made: Changes) -> Trial | None:
        probed = self._on_probe(made)
        return probed[1] if probed else None

    def alters(self, change: Change) -> frozenset[int]:
        if change not in self._altered:
            probed = self._on_probe((change,))
            self._altered[change] = self.outputs - self._right.trial(probed[0]).agrees if probed else frozenset()
        return self._altered[change]

    def fits(self, made: Changes) -> bool:
        trial = self.trial(made)
        results = self.results(made) if trial and trial.agrees == self.outputs else None
        return results is not None and not self.differing(results)

    def results(self, made: Changes) -> Results | None:
        return self._run(made, self.cases)

    def differing(self, key: Results) -> list[int]:
        return [index for index in sorted(self.outputs) if not self.agrees(key, index, index)]

    def agrees(self, key: Results, index: int, key_index: int) -> bool:
        """Whether one of the student's outputs is one of the key's in every case."""
        return all(
            wanted and close(got[index], wanted[key_index]) for got, wanted in zip(self.answer, key, strict=True)
        )

    def arrays(self, index: int, key: Results) -> tuple[list[Any], list[Any]]:
        """One output in each case, the student's and the key's; nothing unless all are arrays."""
        got, wanted = [each[index] for each in self.answer], [each[index] for each in key if each]
        return (got, wanted) if all(isinstance(value, np.ndarray) for value in got + wanted) else ([], [])

    def is_an_argument(self, index: int) -> bool:
        def returned(position: int) -> bool:
            pairs = [(got[index], case[position]) for got, case in zip(self.answer, self.cases, strict=True)]
            return all(isinstance(argument, np.ndarray) and np.array_equal(got, argument) for got, argument in pairs)

        return any(map(returned, range(min(map(len, self.cases)))))

    def unlike(self, changes: Iterable[Change], slips: Sequence[Change]) -> list[Change]:
        """Leaves out a change that a slip already makes, since the slip has better words for it."""
        known = {self.trial((slip,)) for slip in slips if self.alters(slip)}
        return [change for change in changes if self.trial((change,)) not in known]

    def resembles(self, change: Change) -> bool:
        """A quick test of whether the student's arrays could be the changed ones, scaled or rearranged."""
        probed = self._on_probe((change,))
        profiles = [_profile(value) for value in probed[0]] if probed else []
        alike = [any(abs(mine - other) < 1e-3 for other in profiles) for mine in self._profiles if mine > 1]
        return 2 * sum(alike) > len(alike)

    @cached_property
    def sizes(self) -> list[dict[str, float]]:
        """As the author names them, or else by the lengths of the arguments. Only their names are ever shown."""
        sizes = [dict((self.kind.sizes or self._lengths)(*case)) for case in self.cases]
        names = [name for name in sizes[0] if all(each.get(name) for each in sizes)]
        return [{**{name: each[name] for name in names}, "2": 2} for each in sizes]

    def _lengths(self, *arguments: Any) -> dict[str, float]:
        functions = (node for node in ast.parse(self.variant.solution_code).body if isinstance(node, ast.FunctionDef))
        names = next(([arg.arg for arg in node.args.args] for node in functions if node.name == self.part.name), [])
        lengths: dict[str, float] = {}
        for name, argument in list(zip(names, arguments, strict=False))[:2]:  # later ones mostly repeat these sizes
            lengths |= {f"{name}.shape[{axis}]": size for axis, size in enumerate(getattr(argument, "shape", ()))}
        return lengths

    @cached_property
    def _profiles(self) -> list[float]:
        return [_profile(value) for value in self.answer[self._probe]]

    def _misses(self, got: Outputs, wanted: Outputs | None) -> set[int]:
        return {index for index, value in enumerate(wanted or ()) if not close(got[index], value)}

    def _on_probe(self, made: Changes) -> tuple[Outputs, Trial] | None:
        key = frozenset(made)
        if key not in self._probed:
            results = self._run(made, [self.cases[self._probe]])
            self._probed[key] = (results[0], self._student.trial(results[0])) if results and results[0] else None
        return self._probed[key]

    def _run(self, made: Changes, cases: Sequence[Any]) -> Results | None:
        try:
            function = self._function(made)
            return None if function is None else self.kind.results(function, cases)
        except Exception:  # the author's function may fail on settings that the cases were not drawn for
            return None

    def _function(self, made: Changes) -> Callable[..., Any] | None:
        part = self.part.definition
        values = {change.place: change.value for change in made if not (change.slip or change.mistake)}
        given = replace(self.part.given, **values) if values else self.part.given
        function: Callable[..., Any] | None
        if mistake := next((change.mistake for change in made if change.mistake), None):
            function = part.mistakes[mistake](given)
        elif part.flawed:
            function = part.flawed(given, frozenset(change.slip for change in made if change.slip))
        else:
            function = part.solve(given) if part.solve else None
        return function


class _Target:
    """Outputs with which many candidates are compared. Their arrays are joined, so that a comparison is one step."""

    def __init__(self, outputs: Outputs) -> None:
        self._outputs = outputs
        self._arrays = {
            index: value.squeeze()
            for index, value in enumerate(outputs)
            if isinstance(value, np.ndarray) and 0 < value.size <= MAX_COMPARED_ENTRIES and np.isfinite(value).all()
        }
        arrays = self._arrays.values()
        sizes = [array.size for array in arrays]
        self._entries = np.concatenate([[], *(array.ravel() for array in arrays)])
        self._starts = np.cumsum([0, *sizes])[:-1]
        # Twice the judge's tolerance, which is measured from the other side. `fits` makes the exact comparison.
        self._within = np.repeat([2 * allowed_error(array) for array in arrays], sizes)
        self._scales = np.repeat([np.sqrt(abs(array)).sum() ** 2 or 1 for array in arrays], sizes)
        self._size = abs(self._entries / self._scales).sum()

    def trial(self, candidate: Outputs) -> Trial:
        entries: list[Any] = [
            [],
            *(self._entries_like(candidate[index], array) for index, array in self._arrays.items()),
        ]
        joined = np.concatenate(entries)
        gaps = joined - self._entries
        near = np.logical_and.reduceat(abs(gaps) <= self._within, self._starts).tolist() if self._arrays else []
        agrees = {index for index, agree in zip(self._arrays, near, strict=True) if agree}
        others = [index for index in range(len(candidate)) if index not in self._arrays]
        agrees |= {index for index in others if close(self._outputs[index], candidate[index])}
        gaps = gaps / self._scales
        gaps[~np.isfinite(gaps)] = 1
        # Mostly the distance once both have one size, so that a wrong divisor does not hide how near the rest is.
        resized = joined / self._scales * (self._size / abs(joined / self._scales).sum()) - self._entries / self._scales
        distance = float(np.sqrt(abs(gaps)).sum())  # the root rewards entries that agree exactly
        distance += 3 * min(distance, float(np.sqrt(abs(resized)).sum()))
        return Trial(frozenset(agrees), round(distance, 5), gaps[:MAX_GAPS])

    def _entries_like(self, value: Any, array: Any) -> Any:
        fits = isinstance(value, np.ndarray) and value.squeeze().shape == array.shape
        return value.ravel() if fits else np.full(array.size, np.nan)


def _profile(value: Any) -> float:
    """A number that scaling or rearranging an array leaves as it is."""
    if not isinstance(value, np.ndarray) or not value.any():
        return 0
    return float(abs(value).sum() / abs(value).max())
