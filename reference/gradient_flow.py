"""Why gradients vanish or explode: λ^T for a scalar, and products of Jacobians for a real W_hh."""

import math

import numpy as np
from numpy.typing import ArrayLike

from reference._functions import ACTIVATIONS, named
from reference._shapes import Array, shaped

__all__ = ["jacobian", "jacobian_norms", "recurrent_matrix", "scalar_norms", "spectral_radius", "steps_until"]


def scalar_norms(lam: float, T: int) -> Array:
    """|λ|^t for t = 0, ..., T: what remains of a unit gradient after t steps that each multiply it by λ."""
    return np.power(abs(lam), np.arange(T + 1), dtype=np.float64)


def steps_until(lam: float, threshold: float) -> int:
    """The first t at which |λ|^t has reached the threshold: from above if |λ| < 1, from below if |λ| > 1."""
    if abs(lam) in (0, 1) or threshold <= 0 or (abs(lam) < 1) != (threshold < 1):
        raise ValueError(f"the powers of {lam} do not move gradually towards {threshold}")
    # Without rounding, a threshold that is an exact power could come out one step late.
    return math.ceil(round(math.log(threshold) / math.log(abs(lam)), 9))


def spectral_radius(W_hh: ArrayLike) -> float:
    """The largest |eigenvalue|, which plays the part of |λ| in the long run."""
    return float(np.abs(np.linalg.eigvals(_square(W_hh))).max())


def recurrent_matrix(d_h: int, radius: float, rng: np.random.Generator) -> Array:
    """A random W_hh whose spectral radius is `radius`."""
    if radius < 0:
        raise ValueError(f"a spectral radius cannot be negative, but is {radius}")
    W = rng.normal(size=(d_h, d_h))
    return W * (radius / spectral_radius(W))


def jacobian(W_hh: ArrayLike, z: ArrayLike, *, activation: str = "tanh") -> Array:
    """∂h_t/∂h_(t-1) = diag(φ'(z_t)) W_hh, with one row per entry of h_t. A column gradient needs its transpose."""
    z = shaped("z", z, "d_h")
    return named(ACTIVATIONS, activation).slope(z)[:, None] * shaped("W_hh", W_hh, len(z), len(z))


def jacobian_norms(W_hh: ArrayLike, T: int, drive: ArrayLike | None = None, *, activation: str = "tanh") -> Array:
    """The spectral norm of ∂h_t/∂h_0 for t = 0, ..., T, along the run h_t = φ(drive_t + W_hh h_(t-1)) from h_0 = 0.

    `drive` (T, d_h) stands for W_xh x_t + b_h. Without it tanh stays at 0, where its slope is 1, and the product
    is W_hh^t. A strong drive saturates φ, and gradients can then vanish even with a spectral radius above 1.
    """
    W_hh = _square(W_hh)
    d_h = len(W_hh)
    drive = np.zeros((T, d_h)) if drive is None else shaped("drive", drive, T, d_h)

    h, product, norms = np.zeros(d_h), np.eye(d_h), [1.0]
    for t in range(T):
        z = drive[t] + W_hh @ h
        h = named(ACTIVATIONS, activation).phi(z)
        product = jacobian(W_hh, z, activation=activation) @ product
        growth = float(np.linalg.norm(product, 2))
        norms.append(norms[-1] * growth)
        product = product / (growth or 1.0)  # kept at norm 1, so a long product cannot overflow
    return np.array(norms)


def _square(W_hh: ArrayLike) -> Array:
    d_h = len(shaped("W_hh", W_hh, "d_h", "d_h"))
    return shaped("W_hh", W_hh, d_h, d_h)
