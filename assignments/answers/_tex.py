"""Writes a typed formula as TeX, in the order typed. SymPy's printer garbles the signs of unevaluated products."""

import sympy

from assignments._display import Shown

_SUM, _PRODUCT, _POWER, _ATOM = range(4)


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
    text = _side_by_side([factor for factor in unsigned if not _is_divisor(factor)], lang) or "1"
    if below := [factor.base for factor in unsigned if _is_divisor(factor)]:
        divisor = formula_tex(below[0], lang) if len(below) == 1 else _side_by_side(below, lang)
        text = rf"\frac{{{text}}}{{{divisor}}}"
    negative = (len(factors) - len(unsigned)) % 2 == 1
    return (f"-{text}", _SUM) if negative else (text, _PRODUCT)


def _side_by_side(factors: list[sympy.Expr], lang: str) -> str:
    """A dot goes before a number, or 2 times 3 would read as 23."""
    text = ""
    for factor in factors:
        written = _within(factor, _POWER, lang)
        if text:
            text += r" \cdot " if written[0].isdigit() else " "
        text += written
    return text
