"""Diagnoses a number, vector or matrix that none of the author's mistakes gives.

A short answer can match almost anything by chance, so the more candidates a stage tries, the more digits it needs.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any, cast

import numpy as np

from assignments._diagnosis import relations
from assignments._diagnosis.findings import Diagnosis, Explanation, Finding
from assignments._kinds.base import Kind
from assignments._kinds.numeric import Array, Numeric, real_array
from assignments._variant import Asked, Variant
from assignments.answers._numbers import parse_matrix, parse_vector

Candidates = Iterator[tuple[Explanation, Any]]
MOST_EXPLANATIONS = 2
MOST_MISREADINGS = 24
FEW, SOME, MANY = 10, 100, 500  # how many different answers there are, of the size and precision of this one

# What an answer may have had done to it. These concern the value alone.
_OPERATIONS: dict[str, Callable[[Array], Array]] = {
    "squared": np.square,
    "square-root": np.sqrt,
    "reciprocal": np.reciprocal,
    "logarithm": np.log,
    "exponential": np.exp,
    "complement": lambda key: np.where((key > 0) & (key < 1), 1 - key, np.nan),
    "signs-dropped": np.abs,
}


def diagnose(variant: Variant, part: Asked, answer: Array, followed: Sequence[Array]) -> Diagnosis:
    """`followed` are the keys that follow from the student's own earlier answers."""
    with np.errstate(all="ignore"):
        for key in (part.key, *followed):
            if found := _Answer(variant, part, answer, key).explanations():
                return Diagnosis(found, places=_places(part, answer))
    return Diagnosis(places=_places(part, answer))


def diagnose_unreadable(part: Asked, answer: Any, lang: str) -> Diagnosis:
    """A fraction where a whole number is asked, or the right numbers in another shape."""
    if isinstance(answer, str):
        try:
            answer = (parse_matrix if part.key.ndim == 2 else parse_vector)(answer, lang)
        except ValueError:
            return Diagnosis()
    value = real_array(answer)
    if value is not None and cast(Numeric, part.kind).whole and value.size == part.key.size and _has_fraction(value):
        return Diagnosis.either("not-whole")
    if value is None or value.size < 2:
        return Diagnosis()
    with np.errstate(all="ignore"):
        finding = relations.rearrangement([value], [part.key], partial(_close, part.kind))
    return Diagnosis(((finding,),) if finding else ())


def _has_fraction(value: Array) -> bool:
    return bool(np.isfinite(value).all() and (abs(value - value.round()) > 1e-6).any())


def _close(kind: Kind, got: Array, wanted: Any) -> bool:
    got, wanted = got.squeeze(), np.squeeze(wanted)
    if got.shape != wanted.shape or not np.isfinite(wanted).all():
        return False
    return bool((abs(got - wanted) <= kind.tolerance(wanted)).all())


def _places(part: Asked, answer: Array) -> tuple[Finding, ...]:
    if answer.ndim != 1 or answer.shape != part.key.shape or not part.kind.credit(answer, part.key):
        return ()
    wrong = np.flatnonzero(abs(answer - part.key) > part.kind.tolerance(part.key)) + 1
    return (Finding("wrong-entries", values=(", ".join(map(str, wrong)),)),)


