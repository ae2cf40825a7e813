"""A tangled map of one row, in data files. Any order of its prototypes that has a low topographic error passes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Exercise, Matrix, Numeric, Part, Property
from reference import som

MOST_ERROR = 0.05


@dataclass(frozen=True)
class Given:
    examples: Matrix
    prototypes: Matrix


def tangled(rng: np.random.Generator, examples: int, units: int) -> tuple[Any, Any]:
    """Examples and shuffled prototypes along three quarters of a circle, so that no single feature orders them."""
    start, radius = rng.uniform(0, 2 * np.pi), rng.uniform(2, 6)

    def along(places: Any, noise: float) -> Any:
        angles = start + 1.5 * np.pi * places
        points = np.column_stack([np.cos(angles), np.sin(angles)])
        return (radius * (points + rng.normal(0, noise, points.shape))).round(2)

    return along(rng.uniform(size=examples), 0.06), rng.permutation(along(np.linspace(0, 1, units), 0.02))


def table(rows: Matrix) -> str:
    return "".join(f"{a},{b}\n" for a, b in rows)


def nearest(g: Given) -> Any:
    return som.distances(g.examples, g.prototypes).min(axis=1)


def untangle(X: Any, W: Any) -> Any:
    distances = som.distances(W, W)

    def walk(start: int) -> list[int]:
        path = [start]
        for _ in W[1:]:
            path.append(next(unit for unit in distances[path[-1]].argsort() if unit not in path))
        return path

    return W[min(map(walk, range(len(W))), key=lambda path: distances[path[:-1], path[1:]].sum())]


def check(g: Given, result: Any, X: Any, W: Any) -> bool | str:
    if sorted(result.round(4).tolist()) != sorted(W.round(4).tolist()):  # rounded, so that float32 passes
        return "changes-the-prototypes"
    if som.topographic_error(X, result, som.grid_positions(1, len(W))) <= MOST_ERROR:
        return True
    return "sorts-by-a-feature" if (np.diff(result, axis=0) >= 0).all(axis=0).any() else False


exercise = Exercise[Given](
    topic="som-evaluation",
    draw=lambda rng: Given(*tangled(rng, examples=60, units=10)),
    files={"examples.csv": lambda g: table(g.examples), "prototypes.csv": lambda g: table(g.prototypes)},
    parts={
        "tangled_error": Part(
            answer=Numeric(decimals=3),
            solve=lambda g: som.quantization_error(g.examples, g.prototypes),
            mistakes={
                "squares-distances": lambda g: np.mean(nearest(g) ** 2),
                "forgets-to-average": lambda g: nearest(g).sum(),
            },
        ),
        "untangle": Part(
            answer=Property(lambda g, rng: [tangled(rng, *sizes) for sizes in ((20, 6), (60, 12))], check=check),
            solve=lambda g: untangle,
            mistakes={
                "sorts-by-a-feature": lambda g: lambda X, W: W[W[:, 0].argsort()],
                "changes-the-prototypes": lambda g: lambda X, W: np.sort(W, axis=0),
            },
            points=2,
        ),
    },
)
