"""Compares formulas by their values at fixed points, in floating point, so that no answer can take long."""

import math
import random
from collections.abc import Callable, Mapping
from functools import lru_cache

import sympy

FUNCTIONS: dict[str, tuple[Callable[..., sympy.Expr], Callable[[float], float]]] = {
    "exp": (sympy.exp, math.exp),
    "log": (sympy.log, math.log),
    "tanh": (sympy.tanh, math.tanh),
    "sinh": (sympy.sinh, math.sinh),
    "cosh": (sympy.cosh, math.cosh),
    "sech": (sympy.sech, lambda x: 1 / math.cosh(x)),
    "abs": (sympy.Abs, abs),
}
_NUMERIC = dict(FUNCTIONS.values())

POINTS, SMALL_POINTS, ENOUGH_POINTS = 16, 10, 3
TOLERANCE = 1e-9

Evaluator = Callable[[Mapping[str, float]], float]


@lru_cache(maxsize=1024)
def same_formula(a: sympy.Expr, b: sympy.Expr) -> bool:
    """Whether the two agree at the sampled positive values of their symbols, wherever both are defined."""
    names: set[str] = set()
    f, g = _compile(a, names), _compile(b, names)
    agreed = 0
    for i in range(POINTS):
        point = {name: _samples(name)[i] for name in names}
        try:
            x, y = f(point), g(point)
        except (ArithmeticError, ValueError):
            continue
        if i >= SMALL_POINTS and (x == 0) != (y == 0):
            continue  # large values can cancel every digit
        if not math.isclose(x, y, rel_tol=TOLERANCE):
            return False
        agreed += 1
    return agreed >= ENOUGH_POINTS or bool(a == b)


def value_at(expr: sympy.Expr, point: Mapping[str, float]) -> float:
    """Raises `OverflowError` beyond a float's range, and `ValueError` or `ZeroDivisionError` where undefined."""
    return _compile(expr, set())(point)


@lru_cache(maxsize=1024)
def _samples(name: str) -> tuple[float, ...]:
    """Values on both sides of 1, then whole ones, at which (-1)^T is defined too."""
    rng = random.Random(name)
    small = [rng.uniform(0.2, 0.95) if i % 2 else rng.uniform(1.05, 2.2) for i in range(SMALL_POINTS)]
    rng.shuffle(small)
    return (*small, *map(float, rng.sample(range(2, 12), POINTS - SMALL_POINTS)))


def _compile(expr: sympy.Expr, names: set[str]) -> Evaluator:
    if expr.is_Symbol:
        name = str(expr.name)
        names.add(name)
        return lambda point: point[name]
    if not expr.args:
        constant = expr.p / expr.q if expr.is_Rational else float(expr)
        return lambda _: constant
    parts = [_compile(argument, names) for argument in expr.args]
    operation = _OPERATIONS.get(expr.func) or _NUMERIC[expr.func]

    def evaluate(point: Mapping[str, float]) -> float:
        arguments = [part(point) for part in parts]
        value = operation(*arguments)
        underflow = value == 0 and all(arguments) and expr.func in (sympy.Mul, sympy.Pow, sympy.exp)
        if underflow or not math.isfinite(value):
            raise OverflowError
        return value

    return evaluate


def _add(*terms: float) -> float:
    total, largest = math.fsum(terms), max(map(abs, terms))
    if abs(total) <= 1e-14 * largest:  # only rounding is left
        return 0.0
    if abs(total) < 1e-5 * largest:
        raise FloatingPointError  # too few digits are left to compare, as in 1 - tanh(9)^2
    return total


def _multiply(*factors: float) -> float:
    return math.prod(factors)


_OPERATIONS: dict[type, Callable[..., float]] = {sympy.Add: _add, sympy.Mul: _multiply, sympy.Pow: math.pow}
