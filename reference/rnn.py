"""The Elman network: h_t = φ(W_xh x_t + W_hh h_(t-1) + b_h), o_t = W_hy h_t + b_y and ŷ_t = ψ(o_t).

Examples are rows, so the formulas' `W x` is written `x @ W.T`. B is the batch size and T the number of steps.
`activation` names φ: tanh, sigmoid, relu, softplus, softsign, arctan or identity.
`output` names ψ and its loss: identity (half the squared error), sigmoid or softmax (their cross-entropies).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from reference._functions import ACTIVATIONS, OUTPUTS, named
from reference._sequences import real_steps, without_padding
from reference._shapes import Array, shaped

__all__ = ["Params", "count_parameters", "forward", "initialise", "loss", "predict"]


@dataclass(frozen=True, eq=False)
class Params:
    """The weights that all time steps share, or their gradients. Holds read-only copies, and unpacks like a tuple."""

    W_xh: Array  # (d_h, d_x)
    W_hh: Array  # (d_h, d_h)
    b_h: Array  # (d_h,)
    W_hy: Array  # (d_y, d_h)
    b_y: Array  # (d_y,)

    def __post_init__(self) -> None:
        d_h, d_x = shaped("W_xh", self.W_xh, "d_h", "d_x").shape
        d_y = len(shaped("W_hy", self.W_hy, "d_y", d_h))
        shapes = {"W_xh": (d_h, d_x), "W_hh": (d_h, d_h), "b_h": (d_h,), "W_hy": (d_y, d_h), "b_y": (d_y,)}
        for name, shape in shapes.items():
            array = shaped(name, getattr(self, name), *shape).copy()
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    def __iter__(self) -> Iterator[Array]:
        return iter((self.W_xh, self.W_hh, self.b_h, self.W_hy, self.b_y))


def count_parameters(d_x: int, d_h: int, d_y: int) -> int:
    """With one hidden bias. T is absent because every step uses the same weights."""
    if any(size < 1 for size in (d_x, d_h, d_y)):
        raise ValueError(f"d_x, d_h and d_y must be at least 1, but are {d_x}, {d_h} and {d_y}")
    return d_h * d_x + d_h * d_h + d_h + d_y * d_h + d_y


def initialise(d_x: int, d_h: int, d_y: int, rng: np.random.Generator, scale: float = 0.1) -> Params:
    """Normal weights with standard deviation `scale`, and zero biases."""
    W_xh, W_hh, W_hy = (rng.normal(0.0, scale, shape) for shape in [(d_h, d_x), (d_h, d_h), (d_y, d_h)])
    return Params(W_xh, W_hh, np.zeros(d_h), W_hy, np.zeros(d_y))


def forward(
    params: Params,
    X: ArrayLike,
    h0: ArrayLike | None = None,
    mask: ArrayLike | None = None,
    *,
    activation: str = "tanh",
) -> tuple[Array, Array]:
    """The outputs O (B, T, d_y), before ψ, and the states H (B, T, d_h) for the inputs X (B, T, d_x).

    h0 is (B, d_h) and defaults to zeros. Where the mask (B, T) is 0, the step keeps the state it was given.
    """
    phi = named(ACTIVATIONS, activation).phi
    d_h, d_x = params.W_xh.shape
    X = shaped("X", X, "B", "T", d_x)
    B, T, _ = X.shape
    real = real_steps(mask, B, T)
    X = without_padding(X, real)

    h = np.zeros((B, d_h)) if h0 is None else shaped("h0", h0, B, d_h)
    H = np.empty((B, T, d_h))
    for t in range(T):
        z = X[:, t] @ params.W_xh.T + h @ params.W_hh.T + params.b_h
        H[:, t] = h = np.where(real[:, t], phi(z), h)
    return H @ params.W_hy.T + params.b_y, H


def predict(O: ArrayLike, output: str = "identity") -> Array:
    """ŷ = ψ(o), where each o lies along the last axis."""
    return named(OUTPUTS, output).psi(np.asarray(O, dtype=np.float64))


def loss(O: ArrayLike, Y: ArrayLike, mask: ArrayLike | None = None, *, output: str = "identity") -> float:
    """The loss summed over the batch and its real steps. Y has the shape of O: for softmax, one-hot rows."""
    O = shaped("O", O, "B", "T", "d_y")
    real = real_steps(mask, *O.shape[:2])
    Y = without_padding(shaped("Y", Y, *O.shape), real)
    return float(without_padding(named(OUTPUTS, output).loss(O, Y), real).sum())
