"""The chapter's worked update: two units, of which the loser also moves."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Choice, Exercise, Numeric, Part, Vector
from reference import som

UNITS = ("unit-1", "unit-2")


@dataclass(frozen=True)
class Given:
    w1: Vector
    w2: Vector
    x: Vector
    eta: float
    influence: float


def draw(rng: np.random.Generator) -> Given:
    while True:
        # No two points share a coordinate, so no entry of an answer can be copied from the prompt.
        w1, w2, x = np.transpose([rng.permutation(9)[:3] + 1 for _ in range(3)]) / 10
        if np.ptp(som.squared_distances(x, [w1, w2])) > 0.075:
            return Given(tuple(w1), tuple(w2), tuple(x), rng.integers(2, 9) / 10, rng.integers(2, 8) / 10)


def differences(g: Given) -> Any:
    return np.subtract(g.x, [g.w1, g.w2])


def winner(g: Given) -> str:
    return UNITS[som.best_matching_unit(g.x, [g.w1, g.w2])]


def nearer(distances: Any) -> str:
    if distances[0] == distances[1]:
        raise ValueError("equal distances name no winner")
    return UNITS[int(np.argmin(distances))]


def influence(g: Given, unit: str, won: str) -> float:
    return 1 if unit == won else g.influence


def new_prototype(unit: str) -> Part[Given]:
    def moved(g: Given, fraction: float) -> Any:
        return som.move(g.w1 if unit == UNITS[0] else g.w2, g.x, fraction)

    def H(g: Given) -> float:
        return influence(g, unit, winner(g))

    return Part(
        answer=Numeric(decimals=3),
        solve=lambda g: moved(g, g.eta * H(g)),
        follow=lambda g, earlier: moved(g, g.eta * influence(g, unit, earlier["winner"])),
        mistakes={
            "ignores-neighbourhood": lambda g: None if unit == winner(g) else moved(g, g.eta),
            "leaves-loser-still": lambda g: None if unit == winner(g) else moved(g, 0),
            "damps-winner": lambda g: moved(g, g.eta * g.influence) if unit == winner(g) else None,
            "forgets-rate": lambda g: moved(g, H(g)),
            "moves-away": lambda g: moved(g, -g.eta * H(g)),
            "gives-displacement": lambda g: moved(g, g.eta * H(g)) - moved(g, 0),
        },
    )


exercise = Exercise[Given](
    topic="som-training",
    draw=draw,
    parts={
        "distances": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: som.squared_distances(g.x, [g.w1, g.w2]),
            mistakes={
                "takes-root": lambda g: som.distances([g.x], [g.w1, g.w2])[0],
                "sums-absolute-differences": lambda g: abs(differences(g)).sum(axis=1),
                "squares-the-sum": lambda g: differences(g).sum(axis=1) ** 2,
            },
        ),
        "winner": Part(
            answer=Choice(UNITS, shuffle=False),
            solve=winner,
            follow=lambda g, earlier: nearer(earlier["distances"]),
            mistakes={"picks-farthest": lambda g: UNITS[1 - UNITS.index(winner(g))]},
        ),
        "w1_new": new_prototype("unit-1"),
        "w2_new": new_prototype("unit-2"),
    },
    steps=lambda g: {
        "gaps": differences(g),
        "c": UNITS.index(winner(g)) + 1,
        "H": [influence(g, unit, winner(g)) for unit in UNITS],
    },
    textbook=Given(w1=(0.5, 0.6, 0.8), w2=(0.4, 0.2, 0.5), x=(0.8, 0.7, 0.4), eta=0.5, influence=0.4),
)
