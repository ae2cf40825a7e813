"""Two features on different scales, drawn so that standardising always changes the winner."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Choice, Exercise, Matrix, Numeric, Part, Vector
from reference import som

UNITS = ("unit-1", "unit-2", "unit-3")


@dataclass(frozen=True)
class Given:
    mean: Vector
    deviation: Vector
    x: Vector
    W: Matrix


def draw(rng: np.random.Generator) -> Given:
    mean = (int(rng.integers(6, 9)) * 5, int(rng.integers(7, 13)) * 100)
    deviation = (rng.choice([4, 6, 8]), rng.choice([100, 200]))
    while True:
        x, *W = mean + rng.integers(-4, 5, (4, 2)) / 2 * deviation
        g = Given(mean, deviation, tuple(x), tuple(map(tuple, W)))
        distances = np.array([raw(g), scaled(g)])
        best, second = np.sort(distances)[:, :2].T
        if np.ptp(distances.argmin(axis=1)) and (second > 1.2 * best).all() and len(set(g.W)) == 3:
            return g


def z_scores(g: Given) -> Any:
    """The example's row, then the prototypes'. Two points a deviation either side of the mean stand for the data."""
    return som.standardise([g.x, *g.W], like=[np.subtract(g.mean, g.deviation), np.add(g.mean, g.deviation)])


def raw(g: Given) -> Any:
    return som.squared_distances(g.x, g.W)


def scaled(g: Given) -> Any:
    z = z_scores(g)
    return som.squared_distances(z[0], z[1:])


def nearest(distances: Any) -> str:
    if np.sum(distances == distances.min()) > 1:
        raise ValueError("equal distances name no winner")
    return UNITS[distances.argmin()]


exercise = Exercise[Given](
    topic="som-training",
    draw=draw,
    parts={
        "raw_winner": Part(answer=Choice(UNITS, shuffle=False), solve=lambda g: nearest(raw(g))),
        "scaled_distances": Part(
            answer=Numeric(decimals=2),
            solve=scaled,
            points=2,
            mistakes={
                "only-centres": raw,
                "divides-after-squaring": lambda g: (np.subtract(g.x, g.W) ** 2 / g.deviation).sum(axis=1),
                "scales-only-the-example": lambda g: som.squared_distances(z_scores(g)[0], g.W),
                "takes-root": lambda g: scaled(g) ** 0.5,
            },
        ),
        "scaled_winner": Part(
            answer=Choice(UNITS, shuffle=False),
            solve=lambda g: nearest(scaled(g)),
            follow=lambda g, earlier: nearest(earlier["scaled_distances"]),
            mistakes={"keeps-raw-winner": lambda g: nearest(raw(g))},
        ),
    },
    steps=lambda g: {
        "gaps": np.subtract(g.x, g.W),
        "raw": raw(g).astype(int),
        "z": z_scores(g),
        "before": raw(g).argmin() + 1,
        "after": scaled(g).argmin() + 1,
    },
    textbook=Given(mean=(30, 800), deviation=(4, 200), x=(34, 800), W=((24, 800), (34, 1000), (28, 500))),
)
