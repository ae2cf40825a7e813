"""One row of a U-matrix, for a map that lies across two groups."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Exercise, Matrix, Numeric
from reference import som

R = som.grid_positions(2, 3)


@dataclass(frozen=True)
class Given:
    w: Matrix
    neighbours: int


def draw(rng: np.random.Generator) -> Given:
    w = (rng.permutation(9)[:6] + 1).reshape(2, 3)
    w[:, rng.choice([0, 2])] += 10 * rng.integers(2, 5)
    return Given(tuple(map(tuple, w)), int(rng.choice([4, 8])))


def top_row(g: Given, neighbours: int, average: bool = True) -> Any:
    return som.u_matrix(np.reshape(g.w, (-1, 1)), R, neighbours, average=average)[:3]


def around(g: Given) -> list[Any]:
    """The prototypes of each top unit's neighbours."""
    return [np.ravel(g.w)[touching] for touching in som.adjacent(R, g.neighbours)[:3]]


def gaps(g: Given) -> list[Any]:
    return [abs(w - others) for w, others in zip(g.w[0], around(g), strict=True)]


exercise = Exercise[Given](
    topic="som-evaluation",
    draw=draw,
    name="u_top_row",
    answer=Numeric(decimals=2),
    points=2,
    solve=lambda g: top_row(g, g.neighbours),
    mistakes={
        "other-neighbours": lambda g: top_row(g, 12 - g.neighbours),
        "forgets-to-average": lambda g: top_row(g, g.neighbours, average=False),
        "counts-missing-neighbours": lambda g: top_row(g, g.neighbours, average=False) / g.neighbours,
        "squares-distances": lambda g: [np.mean(gap**2) for gap in gaps(g)],
        "averages-prototypes": lambda g: [others.mean() for others in around(g)],
    },
    steps=lambda g: {"around": around(g), "gaps": gaps(g)},
    textbook=Given(w=((2, 5, 27), (3, 8, 24)), neighbours=8),
)
