from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Array, Exercise, Matrix, Numeric, Part
from assignments.draws import array, between, matrix
from reference import rnn

B, T = 3, 4


@dataclass(frozen=True)
class Given:
    lengths: tuple[int, ...]
    O: Matrix
    Y: Matrix


def real(lengths: tuple[int, ...]) -> Array:
    return (np.arange(T) < np.array(lengths)[:, None]).astype(float)


def draw(rng: Generator) -> Given:
    lengths = tuple(rng.permutation([T, between(rng, 2, 3), between(rng, 1, 2)]).tolist())
    Y = np.where(real(lengths), array(rng, B, T, most=3, per=1), 0)
    return Given(lengths, matrix(rng, B, T, most=3, per=1), tuple(map(tuple, Y)))


def loss(g: Given, mask: Array | None) -> float:
    return rnn.loss(np.array(g.O)[:, :, None], np.array(g.Y)[:, :, None], mask)


def total(g: Given) -> float:
    return loss(g, real(g.lengths))


exercise = Exercise[Given](
    topic="rnn-structure",
    draw=draw,
    parts={
        "masked_total": Part(
            answer=Numeric(decimals=1),
            solve=total,
            mistakes={
                "ignores-mask": lambda g: loss(g, None),
                "last-step-only": lambda g: loss(g, np.eye(T)[np.array(g.lengths) - 1]),
                "forgets-the-half": lambda g: 2 * total(g),
            },
        ),
        "masked_mean": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: total(g) / sum(g.lengths),
            follow=lambda g, earlier: earlier["masked_total"] / sum(g.lengths),
            mistakes={
                "counts-padding": lambda g: total(g) / (B * T),
                "divides-by-batch": lambda g: total(g) / B,
                "averages-the-averages": lambda g: (
                    (real(g.lengths) * np.subtract(g.O, g.Y) ** 2 / 2).sum(axis=1) / g.lengths
                ).mean(),
            },
        ),
    },
    steps=lambda g: {"mask": real(g.lengths), "squares": real(g.lengths) * np.subtract(g.O, g.Y) ** 2},
    textbook=Given(
        lengths=(4, 2, 1),
        O=((1, 2, -1, 3), (2, -1, 1, 1), (-2, 1, 2, 2)),
        Y=((2, 2, 1, 1), (1, 1, 0, 0), (1, 0, 0, 0)),
    ),
)
