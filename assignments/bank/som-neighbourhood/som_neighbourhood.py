"""The Gaussian influence, with the prototypes given too so that the student must choose the right distance."""

from dataclasses import dataclass

import numpy as np

from assignments import Exercise, Numeric, Vector
from reference import som


@dataclass(frozen=True)
class Given:
    r_c: Vector
    r_i: Vector
    w_c: Vector
    w_i: Vector
    sigma: float


def draw(rng: np.random.Generator) -> Given:
    while True:
        r_c, r_i = map(tuple, rng.integers(0, 6, (2, 2)))
        w_c, w_i = map(tuple, rng.integers(1, 10, (2, 2)) / 10)
        g = Given(r_c, r_i, w_c, w_i, rng.integers(3, 7) / 2)
        if np.subtract(r_c, r_i).all() and w_c != w_i and influence(g) > 0.1:
            return g


def influence(g: Given, scale: float = 1, metric: str = "euclidean") -> float:
    return float(som.neighbourhood([g.r_c, g.r_i], 0, g.sigma * scale, metric=metric)[1])


def distance(g: Given) -> float:
    return float(som.grid_distances([g.r_c, g.r_i], 0)[1])


exercise = Exercise[Given](
    topic="som-training",
    draw=draw,
    name="influence",
    answer=Numeric(decimals=3),
    solve=influence,
    mistakes={
        "data-distance": lambda g: som.neighbourhood([g.w_c, g.w_i], 0, g.sigma)[1],
        "sigma-not-squared": lambda g: influence(g, scale=g.sigma**-0.5),
        "distance-not-squared": lambda g: influence(g) ** (1 / distance(g)),
        "forgets-the-two": lambda g: influence(g) ** 2,
        "counts-grid-steps": lambda g: influence(g, metric="manhattan"),
    },
    steps=lambda g: {"gap": np.subtract(g.r_i, g.r_c), "square": distance(g) ** 2},
    textbook=Given(r_c=(1, 1), r_i=(2, 3), w_c=(0.5, 0.6), w_i=(0.4, 0.2), sigma=1.5),
)
