"""Array types, and the one shape check that every public function uses."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def shaped(name: str, value: ArrayLike, *shape: int | str) -> Array:
    """`value` as floats, if it has `shape`. A string such as "T" names an axis that may have any length.

    The result may be the caller's own array, so it must not be written to.
    """
    array = np.asarray(value, dtype=np.float64)
    if not _fits(array.shape, shape):
        expected = str(shape).replace("'", "")
        raise ValueError(f"{name} has shape {array.shape}, but must have shape {expected}")
    return array


@lru_cache(maxsize=4096)  # the same few shapes are checked at every step of a loop
def _fits(found: tuple[int, ...], wanted: tuple[int | str, ...]) -> bool:
    if len(found) != len(wanted):
        return False
    return all(isinstance(size, str) or size == length for size, length in zip(wanted, found, strict=True))
