from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Array, Code, Exercise
from assignments.draws import between
from assignments.recurrent import weights
from reference import bptt
from reference.rnn import Params

Function = Callable[..., list[Array]]


@dataclass(frozen=True)
class Given:
    theta: float


def length(*arrays: Array) -> float:
    return float(np.linalg.norm(np.concatenate(arrays, axis=None)))


def cases(g: Given, rng: Generator) -> list[tuple[Array, ...]]:
    def case(V: int, d_h: int, times_theta: float) -> tuple[Array, ...]:
        arrays = weights(rng, V, d_h, V)
        scale = times_theta * g.theta / length(*arrays)
        return tuple(np.round(scale * array, 2) for array in arrays)

    return [case(2, 1, 4), case(2, 1, 0.6), case(3, 2, 1.3), case(2, 3, 50)]


def scaling(factor: Callable[[float, Array], float]) -> Function:
    """`factor` sees the norm of all five gradients, and the one to be scaled."""

    def run(*arrays: Array) -> list[Array]:
        norm = length(*arrays)
        return [array * factor(norm, array) for array in arrays]

    return run


def summed_norms(g: Given) -> Function:
    def run(*arrays: Array) -> list[Array]:
        factor = min(1, g.theta / sum(map(length, arrays)))
        return [array * factor for array in arrays]

    return run


exercise = Exercise[Given](
    topic="language-model",
    name="clip_gradients",
    points=2,
    draw=lambda rng: Given(between(rng, 30, 99) / 100),
    solve=lambda g: lambda *arrays: list(bptt.clip(Params(*arrays), g.theta)),
    answer=Code(cases, outputs=("dW_xh", "dW_hh", "db_h", "dW_hy", "db_y"), examples=2),
    mistakes={
        "clips-each-entry": lambda g: lambda *arrays: [np.clip(array, -g.theta, g.theta) for array in arrays],
        "clips-each-array": lambda g: scaling(lambda _, array: g.theta / max(g.theta, length(array))),
        "always-rescales": lambda g: scaling(lambda norm, _: g.theta / norm),
        "forgets-the-root": lambda g: scaling(lambda norm, _: min(1, g.theta / norm**2)),
        "adds-the-norms": summed_norms,
    },
    textbook=Given(theta=1),
)
