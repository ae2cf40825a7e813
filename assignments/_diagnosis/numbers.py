"""Diagnoses a number, vector or matrix that none of the author's mistakes gives.

A short answer can match almost anything by chance, so a family of guesses is tried only if it is small enough for a
match to mean something.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, cast

import numpy as np

from assignments._diagnosis import guesses, relations
from assignments._diagnosis.findings import Diagnosis, Explanation, Finding
from assignments._diagnosis.guesses import Family, Guess
from assignments._diagnosis.misreadings import MAX_READABLE_ENTRIES, Reworking, last_place
from assignments._kinds.base import Kind
from assignments._kinds.numeric import Array, Numeric, real_array
from assignments._variant import Asked, Variant
from assignments.answers._numbers import parse_matrix, parse_vector

MAX_EXPLANATIONS = 2
MAX_CHANCE = 0.04  # that some guess of one family fits an answer that has another cause
SPREAD = 8  # an error of unknown cause is taken to fall anywhere in a range this many times its own size
ROUNDING = 0.6  # of the tolerance: a guess must round to the answer, which halves the matches by chance
NEAR = 4  # tolerances


def diagnose(variant: Variant, part: Asked, answer: Array, followed: Sequence[Array]) -> Diagnosis:
    """`followed` are the keys that follow from the student's own earlier answers."""
    with np.errstate(all="ignore"):
        for key in (part.key, *followed):
            if found := _WrongAnswer(variant, part, answer, key).explanations():
                return Diagnosis(found, places=_places(part, answer))
        if any(_is_near(cast(Numeric, part.kind), answer, key) for key in (part.key, *followed)):
            return Diagnosis(((Finding("nearly-right"),),), places=_places(part, answer))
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


def _is_near(kind: Numeric, answer: Array, key: Array) -> bool:
    if kind.whole or answer.shape != key.shape or last_place(key):  # a round key needs no rounding on the way
        return False
    return bool((abs(answer - key) <= np.minimum(NEAR * kind.tolerance(key), abs(key) / 20)).all())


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


class _WrongAnswer:
    def __init__(self, variant: Variant, part: Asked, answer: Array, key: Array) -> None:
        self.variant, self.part, self.answer, self.key = variant, part, answer, key
        self.kind = cast(Numeric, part.kind)
        self._close = partial(_close, part.kind)
        self._margin = ROUNDING * self.kind.tolerance(answer)

    def explanations(self) -> tuple[Explanation, ...]:
        answer = self.answer
        if not answer.any() or not np.isfinite(answer).all() or answer.shape != self.key.shape:
            return ()
        if finding := self._plain_relation():
            return ((finding,),)
        chance = self._chance()
        for families in self._stages():
            tried = (guess for family in families if family.size * chance <= MAX_CHANCE for guess in family.guesses)
            if found := _distinct(why for why, value in tried if self._rounds_to_answer(value)):
                return found if len(found) <= MAX_EXPLANATIONS else ()
        if answer.size > 2 and (finding := relations.factor([answer], [self.key], self._close, [{}])):
            return ((finding,),)
        return ()

    def _rounds_to_answer(self, value: Array) -> bool:
        if np.shape(value) != self.answer.shape:
            return False
        return bool((abs(self.answer - value) <= self._margin).all())

    def _chance(self) -> float:
        """Roughly how likely a mistake of unknown cause is to give just this answer."""
        errors, tolerance = abs(self.answer - self.key), self.kind.tolerance(self.key)
        # Where the question's numbers lead only to round results, there are fewer answers to hit.
        width = np.maximum(2 * self._margin, min(last_place(self.answer), last_place(self.key)))
        return float(np.prod(np.minimum(1, width / (SPREAD * errors)), where=errors > tolerance))

    def _stages(self) -> Iterator[Iterable[Family]]:
        """From the likeliest mistakes to the least likely. Each stage runs only if those before it found nothing."""
        key, part = self.key, self.part
        mistakes = {name: value for name, value in part.mistakes.items() if value.shape == key.shape}
        reworking = Reworking(self.variant, part)
        given = reworking.given
        yield [Family(0, self._near_misses()), Family.of(self._in_part(mistakes))]
        yield [
            Family.of(guesses.operations(key)),
            Family.of(guesses.other_functions(key, self._words())),
            Family.of(guesses.factors(key, given)),
        ]
        if key is not part.key:
            yield [Family.of(guesses.mistakes_carried(mistakes, part.key, key))]
            return
        if self.kind.whole and key.size == 1:
            # A count is a sum of products, so quite different mistakes give the same one. Say only what is missing.
            yield [Family.of(guesses.terms(key, given))]
            return
        yield [Family(0, reworking.rounded_early()), Family.of(guesses.unfinished(key, given, reworking.steps()))]
        yield reworking.likely()
        if key.size <= MAX_READABLE_ENTRIES:
            yield [Family.of(guesses.miswritten(key, self._as_asked(key)))]
        yield reworking.less_likely()
        yield [Family.of(guesses.terms(key, given)), guesses.wrong_counts(key, self.answer)]
        yield [Family.of(guesses.two_factors(key, given))]
        if key.size > 1:  # in one number, two effects that fit together are nearly always a coincidence
            yield [Family.of(guesses.two_mistakes(mistakes, key))]
        yield reworking.unlikely()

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

    def _near_misses(self) -> Iterator[Guess]:
        """So common that they need little evidence."""
        if self.answer.size == 1 and self.kind.whole and abs(self.answer).max() < 3:
            return
        if self.kind.whole:
            yield from (((Finding("off-by-one"),), self.key + step) for step in (1, -1))
        for other in self.variant.parts:
            if other is not self.part and self.kind.resembles(other.kind):
                yield (Finding("answers-another-part", (), "part", (other.name,)),), other.key

    def _in_part(self, mistakes: dict[str, Array]) -> Iterator[Guess]:
        """One of the author's mistakes, made in some entries only."""
        right = abs(self.answer - self.key) <= self.kind.tolerance(self.key)
        if right.any():
            yield from (((Finding(name),), np.where(right, self.key, value)) for name, value in mistakes.items())
            yield (Finding("signs-dropped"),), abs(self.key)  # the same as reversing the negative entries only

    def _words(self) -> str:
        exercise = self.variant.exercise
        sections = exercise.words[exercise.language("en")]
        return " ".join(sections.get(name, "") for name in ("prompt", f"part {self.part.name}", "solution"))

    def _as_asked(self, value: Array) -> Array:
        significant = self.kind.significant
        return _to_digits(value, significant) if significant else np.asarray(value.round(self.kind.decimals or 0))


def _distinct(found: Iterable[Explanation]) -> tuple[Explanation, ...]:
    """One mistake that fits with several quantities is told once, and names none of them."""
    by_names: dict[tuple[str, ...], Explanation] = {}
    for why in found:
        names = tuple(finding.name for finding in why)
        if by_names.setdefault(names, why) != why:
            by_names[names] = tuple(map(Finding, names))
    return tuple(by_names.values())


def _to_digits(key: Array, digits: int) -> Array:
    return np.array([float(f"{entry:.{digits}g}") for entry in key.flat]).reshape(key.shape)
