from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from assignments import Exercise, SelectAll, Vector
from assignments.draws import between
from reference.gradient_flow import scalar_norms

OPTIONS = ("first", "second", "third", "fourth", "fifth")


@dataclass(frozen=True)
class Given:
    weights: Vector


def draw(rng: Generator) -> Given | None:
    weights = tuple(between(rng, -19, 19) / 10 for _ in OPTIONS)
    # A weight below -1 and one between -1 and 0 show whether the sign is understood.
    telling = min(weights) < -1 and any(-1 < w < 0 for w in weights)
    return Given(weights) if telling and 0 not in weights and len(set(weights)) == len(weights) else None


def where(g: Given, holds: Callable[[float], bool]) -> list[str]:
    return [name for name, w in zip(OPTIONS, g.weights, strict=True) if holds(w)]


exercise = Exercise[Given](
    topic="rnn-gradients",
    name="vanishing",
    draw=draw,
    answer=SelectAll(OPTIONS),
    solve=lambda g: where(g, lambda w: scalar_norms(w, 1)[-1] < 1),
    mistakes={
        "counts-every-negative": lambda g: where(g, lambda w: w < 1),
        "counts-no-negative": lambda g: where(g, lambda w: 0 < w < 1) or None,
    },
)
