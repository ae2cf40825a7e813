from dataclasses import dataclass

import numpy as np

from assignments import Exercise, Matrix, Numeric


@dataclass(frozen=True)
class Given:
    points: Matrix
    centres: Matrix


def draw(rng):
    spots = rng.permutation([(x, y) for x in range(1, 9) for y in range(1, 7)])
    to_a, to_b = (np.linalg.norm(spots[:6] - centre, axis=1) for centre in spots[6:8])
    is_clear = min(abs(to_a - to_b)) > 0.5 and 2 <= sum(to_a < to_b) <= 4
    return Given(points=spots[:6], centres=spots[6:8]) if is_clear else None


def cluster_a(g):
    return [point for point in g.points if np.argmin(np.linalg.norm(np.subtract(g.centres, point), axis=1)) == 0]


def plot(g, figure):
    axes = figure.subplots(subplot_kw={"xlim": (0, 9), "ylim": (0, 7), "xticks": range(10), "aspect": "equal"})
    axes.grid(alpha=0.4)
    axes.plot(*np.transpose(g.points), "o")
    for name, centre in zip("AB", g.centres, strict=True):
        axes.text(*centre, name, ha="center", va="center", bbox={"boxstyle": "circle", "color": "orange"})


exercise = Exercise[Given](
    topic="clustering",
    draw=draw,
    figures={"points": plot},
    solve=lambda g: np.mean(cluster_a(g), axis=0),
    answer=Numeric(decimals=2),
    mistakes={"all": lambda g: np.mean(g.points, 0), "with-a": lambda g: np.mean([*cluster_a(g), g.centres[0]], 0)},
)
