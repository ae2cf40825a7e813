"""The same examples in the opposite order leave a prototype elsewhere, since recent ones weigh more."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from assignments import Exercise, Numeric, Part, Vector
from reference import som


@dataclass(frozen=True)
class Given:
    w: float
    examples: Vector
    eta: float


def draw(rng: np.random.Generator) -> Given:
    w, *examples = rng.permutation(12)[:4] + 1
    return Given(w, tuple(examples), float(rng.choice([0.2, 0.3, 0.4, 0.6])))


def path(g: Given, examples: Vector) -> list[float]:
    """The prototype at the start and after each example."""
    places = [g.w]
    for x in examples:
        places.append(float(som.move([places[-1]], [x], g.eta)[0]))
    return places


def final(order: Callable[[Given], Vector]) -> Part[Given]:
    return Part(
        answer=Numeric(decimals=2),
        solve=lambda g: path(g, order(g))[-1],
        mistakes={
            "other-order": lambda g: path(g, order(g)[::-1])[-1],
            "steps-from-the-start": lambda g: g.w + g.eta * sum(x - g.w for x in g.examples),
            "keeps-only-last-step": lambda g: path(g, order(g)[-1:])[-1],
            "takes-the-mean": lambda g: np.mean(g.examples),
        },
    )


exercise = Exercise[Given](
    topic="som-training",
    draw=draw,
    parts={"w_in_order": final(lambda g: g.examples), "w_reversed": final(lambda g: g.examples[::-1])},
    steps=lambda g: {"runs": [(order, path(g, order)) for order in (g.examples, g.examples[::-1])]},
    textbook=Given(w=4, examples=(8, 2, 12), eta=0.5),
)
