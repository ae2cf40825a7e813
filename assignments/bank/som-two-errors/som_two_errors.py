"""Quantization and topographic error of one small map. A single feature keeps the distances easy."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Exercise, Matrix, Numeric, Part, Vector
from reference import som

R = som.grid_positions(2, 3)


@dataclass(frozen=True)
class Given:
    w: Matrix
    examples: Vector
    neighbours: int


def draw(rng: np.random.Generator) -> Given:
    neighbours = int(rng.choice([4, 8]))
    while True:
        w = rng.permutation(np.arange(6) * 10 + rng.integers(3, 9, 6))
        candidates = rng.permutation(60) + 1
        ranked = np.sort(abs(candidates[:, None] - w))
        clear = (ranked[:, 0] > 0) & (np.diff(ranked[:, :3]) > 0).all(axis=1)
        g = Given(w.reshape(2, 3).tolist(), tuple(candidates[clear][:5]), neighbours)
        if 0 < topographic(g, neighbours) < 1 and topographic(g, 4) != topographic(g, 8):
            return g


def data(g: Given) -> tuple[Any, Any]:
    return np.reshape(g.examples, (-1, 1)), np.reshape(g.w, (-1, 1))


def topographic(g: Given, neighbours: int) -> float:
    return som.topographic_error(*data(g), R, neighbours)


def nearest(g: Given) -> Any:
    return som.distances(*data(g)).min(axis=1)


def working(g: Given) -> dict[str, Any]:
    w, touching = np.ravel(g.w), som.adjacent(R, g.neighbours)
    pairs = som.distances(*data(g)).argsort(axis=1)[:, :2]
    rows = [(x, w[a], abs(x - w[a]), w[b], bool(touching[a, b])) for x, (a, b) in zip(g.examples, pairs, strict=True)]
    return {"rows": rows, "total": nearest(g).sum(), "breaks": sum(not row[-1] for row in rows)}


exercise = Exercise[Given](
    topic="som-evaluation",
    draw=draw,
    parts={
        "quantization": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: som.quantization_error(*data(g)),
            mistakes={
                "squares-distances": lambda g: np.mean(nearest(g) ** 2),
                "forgets-to-average": lambda g: nearest(g).sum(),
                "divides-by-units": lambda g: nearest(g).sum() / len(R),
            },
        ),
        "topographic": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: topographic(g, g.neighbours),
            mistakes={
                "other-neighbours": lambda g: topographic(g, 12 - g.neighbours),
                "counts-successes": lambda g: 1 - topographic(g, g.neighbours),
                "forgets-to-average": lambda g: topographic(g, g.neighbours) * len(g.examples),
            },
        ),
    },
    steps=working,
    textbook=Given(w=((5, 14, 37), (56, 45, 26)), examples=(7, 22, 29, 43, 58), neighbours=4),
)
