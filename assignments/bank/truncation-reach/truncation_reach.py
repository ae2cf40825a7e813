from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from assignments import Array, Exercise, Numeric, Part
from assignments.draws import between, pick
from assignments.recurrent import scalar_gradients


@dataclass(frozen=True)
class Given:
    w: float
    K: int
    t: int


def draw(rng: Generator) -> Given:
    K = between(rng, 5, 8)
    return Given(pick(rng, (0.6, 0.7, 0.8, 0.9, 1.1, 1.2, 1.3)), K, K * between(rng, 1, 6) + between(rng, 3, 4))


@lru_cache(maxsize=16)
def reaching(g: Given) -> Array:
    """The truncated derivative of h_t with respect to each step's input."""
    return scalar_gradients(g.w, [0] * g.t, np.eye(g.t)[-1], window=g.K)[0]


def earliest(g: Given) -> int:
    return int(np.flatnonzero(reaching(g))[0]) + 1


def summed_from(g: Given, first: int) -> float:
    if not 1 <= first <= g.t:
        raise ValueError("there is no such step")
    return sum(g.w**back for back in range(g.t - first + 1))


exercise = Exercise[Given](
    topic="rnn-gradients",
    draw=draw,
    parts={
        "earliest_step": Part(
            answer=Numeric(whole=True),
            solve=earliest,
            mistakes={
                "slides-the-window": lambda g: g.t - g.K + 1,
                "never-cuts": lambda g: 1,
                "cuts-one-step-off": lambda g: earliest(g) - 1,
            },
        ),
        "bias_derivative": Part(
            answer=Numeric(decimals=3),
            solve=lambda g: reaching(g).sum(),
            follow=lambda g, earlier: summed_from(g, int(earlier["earliest_step"])),
            mistakes={
                "never-cuts": lambda g: summed_from(g, 1),
                "longest-path-only": lambda g: reaching(g)[earliest(g) - 1],
                "skips-own-step": lambda g: reaching(g).sum() - 1,
            },
        ),
    },
    steps=lambda g: {"terms": reaching(g)[earliest(g) - 1 :][::-1], "full": summed_from(g, 1)},
    textbook=Given(w=0.9, K=5, t=13),
)
