import math
from dataclasses import dataclass

import numpy as np

from assignments import Array, Exercise, Numeric, Part, Vector
from assignments.draws import between, vector
from reference import rnn


@dataclass(frozen=True)
class Given:
    o: Vector
    label: int


def p(g: Given) -> Array:
    return rnn.predict(g.o, "softmax")


def y(g: Given) -> Array:
    return np.equal(np.arange(3), g.label).astype(float)


def loss(g: Given) -> float:
    return rnn.loss([[g.o]], [[y(g)]], output="softmax")


def distribution(stated: Array) -> Array:
    """Without this, answering zero would turn the gradient into a free -y."""
    if stated.min() <= 0:
        raise ValueError("a softmax is positive")
    return stated


exercise = Exercise[Given](
    topic="language-model",
    draw=lambda rng: Given(vector(rng, 3, most=12), between(rng, 0, 2)),
    parts={
        "next_probabilities": Part(
            answer=Numeric(decimals=3),
            solve=p,
            mistakes={
                "uses-sigmoid": lambda g: rnn.predict(g.o, "sigmoid"),
                "forgets-to-normalise": lambda g: np.exp(g.o),
                "flips-the-exponent": lambda g: rnn.predict(np.negative(g.o), "softmax"),
            },
        ),
        "step_loss": Part(
            answer=Numeric(decimals=2),
            solve=loss,
            follow=lambda g, earlier: -math.log(earlier["next_probabilities"][g.label]),
            mistakes={
                "forgets-the-minus": lambda g: -loss(g),
                "base-ten-logarithm": lambda g: loss(g) / math.log(10),
                "scores-every-token": lambda g: -np.log(p(g)).sum(),
            },
            points=0.5,
        ),
        "score_gradient": Part(
            answer=Numeric(decimals=3),
            solve=lambda g: p(g) - y(g),
            follow=lambda g, earlier: distribution(earlier["next_probabilities"]) - y(g),
            mistakes={
                "flips-the-error": lambda g: y(g) - p(g),
                "moves-true-token-only": lambda g: (p(g) - 1) * y(g),
            },
            points=0.5,
        ),
    },
    steps=lambda g: {"powers": np.exp(g.o), "y": y(g)},
    textbook=Given(o=(1.0, -0.5, 0.2), label=2),
)
