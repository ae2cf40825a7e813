"""Numbers, vectors, matrices and formulas as text, as TeX and as Python."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from assignments._messages import with_decimal_mark


@dataclass(frozen=True)
class Shown:
    """A value to display: to six significant digits unless told otherwise, with a decimal comma in Portuguese."""

    value: Any
    decimals: int | None = None
    significant: int | None = None
    bracket_negative: bool = False

    @property
    def is_formula(self) -> bool:
        return hasattr(self.value, "free_symbols")

    def text(self, lang: str) -> str:
        separator = "; " if lang == "pt" else ", "
        return self._nested(lambda x: with_decimal_mark(self._digits(x), lang), separator, "()")

    def code(self) -> str:
        return str(self.value) if self.is_formula else self._nested(self._digits, ", ", "[]")

    def tex(self, lang: str) -> str:
        if self.is_formula:
            return _formula_tex(self.value, lang)
        entries = np.asarray(self.value).tolist()
        if np.ndim(self.value) == 2:
            rows = r" \\ ".join(" & ".join(self._tex_digits(x, lang) for x in row) for row in entries)
            return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"

        def entry(x: float) -> str:
            digits = self._tex_digits(x, lang)
            # Without braces, a minus after the separator is spaced as a subtraction.
            return f"{{{digits}}}" if isinstance(entries, list) and digits.startswith("-") else digits

        return self._nested(entry, r";\ " if lang == "pt" else r",\ ", "()")

    def _nested(self, number: Callable[[float], str], separator: str, brackets: str) -> str:
        def written(entries: Any, ends: str) -> str:
            if not isinstance(entries, list):
                return number(entries)
            return ends[0] + separator.join(written(entry, ends) for entry in entries) + ends[1]

        array = np.asarray(self.value)
        text = written(array.tolist(), brackets if array.ndim < 2 else "[]")
        return f"({text})" if self.bracket_negative and text.startswith("-") else text

    def _digits(self, x: float) -> str:
        if self.decimals is not None:
            return f"{x:z.{self.decimals}f}"
        if self.significant is not None:
            text = f"{x:z#.{self.significant}g}"
        else:
            text = str(x) if isinstance(x, int) else f"{x:z.6g}"
        return re.sub(r"\.?e\+?(-?)0*(?=\d)", r"e\1", text).rstrip(".")

    def _tex_digits(self, x: float, lang: str) -> str:
        digits, _, exponent = self._digits(x).partition("e")
        # Without braces, TeX leaves a space after a decimal comma.
        digits = with_decimal_mark(digits, lang).replace(",", "{,}").replace("inf", r"\infty")
        return rf"{digits} \times 10^{{{exponent}}}" if exponent else digits


@lru_cache(maxsize=4096)
def _formula_tex(formula: Any, lang: str) -> str:
    import sympy

    return str(sympy.latex(formula, decimal_separator="comma" if lang == "pt" else "period"))
