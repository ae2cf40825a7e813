"""Writes a typed formula as TeX, in the order typed. SymPy's printer garbles the signs of unevaluated products."""

import re
from itertools import pairwise

import sympy

from assignments._display import Shown

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_LONG_NAME = re.compile(r"[^\W\d_]{2}")


def formula_tex(expr: sympy.Expr, lang: str) -> str:
    return _written(expr, lang)[0]


def _within(expr: sympy.Expr, level: int, lang: str) -> str:
    text, own = _written(expr, lang)
    return text if own >= level else rf"\left({text}\right)"


def _written(expr: sympy.Expr, lang: str) -> tuple[str, int]:
    """The TeX, and how tightly it binds."""
    if expr.is_Float:
        text = Shown(expr).tex(lang)
        return text, _PRODUCT if "^" in text else _ATOM
    if not expr.args:
        return sympy.latex(expr), _SUM if expr.is_negative else _ATOM
    if expr.is_Add:
        first, *others = (_within(term, _PRODUCT if term.is_Add else _SUM, lang) for term in expr.args)
        return first + "".join(f" - {term[1:]}" if term.startswith("-") else f" + {term}" for term in others), _SUM
    if expr.is_Mul or _is_divisor(expr):
        return _product(expr.args if expr.is_Mul else (expr,), lang)
    argument = formula_tex(expr.args[0], lang)
    if expr.is_Pow and expr.exp is sympy.S.Half:
        return rf"\sqrt{{{argument}}}", _POWER
    if expr.is_Pow:
        return f"{_within(expr.base, _ATOM, lang)}^{{{formula_tex(expr.exp, lang)}}}", _POWER
    if expr.func is sympy.Abs:
        return rf"\left|{argument}\right|", _ATOM
    return rf"\operatorname{{{expr.func.__name__}}}\left({argument}\right)", _POWER


def _is_divisor(factor: sympy.Expr) -> bool:
    return bool(factor.is_Pow and factor.exp is sympy.S.NegativeOne)


def _product(factors: tuple[sympy.Expr, ...], lang: str) -> tuple[str, int]:
    """The parser keeps each minus sign as a factor of -1. They are gathered in front."""
    unsigned = [factor for factor in factors if factor is not sympy.S.NegativeOne]
    text = _side_by_side([_fraction(above, below, lang) for above, below in _fractions(unsigned)])
    negative = (len(factors) - len(unsigned)) % 2 == 1
    return (f"-{text}", _SUM) if negative else (text, _PRODUCT)


def _fractions(factors: list[sympy.Expr]) -> list[tuple[list[sympy.Expr], list[sympy.Expr]]]:
    """The factors above and below each bar. What is multiplied after a division stands after it, as in ½ w."""
    fractions: list[tuple[list[sympy.Expr], list[sympy.Expr]]] = [([], [])]
    for factor in factors:
        above, below = fractions[-1]
        if _is_divisor(factor):
            below.append(factor.base)
        elif below:
            fractions.append(([factor], []))
        else:
            above.append(factor)
    return fractions


def _fraction(above: list[sympy.Expr], below: list[sympy.Expr], lang: str) -> str:
    if not below:
        return _multiplied(above, lang)
    top, bottom = (formula_tex(row[0], lang) if len(row) == 1 else _multiplied(row, lang) for row in (above, below))
    return rf"\frac{{{top}}}{{{bottom}}}"


def _multiplied(factors: list[sympy.Expr], lang: str) -> str:
    return _side_by_side([_within(factor, _POWER, lang) for factor in factors] or ["1"])


def _side_by_side(factors: list[str]) -> str:
    text = factors[0]
    for left, right in pairwise(factors):
        text += rf" \cdot {right}" if _need_a_dot(left, right) else f" {right}"
    return text


def _need_a_dot(left: str, right: str) -> bool:
    """Without one, 2 times 3 would read as 23, 1 times w as 1w, and lr times w as lrw."""
    is_number_or_fraction = right[0].isdigit() or right.startswith(r"\frac")
    return is_number_or_fraction or left == "1" or any(map(_LONG_NAME.match, (left, right)))
