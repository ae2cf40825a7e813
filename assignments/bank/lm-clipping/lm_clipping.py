from collections.abc import Callable, Sequence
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


WRONG_NORMS: dict[str, Callable[[Sequence[Array]], float]] = {
    "forgets-the-root": lambda arrays: length(*arrays) ** 2,
    "adds-the-norms": lambda arrays: sum(map(length, arrays)),
    "other-norm/absolute": lambda arrays: sum(abs(array).sum() for array in arrays),
    "other-norm/largest-entry": lambda arrays: max(abs(array).max() for array in arrays),
    "other-norm/largest-array": lambda arrays: max(map(length, arrays)),
    "other-norm/root-of-norms": lambda arrays: sum(map(length, arrays)) ** 0.5,
    "other-norm/squared-sums": lambda arrays: length(np.array([array.sum() for array in arrays])),
    "other-norm/mean": lambda arrays: length(*arrays) / sum(array.size for array in arrays) ** 0.5,
    "other-norm/spectral": lambda arrays: length(np.array([np.linalg.norm(array, 2) for array in arrays])),
    "norm-leaves-out-arrays/biases": lambda arrays: length(*(array for array in arrays if array.ndim > 1)),
    "norm-leaves-out-arrays/last": lambda arrays: length(*arrays[:-1]),
    "norm-leaves-out-arrays/all-but-last": lambda arrays: length(arrays[-1]),
    "norm-leaves-out-arrays/output": lambda arrays: length(*arrays[:3]),
}
# From the threshold and the norm.
WRONG_FACTORS: dict[str, Callable[[float, float], float]] = {
    "always-rescales": lambda theta, norm: theta / norm,
    "never-clips": lambda theta, norm: 1,
    "clips-short-gradients": lambda theta, norm: max(1, theta / norm),
    "inverts-the-factor/min": lambda theta, norm: min(1, norm / theta),
    "inverts-the-factor/if": lambda theta, norm: max(1, norm / theta),
    "normalises-to-one": lambda theta, norm: 1 / norm if norm > theta else 1,
}


def flawed(g: Given, made: frozenset[str]) -> Function:
    norm = next((wrong for slip, wrong in WRONG_NORMS.items() if slip in made), lambda arrays: length(*arrays))
    factor = next((wrong for slip, wrong in WRONG_FACTORS.items() if slip in made), lambda theta, n: min(1, theta / n))

    def run(*arrays: Array) -> list[Array]:
        if "clips-each-entry" in made:
            return [np.clip(array, -g.theta, g.theta) for array in arrays]
        if "clips-each-array" in made:
            return [array * factor(g.theta, norm([array]) or g.theta) for array in arrays]
        scale = factor(g.theta, norm(arrays))
        return [array * scale for array in arrays]

    return run


def slipping(slip: str) -> Callable[[Given], Function]:
    return lambda g: flawed(g, frozenset([slip]))


MISTAKES = ("clips-each-entry", "clips-each-array", "always-rescales", "forgets-the-root", "adds-the-norms")

exercise = Exercise[Given](
    topic="language-model",
    name="clip_gradients",
    points=2,
    draw=lambda rng: Given(between(rng, 30, 99) / 100),
    solve=lambda g: lambda *arrays: list(bptt.clip(Params(*arrays), g.theta)),
    answer=Code(cases, outputs=("dW_xh", "dW_hh", "db_h", "dW_hy", "db_y"), examples=2),
    mistakes={slip: slipping(slip) for slip in MISTAKES},
    slips=(*WRONG_NORMS, *WRONG_FACTORS, "clips-each-entry", "clips-each-array"),
    flawed=flawed,
    shares={"forgets-the-root": 0.5, "adds-the-norms": 0.5, "always-rescales": 0.75},
    textbook=Given(theta=1),
)
