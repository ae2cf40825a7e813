import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Array, Exercise, Matrix, Numeric, Part
from reference.language_model import perplexity

STEPS = 4


@dataclass(frozen=True)
class Given:
    P: Matrix
    labels: tuple[int, ...]


def draw(rng: Generator) -> Given:
    tenths = 1 + rng.multinomial(7, rng.dirichlet(np.ones(3), STEPS))
    return Given(tuple(map(tuple, tenths / 10)), tuple(rng.integers(3, size=STEPS).tolist()))


def of_true_tokens(g: Given) -> Array:
    return np.array([row[label] for row, label in zip(g.P, g.labels, strict=True)])


def entropy(g: Given) -> float:
    return math.log(perplexity(of_true_tokens(g)))


def raised(stated: float) -> float:
    if stated == 0:
        raise ValueError("zero is no attempt")
    return math.exp(stated)


exercise = Exercise[Given](
    topic="language-model",
    draw=draw,
    parts={
        "mean_cross_entropy": Part(
            answer=Numeric(decimals=3),
            solve=entropy,
            mistakes={
                "scores-own-favourite": lambda g: -np.log(np.max(g.P, axis=1)).mean(),
                "forgets-to-divide": lambda g: STEPS * entropy(g),
                "base-ten-logarithm": lambda g: entropy(g) / math.log(10),
            },
        ),
        "text_perplexity": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: perplexity(of_true_tokens(g)),
            follow=lambda g, earlier: raised(earlier["mean_cross_entropy"]),
            mistakes={
                "averages-probabilities": lambda g: 1 / of_true_tokens(g).mean(),
                "mixes-logarithms": lambda g: 2 ** entropy(g),
                "flips-the-exponent": lambda g: math.exp(-entropy(g)),
            },
        ),
    },
    steps=lambda g: {"p": of_true_tokens(g)},
    textbook=Given(P=((0.5, 0.3, 0.2), (0.1, 0.8, 0.1), (0.6, 0.2, 0.2), (0.3, 0.3, 0.4)), labels=(0, 1, 2, 2)),
)
