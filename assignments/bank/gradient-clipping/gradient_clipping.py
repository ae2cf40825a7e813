import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Array, Exercise, Numeric, Part, Vector
from assignments.draws import array, between
from reference import bptt, rnn


@dataclass(frozen=True)
class Given:
    gradient: Vector
    tight: int
    loose: int


def draw(rng: Generator) -> Given:
    while True:
        for gradient in array(rng, 40, 5, per=1).tolist():
            length = round(math.hypot(*gradient), 9)
            if length.is_integer() and length > 7:
                return Given(tuple(gradient), between(rng, 2, 6), 5 * between(rng, 5, 10))


def grads(g: Given) -> rnn.Params:
    W_xh, W_hh, b_h, W_hy, b_y = np.reshape(g.gradient, (5, 1, 1))
    return rnn.Params(W_xh, W_hh, b_h[0], W_hy, b_y[0])


def norm(g: Given) -> float:
    return bptt.norm(grads(g))


def clipped(g: Given, theta: float) -> Array:
    return np.concatenate([part.ravel() for part in bptt.clip(grads(g), theta)])


def carried(g: Given, theta: float, stated_norm: float) -> Array:
    """Without this, stating a tiny norm would earn the clipped vectors' points for copying the prompt."""
    if stated_norm <= g.tight:
        raise ValueError("no slip makes the norm that small")
    return np.asarray(np.array(g.gradient) * min(1, theta / stated_norm))


exercise = Exercise[Given](
    topic="rnn-gradients",
    draw=draw,
    parts={
        "gradient_norm": Part(
            answer=Numeric(decimals=2),
            solve=norm,
            mistakes={"forgets-the-root": lambda g: norm(g) ** 2, "adds-the-sizes": lambda g: np.abs(g.gradient).sum()},
            points=0.5,
        ),
        "clipped_tight": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: clipped(g, g.tight),
            follow=lambda g, earlier: carried(g, g.tight, earlier["gradient_norm"]),
            mistakes={
                "clips-each-entry": lambda g: np.clip(g.gradient, -g.tight, g.tight),
                "normalises-to-one": lambda g: clipped(g, 1),
                "inverts-the-factor": lambda g: np.array(g.gradient) * norm(g) / g.tight,
            },
        ),
        "clipped_loose": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: clipped(g, g.loose),
            follow=lambda g, earlier: carried(g, g.loose, earlier["gradient_norm"]),
            mistakes={
                "always-rescales": lambda g: np.array(g.gradient) * g.loose / norm(g),
                "normalises-to-one": lambda g: clipped(g, 1),
            },
            points=0.5,
        ),
    },
    steps=lambda g: {"squares": np.square(g.gradient)},
    textbook=Given(gradient=(1, -7, 5, 3, -4), tight=2, loose=25),
)
