"""The winner is the nearest prototype: not the largest dot product, nor the smallest sum of differences."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Choice, Exercise, Matrix, Numeric, Part, Vector
from reference import som

UNITS = ("unit-1", "unit-2", "unit-3", "unit-4")


@dataclass(frozen=True)
class Given:
    x: Vector
    W: Matrix


def draw(rng: np.random.Generator) -> Given:
    while True:
        # About one draw in thirty tells the three rules apart, so many are tried at once.
        xs, Ws = rng.integers(1, 8, (64, 1, 3)), rng.integers(0, 10, (64, 4, 3))
        scores = np.array([((xs - Ws) ** 2).sum(axis=2), abs(xs - Ws).sum(axis=2), -(xs * Ws).sum(axis=2)])
        nearest, by_sum, by_product = scores.argmin(axis=2)
        clear = (np.diff(np.sort(scores, axis=2))[:, :, 0] > 0).all(axis=0)
        for i in np.flatnonzero(clear & (nearest != by_sum) & (nearest != by_product) & (by_sum != by_product)):
            return Given(tuple(xs[i, 0]), tuple(map(tuple, Ws[i])))


def differences(g: Given) -> Any:
    return np.subtract(g.x, g.W)


def bmu(g: Given) -> int:
    return som.best_matching_unit(g.x, g.W)


def distance(g: Given, unit: int) -> float:
    return float(som.distances([g.x], g.W)[0, unit])


exercise = Exercise[Given](
    topic="som-training",
    draw=draw,
    parts={
        "best_unit": Part(
            answer=Choice(UNITS, shuffle=False),
            solve=lambda g: UNITS[bmu(g)],
            mistakes={
                "smallest-absolute-sum": lambda g: UNITS[abs(differences(g)).sum(axis=1).argmin()],
                "largest-dot-product": lambda g: UNITS[np.dot(g.W, g.x).argmax()],
                "picks-farthest": lambda g: UNITS[som.squared_distances(g.x, g.W).argmax()],
            },
        ),
        "best_distance": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: distance(g, bmu(g)),
            follow=lambda g, earlier: distance(g, UNITS.index(earlier["best_unit"])),
            mistakes={
                "forgets-root": lambda g: distance(g, bmu(g)) ** 2,
                "sums-absolute-differences": lambda g: abs(differences(g)[bmu(g)]).sum(),
                "averages-squares": lambda g: distance(g, bmu(g)) / len(g.x) ** 0.5,
            },
        ),
    },
    steps=lambda g: {"gaps": differences(g), "squares": som.squared_distances(g.x, g.W), "c": bmu(g) + 1},
    textbook=Given(x=(4, 3, 2), W=((9, 8, 7), (4, 3, 6), (2, 1, 4), (0, 9, 9))),
)
