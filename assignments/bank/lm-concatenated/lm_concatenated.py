from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Array, Exercise, Matrix, Numeric, Part, Vector
from assignments.draws import between, matrix, vector
from reference import language_model, rnn


@dataclass(frozen=True)
class Given:
    W_xh: Matrix
    W_hh: Matrix
    token: int
    h: Vector


def draw(rng: Generator) -> Given:
    return Given(matrix(rng, 2, 3, per=1), matrix(rng, 2, 2, most=4, per=1), between(rng, 1, 2), vector(rng, 2))


def W(g: Given) -> Array:
    params = rnn.Params(np.array(g.W_xh), np.array(g.W_hh), np.zeros(2), np.zeros((3, 2)), np.zeros(3))
    return language_model.concatenated(params)


def row(g: Given, token: int) -> Array:
    return np.concatenate([np.eye(3)[token], g.h])


exercise = Exercise[Given](
    topic="language-model",
    draw=draw,
    parts={
        "W_joined": Part(
            answer=Numeric(whole=True),
            solve=W,
            mistakes={
                "state-rows-first": lambda g: np.roll(W(g), 2, axis=0),
                "transposes-recurrent-matrix": lambda g: np.vstack([W(g)[:3], g.W_hh]),
                "reshapes-the-matrices": lambda g: np.vstack([np.reshape(g.W_xh, (3, 2)), g.W_hh]),
            },
        ),
        "joined_product": Part(
            answer=Numeric(decimals=1),
            solve=lambda g: row(g, g.token) @ W(g),
            follow=lambda g, earlier: row(g, g.token) @ earlier["W_joined"],
            mistakes={
                "counts-tokens-from-one": lambda g: row(g, g.token - 1) @ W(g),
                "forgets-previous-state": lambda g: W(g)[g.token],
                "state-entries-first": lambda g: np.roll(row(g, g.token), 2) @ W(g),
            },
        ),
    },
    steps=lambda g: {"row": row(g, g.token), "from_state": np.dot(g.W_hh, g.h)},
    textbook=Given(W_xh=((1, 2, 3), (4, 5, 6)), W_hh=((1, -2), (3, 1)), token=1, h=(0.5, -0.2)),
)
