"""Writes a formula as a student would type it. SymPy's own printers evaluate terms to sort them."""

import sympy

from assignments._messages import with_decimal_mark
from assignments.answers._sampling import FUNCTIONS

_NAMES = {function: name for name, (function, _) in FUNCTIONS.items()}
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def format_formula(expr: sympy.Expr, lang: str) -> str:
    """Text that `parse_formula` reads back as the same formula."""
    return with_decimal_mark(_written(expr)[0], lang)


def _within(expr: sympy.Expr, level: int) -> str:
    text, own = _written(expr)
    return text if own >= level else f"({text})"


def _written(expr: sympy.Expr) -> tuple[str, int]:
    """The text, and how tightly it binds."""
    if expr.is_Symbol:
        return str(expr.name), _ATOM
    if expr.is_Number:
        text = repr(float(expr)).replace("e-0", "e-") if expr.is_Float else str(expr)
        return text, _SUM if text.startswith("-") else _PRODUCT if "/" in text else _ATOM
    if expr in (sympy.E, sympy.pi):
        return "exp(1)" if expr is sympy.E else "pi", _ATOM
    if expr.is_Add:
        return _sum(expr), _SUM
    if expr.is_Mul or _divisor(expr) is not None:
        return _product(expr.args if expr.is_Mul else (expr,))
    if expr.is_Pow:
        base, exponent = expr.args
        if exponent is sympy.S.Half:
            return f"sqrt({_written(base)[0]})", _ATOM
        return f"{_within(base, _ATOM)}^{_within(exponent, _ATOM)}", _POWER
    return f"{_NAMES[expr.func]}({_written(expr.args[0])[0]})", _ATOM


def _sum(expr: sympy.Expr) -> str:
    terms = [_within(term, _PRODUCT if term.is_Add else _SUM) for term in expr.args]
    if len(terms) == 2 and terms[0].startswith("-") and not terms[1].startswith("-"):
        terms.reverse()  # SymPy keeps T - 1 as -1 + T
    return terms[0] + "".join(f" - {term[1:]}" if term.startswith("-") else f" + {term}" for term in terms[1:])


def _divisor(factor: sympy.Expr) -> sympy.Expr | None:
    if not (factor.is_Pow and factor.exp.is_Integer and factor.exp.p < 0):
        return None
    return factor.base if factor.exp.p == -1 else sympy.Pow(factor.base, -factor.exp, evaluate=False)


def _product(factors: tuple[sympy.Expr, ...]) -> tuple[str, int]:
    negative = False
    above: list[str] = []
    below: list[str] = []
    for factor in factors:
        if factor.is_Number and factor.is_negative:
            negative, factor = not negative, -factor
        if factor.is_Rational:
            if factor.p != 1:
                above.append(str(factor.p))
            if factor.q != 1:
                below.append(str(factor.q))
        elif (divisor := _divisor(factor)) is not None:
            below.append(_within(divisor, _POWER))
        else:
            above.append(_within(factor, _POWER))
    text = "*".join(above) or "1"
    if below:
        text += f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
    return (f"-{text}", _SUM) if negative else (text, _PRODUCT)
