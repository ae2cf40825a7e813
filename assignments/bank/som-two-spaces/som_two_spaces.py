"""A unit's place on the grid against its prototype: which is fixed, and which is learnt."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Exercise, Numeric, Part
from reference import som


@dataclass(frozen=True)
class Given:
    rows: int
    cols: int
    d: int
    unit: int


def draw(rng: np.random.Generator) -> Given:
    rows, cols = map(int, rng.permutation(6)[:2] + 3)
    unit = cols * rng.integers(1, rows) + rng.integers(1, cols)
    return Given(rows, cols, int(rng.integers(3, 13)), int(unit))


def position(g: Given) -> Any:
    return som.grid_positions(g.rows, g.cols)[g.unit]


def units(g: Given) -> int:
    return len(som.grid_positions(g.rows, g.cols))


exercise = Exercise[Given](
    topic="som-training",
    draw=draw,
    parts={
        "position": Part(
            answer=Numeric(whole=True),
            solve=position,
            mistakes={
                "swaps-row-and-column": lambda g: position(g)[::-1],
                "column-by-column": lambda g: som.grid_positions(g.cols, g.rows)[g.unit, ::-1],
                "counts-from-one": lambda g: position(g) + 1,
            },
        ),
        "n_learnt": Part(
            answer=Numeric(whole=True),
            solve=lambda g: units(g) * g.d,
            mistakes={
                "learns-positions-too": lambda g: units(g) * (g.d + 2),
                "prototypes-on-the-grid": lambda g: units(g) * 2,
                "one-number-per-unit": units,
                "adds-biases": lambda g: units(g) * (g.d + 1),
            },
        ),
    },
    textbook=Given(rows=3, cols=3, d=4, unit=5),
)
