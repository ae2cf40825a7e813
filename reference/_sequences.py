"""Masks, which tell the real steps of a batch from its padding."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference._shapes import Array, shaped


def real_steps(mask: ArrayLike | None, B: int, T: int, name: str = "mask") -> NDArray[np.bool_]:
    """The mask as booleans (B, T, 1), ready to broadcast over features."""
    if mask is None:
        return np.ones((B, T, 1), dtype=bool)
    values = shaped(name, mask, B, T)
    if ((values != 0) & (values != 1)).any():
        raise ValueError(f"{name} must hold only 0 and 1")
    return values.astype(bool)[:, :, None]


def without_padding(values: Array, real: NDArray[np.bool_]) -> Array:
    # Multiplying by the mask would let NaN padding through.
    return np.where(real, values, 0.0)
