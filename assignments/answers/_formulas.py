"""Formulas as students type them. Lark builds unevaluated SymPy objects: typed text is never run."""

from collections.abc import Callable, Sequence
from functools import cache

import sympy
from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from assignments.answers._printing import format_formula
from assignments.answers._sampling import FUNCTIONS, same_formula, value_at
from assignments.answers._text import refusal
from assignments.answers._tokens import tokens

__all__ = ["format_formula", "parse_formula", "same_formula"]

MAX_DEPTH = 40

_GRAMMAR = r"""
?sum: product | sum _PLUS product -> add | sum _MINUS product -> subtract
?product: signed | product _TIMES signed -> multiply | product _OVER divisor -> divide
?signed: adjacent | _MINUS signed -> negate | _PLUS signed
?adjacent: power | adjacent power -> multiply
?divisor: power | _MINUS divisor -> negate | _PLUS divisor
?power: atom | atom _POWER divisor -> raised
?atom: NUMBER -> number | SYMBOL -> symbol | CONSTANT -> constant | group
     | FUNCTION group -> call | FUNCTION _POWER NUMBER group -> call_raised | _FRAC group group -> divide
?group: _OPEN sum _CLOSE
%declare NUMBER SYMBOL CONSTANT FUNCTION _FRAC _PLUS _MINUS _TIMES _OVER _POWER _OPEN _CLOSE
"""


def _operands(expr: sympy.Expr, operation: type[sympy.Expr]) -> tuple[sympy.Expr, ...]:
    return tuple(expr.args) if isinstance(expr, operation) else (expr,)


@v_args(inline=True)
class _Build(Transformer[Token, sympy.Expr]):
    def number(self, digits: str) -> sympy.Expr:
        return sympy.Integer(int(digits)) if digits.isdigit() else sympy.Float(float(digits))

    def symbol(self, name: str) -> sympy.Expr:
        return sympy.Symbol(str(name))

    def constant(self, name: str) -> sympy.Expr:
        return sympy.E if name == "e" else sympy.pi

    def add(self, a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
        return sympy.Add(*_operands(a, sympy.Add), b, evaluate=False)

    def subtract(self, a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
        return self.add(a, self.negate(b))

    def negate(self, a: sympy.Expr) -> sympy.Expr:
        return self.multiply(sympy.S.NegativeOne, a)

    def multiply(self, a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
        return sympy.Mul(*_operands(a, sympy.Mul), *_operands(b, sympy.Mul), evaluate=False)

    def divide(self, a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
        return self.multiply(a, self.raised(b, sympy.S.NegativeOne))

    def raised(self, base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
        return sympy.Pow(base, exponent, evaluate=False)

    def call(self, name: str, argument: sympy.Expr) -> sympy.Expr:
        if name == "sqrt":
            return self.raised(argument, sympy.S.Half)
        function: Callable[..., sympy.Expr] = FUNCTIONS[name][0]
        return function(argument, evaluate=False)

    def call_raised(self, name: str, exponent: str, argument: sympy.Expr) -> sympy.Expr:
        return self.raised(self.call(name, argument), self.number(exponent))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr", lexer="basic", transformer=_Build())


def parse_formula(text: str, symbols: Sequence[str], lang: str) -> sympy.Expr:
    """Reads `λ**T`, `2x` or `d_h(d_x+d_h+1)` in the declared symbols, without simplifying anything."""
    parser = _parser().parse_interactive()
    for token in tokens(text, tuple(symbols), lang):
        try:
            parser.feed_token(token)
        except UnexpectedInput:
            # The grammar lacks a/bc on purpose: some mean (a/b)c by it and others a/(bc).
            adjacent = token.type in ("SYMBOL", "CONSTANT", "FUNCTION", "_OPEN") and "/" in text
            raise refusal("ambiguous-division" if adjacent else "misplaced", lang, text=token) from None
    try:
        expr = parser.feed_eof()  # type: ignore[no-untyped-call]
    except UnexpectedInput:
        raise refusal("unfinished", lang) from None
    _check(expr, lang, MAX_DEPTH)
    return expr


def _check(expr: sympy.Expr, lang: str, depth: int) -> bool:
    """Refuses constants that SymPy could spend for ever on, such as 9^9^9^9. True if `expr` is a constant."""
    if depth == 0:
        raise refusal("too-deep", lang)
    constants = [_check(argument, lang, depth - 1) for argument in expr.args]
    if expr.is_Symbol or not all(constants):
        return False
    try:
        value_at(expr, {})
    except OverflowError:
        raise refusal("out-of-range", lang) from None
    except (ValueError, ZeroDivisionError):
        raise refusal("undefined", lang) from None
    return True
