"""Numbers that a person can work with by hand. None is zero, since a zero hides mistakes."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from assignments import Array, Matrix, Vector

__all__ = ["array", "between", "matrix", "number", "pick", "vector"]

Item = TypeVar("Item")


def pick(rng: Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def between(rng: Generator, low: int, high: int) -> int:
    """Both ends included."""
    return int(rng.integers(low, high + 1))


def array(rng: Generator, *shape: int, most: int = 9, per: int = 10) -> Array:
    """Entries from ±1/per to ±most/per: tenths by default, whole numbers with per=1."""
    steps = rng.integers(-most, most, shape)
    return np.asarray((steps + (steps >= 0)) / per, dtype=np.float64)


def number(rng: Generator, most: int = 9, per: int = 10) -> float:
    return float(array(rng, most=most, per=per))


def vector(rng: Generator, length: int, most: int = 9, per: int = 10) -> Vector:
    return tuple(array(rng, length, most=most, per=per).tolist())


def matrix(rng: Generator, rows: int, columns: int, most: int = 9, per: int = 10) -> Matrix:
    return tuple(map(tuple, array(rng, rows, columns, most=most, per=per).tolist()))
