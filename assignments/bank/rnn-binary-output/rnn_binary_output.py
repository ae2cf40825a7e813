from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Array, Exercise, Numeric, Part, Vector
from assignments.draws import between, vector
from reference import rnn


@dataclass(frozen=True)
class Given:
    o: Vector
    y: Vector


def draw(rng: Generator) -> Given:
    return Given(vector(rng, 3, most=20), tuple(rng.permutation([0, 1, between(rng, 0, 1)]).tolist()))


def predictions(g: Given) -> Array:
    return rnn.predict(g.o, "sigmoid")


def loss(g: Given) -> float:
    return rnn.loss(np.reshape(g.o, (1, 3, 1)), np.reshape(g.y, (1, 3, 1)), output="sigmoid")


def of_what_happened(g: Given, y_hat: Array) -> Array:
    p = np.where(g.y, y_hat, 1 - y_hat)
    if p.min() <= 0:
        raise ValueError("these are not probabilities")
    return p


exercise = Exercise[Given](
    topic="rnn-structure",
    draw=draw,
    parts={
        "alarm_probabilities": Part(
            answer=Numeric(decimals=3),
            solve=predictions,
            mistakes={
                "softmax-over-time": lambda g: rnn.predict(g.o, "softmax"),
                "flips-the-exponent": lambda g: 1 - predictions(g),
            },
        ),
        "alarm_loss": Part(
            answer=Numeric(decimals=2),
            solve=loss,
            follow=lambda g, earlier: -np.log(of_what_happened(g, earlier["alarm_probabilities"])).sum(),
            mistakes={
                "ignores-negative-labels": lambda g: -np.dot(g.y, np.log(predictions(g))),
                "base-ten-logarithm": lambda g: loss(g) / np.log(10),
                "averages-the-steps": lambda g: loss(g) / 3,
            },
        ),
    },
    steps=lambda g: {"p": of_what_happened(g, predictions(g))},
    textbook=Given(o=(-1, 0.5, 2), y=(0, 1, 0)),
)
