from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from assignments import Exercise, Numeric, Part
from assignments.draws import between, pick
from reference.language_model import shift

WORDS = (
    "backpropagation",
    "autoregressive",
    "characteristic",
    "concatenation",
    "differentiable",
    "generalisation",
    "initialisation",
    "interpretation",
    "normalisation",
    "probabilistic",
    "representation",
    "transformation",
    "understanding",
    "visualisation",
)


@dataclass(frozen=True)
class Given:
    text: str
    vocabulary: str
    K: int
    window: int  # counted from 1


def draw(rng: Generator) -> Given:
    text = pick(rng, WORDS)
    return Given(text, "".join(rng.permutation(sorted(set(text)))), between(rng, 4, 5), window=2)


def pairs(g: Given, offset: int = 0) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    start = (g.window - 1) * g.K + offset
    return shift([g.vocabulary.index(letter) for letter in g.text[start : start + g.K + 1]])


def carried(g: Given, inputs: NDArray[np.int64]) -> NDArray[np.int64]:
    """The labels that go with the student's inputs: any stretch of the text, numbered from 0 or 1, or one misread."""
    tokens = np.array([g.vocabulary.index(letter) for letter in g.text])
    for start, base in product(range(len(tokens) - g.K), (0, 1)):
        if np.array_equal(inputs, tokens[start : start + g.K] + base):
            return np.asarray(tokens[start + 1 : start + g.K + 1] + base)
    if np.count_nonzero(inputs != pairs(g)[0]) == 1:
        return np.append(inputs[1:], pairs(g)[1][-1])
    raise LookupError("these inputs are not in the text")


def carried_from_nearby(g: Given, inputs: NDArray[np.int64]) -> NDArray[np.int64]:
    """The same, only for inputs that are one character off or numbered from 1."""
    for offset, base in [(0, 1), (1, 0), (-1, 0)]:
        if np.array_equal(inputs, pairs(g, offset)[0] + base):
            return pairs(g, offset)[1] + base
    raise LookupError("these inputs are not in the text")


def ending_with(g: Given, last: int) -> NDArray[np.int64]:
    return np.append(pairs(g)[1][:-1], last)


exercise = Exercise[Given](
    topic="language-model",
    draw=draw,
    parts={
        "window_inputs": Part(
            answer=Numeric(whole=True),
            solve=lambda g: pairs(g)[0],
            mistakes={
                "counts-tokens-from-one": lambda g: pairs(g)[0] + 1,
                "skips-a-character": lambda g: pairs(g)[1],
            },
            points=0.5,
        ),
        "window_labels": Part(
            answer=Numeric(whole=True),
            solve=lambda g: pairs(g)[1],
            mistakes={
                "labels-not-shifted": lambda g: pairs(g)[0],
                "shifts-backwards": lambda g: pairs(g, -1)[0] if g.window > 1 else None,
                "wraps-around": lambda g: ending_with(g, pairs(g)[0][0]),
            },
            follow=lambda g, earlier: carried(g, earlier["window_inputs"]),
            first_rule_follow=lambda g, earlier: carried_from_nearby(g, earlier["window_inputs"]),
        ),
    },
    steps=lambda g: {"start": (g.window - 1) * g.K},
    textbook=Given(text="machine", vocabulary="acehimn", K=6, window=1),
)
