"""The specification that a code exercise varies from student to student, and small networks to try it on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from assignments import draws
from reference._shapes import Array


class Formula(NamedTuple):
    """For the prompt, and for the model solution."""

    tex: str
    code: str


# φ(z) and φ'(z). The slope is given in terms of z for all of them, so that none is easier.
_ACTIVATIONS = {
    "tanh": (Formula(r"\tanh z", "np.tanh(z)"), Formula(r"1 - \tanh^2 z", "1 - np.tanh(z) ** 2")),
    "sigmoid": (
        Formula(r"\frac{1}{1 + e^{-z}}", "1 / (1 + np.exp(-z))"),
        Formula(r"\frac{e^{-z}}{(1 + e^{-z})^2}", "np.exp(-z) / (1 + np.exp(-z)) ** 2"),
    ),
    "softsign": (
        Formula(r"\frac{z}{1 + |z|}", "z / (1 + np.abs(z))"),
        Formula(r"\frac{1}{(1 + |z|)^2}", "1 / (1 + np.abs(z)) ** 2"),
    ),
    "arctan": (Formula(r"\arctan z", "np.arctan(z)"), Formula(r"\frac{1}{1 + z^2}", "1 / (1 + z**2)")),
}
# Entry k of ψ(o), and the loss of one step.
_OUTPUTS = {
    "identity": (
        Formula("o_k", "o"),
        Formula(r"\frac{1}{2} \sum_k (\hat y_k - y_k)^2", "np.sum((y_hat - y) ** 2) / 2"),
    ),
    "sigmoid": (
        Formula(r"\frac{1}{1 + e^{-o_k}}", "1 / (1 + np.exp(-o))"),
        Formula(
            r"-\sum_k \left( y_k \ln \hat y_k + (1 - y_k) \ln (1 - \hat y_k) \right)",
            "-np.sum(y * np.log(y_hat) + (1 - y) * np.log(1 - y_hat))",
        ),
    ),
    "softmax": (
        Formula(r"\frac{e^{o_k}}{\sum_j e^{o_j}}", "np.exp(o) / np.exp(o).sum(axis=-1, keepdims=True)"),
        Formula(r"-\sum_k y_k \ln \hat y_k", "-np.sum(y * np.log(y_hat))"),
    ),
}


@dataclass(frozen=True)
class Cell:
    activation: str

    @property
    def phi(self) -> Formula:
        return _ACTIVATIONS[self.activation][0]

    @property
    def slope(self) -> Formula:
        return _ACTIVATIONS[self.activation][1]


@dataclass(frozen=True)
class Network(Cell):
    output: str
    start: float  # every entry of h_0

    @property
    def psi(self) -> Formula:
        return _OUTPUTS[self.output][0]

    @property
    def loss(self) -> Formula:
        return _OUTPUTS[self.output][1]

    def h0(self, X: Array, W_hh: Array) -> Array:
        return np.full((len(X), len(W_hh)), self.start)


def specification(rng: Generator) -> tuple[str, str, float]:
    """The fields of a `Network`. Its activations are smooth and bounded, so float32 and finite differences pass."""
    return draws.pick(rng, tuple(_ACTIVATIONS)), draws.pick(rng, tuple(_OUTPUTS)), draws.number(rng, 19, per=20)


def batch_and_steps(X: Array, *_: Array) -> dict[str, int]:
    return {"B": X.shape[0], "T": X.shape[1]}


def weights(rng: Generator, d_x: int, d_h: int, d_y: int) -> tuple[Array, ...]:
    """W_xh, W_hh, b_h, W_hy and b_y."""
    return tuple(draws.array(rng, *shape) for shape in [(d_h, d_x), (d_h, d_h), (d_h,), (d_y, d_h), (d_y,)])


def supervised(g: Network, rng: Generator, B: int, T: int, d_x: int, d_h: int, d_y: int) -> tuple[Array, ...]:
    """X, targets Y that suit the output function, and the weights."""
    if g.output == "softmax":
        Y = np.eye(d_y)[rng.integers(d_y, size=(B, T))]
    else:
        Y = rng.integers(2, size=(B, T, d_y)).astype(float) if g.output == "sigmoid" else draws.array(rng, B, T, d_y)
    return draws.array(rng, B, T, d_x), Y, *weights(rng, d_x, d_h, d_y)
