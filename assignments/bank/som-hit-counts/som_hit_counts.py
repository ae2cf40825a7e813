"""Hit counts on a map that has an empty unit."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Exercise, Numeric, Vector
from reference import som


@dataclass(frozen=True)
class Given:
    w: Vector
    examples: Vector


def draw(rng: np.random.Generator) -> Given:
    w = np.arange(5) * 10 + rng.integers(4, 10, 5)
    candidates = rng.permutation(55) + 1
    D = abs(candidates[:, None] - w)
    best, second, third = np.sort(D)[:, :3].T
    usable = (best > 0) & (second > best + 1) & (third > second) & (D.argmin(axis=1) != rng.integers(5))
    return Given(tuple(w), tuple(candidates[usable][:9]))


def data(g: Given) -> tuple[Any, Any]:
    return np.reshape(g.examples, (-1, 1)), np.reshape(g.w, (-1, 1))


def ranking(g: Given) -> Any:
    return som.distances(*data(g)).argsort(axis=1)


def counted(g: Given, units: Any) -> Any:
    return np.bincount(np.ravel(units), minlength=len(g.w))


exercise = Exercise[Given](
    topic="som-evaluation",
    draw=draw,
    name="hits",
    answer=Numeric(whole=True),
    solve=lambda g: som.hit_counts(*data(g)),
    mistakes={
        "counts-runners-up": lambda g: counted(g, ranking(g)[:, :2]),
        "prototypes-as-bin-edges": lambda g: counted(g, np.searchsorted(g.w[1:], g.examples)),
        "counts-each-unit-once": lambda g: np.minimum(som.hit_counts(*data(g)), 1),
    },
    steps=lambda g: {
        "borders": np.add(g.w[:-1], g.w[1:]) / 2,
        "won": [sorted(np.array(g.examples)[ranking(g)[:, 0] == unit]) for unit in range(len(g.w))],
    },
    textbook=Given(w=(5, 16, 24, 37, 48), examples=(3, 14, 35, 8, 46, 18, 39, 13, 33)),
)
