"""A number, vector or matrix."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from assignments._diagnosis.findings import Diagnosis
from assignments._display import Shown
from assignments._kinds.base import Kind, Numbers, say, share_right
from assignments.answers._numbers import parse_matrix, parse_number, parse_vector

if TYPE_CHECKING:
    from assignments._variant import Asked, Variant

Array = NDArray[np.float64]


@dataclass(frozen=True, kw_only=True)
class Numeric(Kind):
    """Asked to some `decimals`, to some `significant` digits, or as `whole` numbers.

    An entry passes when it is off by less than one unit in the last place asked, so rounding and truncating both pass.
    """

    name = "numeric"
    effort = 1
    worked_out = True
    compared = True
    lms_type = "numbers"
    decimals: int | None = None
    significant: int | None = None
    whole: bool = False

    def __post_init__(self) -> None:
        if (self.decimals is not None) + (self.significant is not None) + self.whole != 1:
            raise ValueError("Numeric takes one of decimals=, significant= or whole=True")

    def value(self, solved: Any) -> Array:
        try:
            value = np.array(solved, dtype=float)
        except (TypeError, ValueError):
            value = np.array([])
        if value.ndim > 2 or value.size == 0 or not np.isfinite(value).all():
            raise ValueError(f"a numeric answer is a finite number, vector or matrix, not {solved!r}. Return one")
        if self.whole and np.abs(value - np.round(value)).max() > 1e-6:
            raise ValueError(f"{solved!r} is not whole. Round it, or ask for decimals=")
        return value

    @property
    def exact(self) -> bool:
        return self.whole

    def tolerance(self, key: Array) -> Array:
        if self.significant is not None:
            size = np.maximum(np.abs(key), max(1e-9 * np.abs(key).max(), 1e-290))
            return np.asarray(0.999 * 10.0 ** (np.floor(np.log10(size) + 1e-9) - self.significant + 1))
        return np.full(key.shape, 1e-6 if self.decimals is None else 0.999 * 10.0**-self.decimals)

    def accept(self, answer: Any, key: Array, lang: str) -> Array:
        if isinstance(answer, str):
            answer = self._parse(answer, key, lang)
        value = real_array(answer)
        if value is None or np.isnan(value).any():
            raise ValueError(say("not-numeric", lang))
        if value.squeeze().shape != key.squeeze().shape:
            raise ValueError(say("wrong-shape", lang, found=value.shape, wanted=key.shape))
        return value.reshape(key.shape)

    def _parse(self, text: str, key: Array, lang: str) -> object:
        if key.ndim == 0:
            return parse_number(text, lang, whole=self.whole)
        if key.ndim == 1:
            return parse_vector(text, lang, whole=self.whole, length=len(key))
        return parse_matrix(text, lang, whole=self.whole, shape=key.shape)

    def credit(self, answer: Array, key: Array) -> float:
        if answer.shape != key.shape:
            return 0.0
        tolerance = self.tolerance(key)
        return share_right((abs(answer - key) <= tolerance).ravel().tolist(), (abs(key) <= tolerance).ravel().tolist())

    def apart(self, a: Array, b: Array) -> bool:
        return a.shape != b.shape or bool((abs(a - b) > self.tolerance(a) + self.tolerance(b)).any())

    def as_numbers(self, value: Array) -> Numbers:
        if not np.isfinite(value).all():
            raise ValueError("no key is infinite")
        return Numbers(value.ravel(), self.tolerance(value).ravel())

    def trivial(self, key: Array) -> bool:
        return bool((abs(key) <= self.tolerance(key)).all())

    def resembles(self, other: Kind) -> bool:
        """Whether a student could give the answer to a part of that kind in place of this one."""
        return isinstance(other, Numeric) and other.whole == self.whole

    def diagnose(self, variant: Variant, part: Asked, answer: Array, followed: Sequence[Any]) -> Diagnosis:
        from assignments._diagnosis import numbers  # which imports this module

        known = self.known_mistakes(part, answer)
        if not known.explanations:
            return numbers.diagnose(variant, part, answer, followed)
        # Where the key has no positive entry, reversing its signs and dropping them give the same answer.
        if answer.size > 1 and part.key.max() <= 0 and self.credit(answer, -part.key) == 1:
            return Diagnosis.either(*known.mistakes, "signs-dropped")
        return known

    def diagnose_unreadable(self, part: Asked, answer: Any, lang: str) -> Diagnosis:
        from assignments._diagnosis import numbers

        return numbers.diagnose_unreadable(part, answer, lang)

    def _shown(self, value: Array) -> Shown:
        return Shown(value, decimals=0 if self.whole else self.decimals, significant=self.significant)

    def show(self, value: Array, lang: str) -> str:
        return self._shown(value).text(lang)

    def markdown(self, value: Array, lang: str) -> str:
        return f"${self._shown(value).tex(lang)}$"

    def literal(self, value: Array) -> str:
        return self._shown(value).code()

    def instruction(self, key: Array, lang: str) -> str:
        form = say(("scalar", "vector", "matrix")[key.ndim], lang, size="×".join(map(str, key.shape)))
        if self.whole:
            return say("whole" if key.ndim else "whole-scalar", lang, form=form)
        if self.decimals is not None:
            return say("decimals", lang, form=form, digits=self.decimals)
        return say("significant", lang, form=form, digits=self.significant)

    def read_as(self, part: Asked, value: Array, lang: str) -> str:
        """With all its digits, up to twelve: rounded to the precision asked, a wrong answer could look right."""
        entries = value.ravel().tolist()
        enough = next((n for n in range(6, 12) if all(float(f"{x:.{n}g}") == x for x in entries)), 12)
        return f"${Shown(value, significant=None if enough == 6 else enough).tex(lang)}$"

    def tip(self, part: Asked, lang: str) -> str:
        form = say(("tip-number", "tip-list", "tip-rows")[part.key.ndim], lang)
        return say("tip-whole" if self.whole else "tip-decimal", lang, form=form)

    def checks(self, part: Asked, solution_code: str) -> Iterator[str]:
        whole = ", whole=True" if self.whole else ""
        yield f'numbers("{part.name}", shape={part.key.shape}{whole})'

    def paper_room(self, part: Asked) -> str:
        rows, columns = np.atleast_2d(part.key).shape
        return f"#boxes({rows}, {columns})"

    def marking_rule(self, part: Asked, lang: str) -> str:
        if self.whole:
            return ""
        tolerance = self.tolerance(part.key)
        alike = (tolerance == tolerance.max()).all()
        margin = Shown(tolerance.max() if alike else tolerance, significant=1).tex(lang)
        return say("within", lang, tolerance=f"${margin}$", key=f"${Shown(part.key).tex(lang)}$")

    def lazy_answer(self, part: Asked) -> Array:
        return np.zeros(part.key.shape)


def real_array(answer: Any) -> Array | None:
    """Lists, tuples and arrays of real numbers as one array; None for anything else."""
    try:
        value = np.asarray(answer)
        if value.dtype.kind == "O" and all(type(entry) in (bool, int, float) for entry in value.flat):
            # NumPy holds a whole number past 64 bits, such as 3**50, as an object. So does a table of mixed columns.
            value = np.array([float(n) if abs(n) < 1e308 else math.inf for n in value.flat]).reshape(value.shape)
    except (ValueError, TypeError):
        return None
    if value.dtype.kind == "c" and not value.imag.any():
        value = value.real
    return value.astype(float) if value.dtype.kind in "biuf" else None
