"""The hidden activations φ and the output functions ψ, each beside its derivative or its loss."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from reference._shapes import Array

Entry = TypeVar("Entry")


def softplus(z: Array) -> Array:
    return np.logaddexp(0.0, z)


def sigmoid(z: Array) -> Array:
    return np.exp(-softplus(-z))  # 1 / (1 + e^-z) would overflow for a very negative z


def log_softmax(o: Array) -> Array:
    shifted: Array = o - o.max(axis=-1, keepdims=True)
    log_total: Array = np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted - log_total


def softmax(o: Array) -> Array:
    return np.exp(log_softmax(o))


@dataclass(frozen=True)
class Activation:
    phi: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # φ'(z)


@dataclass(frozen=True)
class Output:
    psi: Callable[[Array], Array]
    loss: Callable[[Array, Array], Array]  # of (o, y), entry by entry; their sum is the loss of one step
    slope: Callable[[Array, Array], Array]  # ∂ℓ/∂o


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda z: 1 - np.tanh(z) ** 2),
    "sigmoid": Activation(sigmoid, lambda z: sigmoid(z) * sigmoid(-z)),
    "relu": Activation(lambda z: np.maximum(z, 0.0), lambda z: np.heaviside(z, 0.0)),
    "softplus": Activation(softplus, sigmoid),
    "softsign": Activation(lambda z: z / (1 + np.abs(z)), lambda z: 1 / (1 + np.abs(z)) ** 2),
    "arctan": Activation(np.arctan, lambda z: 1 / (1 + z**2)),
    "identity": Activation(lambda z: z, np.ones_like),
}

OUTPUTS = {
    "identity": Output(np.copy, lambda o, y: (o - y) ** 2 / 2, lambda o, y: o - y),
    "sigmoid": Output(sigmoid, lambda o, y: softplus(o) - y * o, lambda o, y: sigmoid(o) - y),
    "softmax": Output(
        softmax,
        lambda o, y: -y * log_softmax(o),
        lambda o, y: softmax(o) * y.sum(axis=-1, keepdims=True) - y,
    ),
}


def named(table: Mapping[str, Entry], name: str) -> Entry:
    if name not in table:
        raise ValueError(f"{name!r} is not one of: {', '.join(table)}")
    return table[name]