class _Answer:
    def __init__(self, variant: Variant, part: Asked, answer: Array, key: Array) -> None:
        self.variant, self.part, self.answer, self.key = variant, part, answer, key
        self.kind = cast(Numeric, part.kind)
        self._close = partial(_close, part.kind)

    def explanations(self) -> tuple[Explanation, ...]:
        answer, kind = self.answer, self.kind
        if not answer.any() or not np.isfinite(answer).all():
            return ()
        if finding := self._plain_relation():
            return ((finding,),)
        possible = float(np.prod(1 + abs(answer) / (0.25 if kind.whole else kind.tolerance(answer))))
        stages = [(FEW, self._near_misses), (SOME, self._operations)]
        if self.key is self.part.key:
            stages += [(SOME, self._misreadings), (SOME, self._early_rounding), (MANY, self._two_mistakes)]
        for needed, candidates in stages:
            if possible >= needed:
                found = tuple(dict.fromkeys(why for why, value in candidates() if self._close(answer, value)))
                if found:
                    return found if len(found) <= MOST_EXPLANATIONS else ()
        if self.answer.size > 2 and (finding := relations.factor([answer], [self.key], self._close, [{}])):
            return ((finding,),)
        return ()

    def _plain_relation(self) -> Finding | None:
        answer, key, kind = self.answer, self.key, self.kind
        if kind.whole and _has_fraction(answer):
            return Finding("not-whole")
        if finding := relations.rearrangement([answer], [key], self._close):
            return finding
        if not kind.whole and relations.rounded(answer, key, 12):
            return Finding("too-few-digits")
        if kind.significant and any(self._exactly(_to_digits(key, n)) for n in range(1, kind.significant)):
            return Finding("too-few-digits")
        if not kind.whole and abs(key).max() <= 1 and self._close(answer / 100, key):
            return Finding("percentage")
        return None

    def _exactly(self, value: Array) -> bool:
        return self.answer.shape == value.shape and np.allclose(self.answer, value, rtol=1e-9, atol=0)

    def _near_misses(self) -> Candidates:
        if self.kind.whole:
            yield from (((Finding("off-by-one"),), self.key + step) for step in (1, -1))
        for other in self.variant.parts:
            if other is not self.part and other.kind == self.kind:
                yield (Finding("answers-another-part", (), "part", (other.name,)),), other.key

    def _operations(self) -> Candidates:
        yield from (((Finding(name),), operation(self.key)) for name, operation in _OPERATIONS.items())
        given = {name: value for name, value in self._given().items() if isinstance(value, int | float) and value}
        names: dict[float, list[str]] = {}
        for name, size in {**given, "2": 2, "10": 10}.items():
            names.setdefault(size, []).append(name)
        for size, same in names.items():
            yield (Finding("wrong-factor", (), "multiplied-by", (" = ".join(same),)),), self.key * size
            yield (Finding("wrong-factor", (), "divided-by", (" = ".join(same),)),), self.key / size

    def _misreadings(self) -> Candidates:
        """The right method, with numbers other than those given."""
        solve, textbook = self.part.definition.solve, self.variant.exercise.logic.textbook
        if textbook is not None:
            yield (Finding("textbook-numbers"),), self._solved(solve, textbook)
        misread = [
            (Finding(name, (), "field", (field,)), {field: other})
            for field, value in self._given().items()
            for name, other in _misread(value)
        ]
        for finding, values in misread[:MOST_MISREADINGS]:
            yield (finding,), self._solved(solve, replace(self.part.given, **values))

    def _early_rounding(self) -> Candidates:
        if follow := self.part.definition.follow:
            for decimals in (1, 2):
                earlier = {
                    part.name: part.key.round(decimals) if isinstance(part.key, np.ndarray) else part.key
                    for part in self.variant.parts[: self.variant.parts.index(self.part)]
                }
                yield (Finding("rounds-too-early"),), self._solved(follow, self.part.given, earlier)

    def _two_mistakes(self) -> Candidates:
        """Two of the author's mistakes whose effects add up or multiply, or one of them with the sign changed."""
        mistakes = {name: value for name, value in self.part.mistakes.items() if value.shape == self.key.shape}
        for (one, a), (other, b) in combinations(mistakes.items(), 2):
            yield from (((Finding(one), Finding(other)), both) for both in (a + b - self.key, a * b / self.key))
        yield from (((Finding(name), Finding("opposite-sign")), -value) for name, value in mistakes.items())

    def _given(self) -> dict[str, Any]:
        given = self.part.given
        return {field.name: getattr(given, field.name) for field in fields(given)} if is_dataclass(given) else {}

    def _solved(self, function: Any, *arguments: Any) -> Any:
        try:
            return self.kind.value(function(*arguments))
        except Exception:  # an author's function owes nothing to numbers that were never drawn
            return np.nan


def _misread(value: Any) -> Iterator[tuple[str, Any]]:
    """A given number, vector or matrix: left out, transposed, or with one minus sign lost."""
    if not isinstance(value, float | tuple):
        return
    try:
        array = np.array(value, dtype=float)
    except (ValueError, TypeError):
        return
    yield "leaves-out-a-given", _tuples(0 * array)
    if array.ndim == 2 and array.shape == array.T.shape:
        yield "transposes-a-given", _tuples(array.T)
    for index in np.argwhere(array < 0)[:MOST_MISREADINGS]:
        changed = array.copy()
        changed[tuple(index)] *= -1
        yield "drops-a-minus", _tuples(changed)


def _tuples(array: Array) -> Any:
    return tuple(map(_tuples, array)) if array.ndim else float(array)


def _to_digits(key: Array, digits: int) -> Array:
    return np.array([float(f"{entry:.{digits}g}") for entry in key.flat]).reshape(key.shape)
