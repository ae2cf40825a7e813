"""Array types, and the one shape check that every public function uses."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def shaped(name: str, value: ArrayLike, *shape: int | str) -> Array:
    """`value` as floats, if it has `shape`. A string such as "T" names an axis that may have any length.

    The result may be the caller's own array, so it must not be written to.
    """
    array = np.asarray(value, dtype=np.float64)
    fits = array.ndim == len(shape) and all(
        isinstance(wanted, str) or wanted == found for wanted, found in zip(shape, array.shape, strict=True)
    )
    if not fits:
        expected = str(shape).replace("'", "")
        raise ValueError(f"{name} has shape {array.shape}, but must have shape {expected}")
    return array
