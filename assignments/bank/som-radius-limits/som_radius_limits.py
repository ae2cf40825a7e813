"""The update as sigma goes to zero and to infinity. It asks for displacements, so copying the prompt earns nothing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Exercise, Numeric, Part, Vector
from reference import som

NARROW, WIDE = 1e-6, 1e9


@dataclass(frozen=True)
class Given:
    w: Vector
    x: float
    eta: float


def draw(rng: np.random.Generator) -> Given:
    while True:
        x, *w = rng.permutation(20)[:5] + 1
        best, second = np.sort(abs(x - np.array(w)))[:2]
        if best < second:
            return Given(tuple(w), x, float(rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8])))


def step(g: Given, sigma: float) -> tuple[int, Any]:
    W = np.array(g.w)[:, None]
    bmu, moved = som.step([g.x], W, som.grid_positions(1, len(W)), g.eta, sigma)
    return bmu, (moved - W).ravel()


def shifts(g: Given, sigma: float) -> Any:
    return step(g, sigma)[1]


exercise = Exercise[Given](
    topic="som-training",
    draw=draw,
    parts={
        "shift_narrow": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: shifts(g, NARROW),
            mistakes={
                "winner-freezes-too": lambda g: np.zeros(len(g.w)),
                "swaps-the-limits": lambda g: shifts(g, WIDE),
                "forgets-rate": lambda g: shifts(g, NARROW) / g.eta,
                "gives-new-prototypes": lambda g: g.w + shifts(g, NARROW),
                "moves-away": lambda g: -shifts(g, NARROW),
            },
        ),
        "shift_wide": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: shifts(g, WIDE),
            mistakes={
                "copies-winners-shift": lambda g: np.full(len(g.w), shifts(g, NARROW).sum()),
                "swaps-the-limits": lambda g: shifts(g, NARROW),
                "forgets-rate": lambda g: shifts(g, WIDE) / g.eta,
                "gives-new-prototypes": lambda g: g.w + shifts(g, WIDE),
                "moves-away": lambda g: -shifts(g, WIDE),
            },
        ),
    },
    steps=lambda g: {"c": step(g, NARROW)[0] + 1, "gaps": np.subtract(g.x, g.w)},
    textbook=Given(w=(2, 5, 9, 14), x=8, eta=0.5),
)
