from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Choice, Exercise, Matrix, Numeric, Part
from assignments.draws import between, number, pick
from reference.gradient_flow import spectral_radius


@dataclass(frozen=True)
class Given:
    W: Matrix


def draw(rng: Generator) -> Given:
    """Built from two eigenvalues in tenths, so that the quadratic comes out evenly."""
    a, b = pick(rng, (-1, 1)) * pick(rng, (0.7, 0.8, 0.9, 1.1, 1.2, 1.3)), number(rng, most=5)
    p, q = between(rng, -12, 12) / 10, pick(rng, (-1, -0.5, 0.5, 1))
    s = a + b - p
    return Given(((p, q), (round((p * s - a * b) / q, 2) + 0.0, round(s, 1) + 0.0)))


def fate(radius: float) -> str:
    return "vanishes" if radius < 1 else "explodes" if radius > 1 else "steady"


def eigenvalues(g: Given) -> list[float]:
    return sorted(np.linalg.eigvals(g.W).real.tolist())


exercise = Exercise[Given](
    topic="rnn-gradients",
    draw=draw,
    parts={
        "radius": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: spectral_radius(g.W),
            mistakes={
                "takes-largest-entry": lambda g: np.abs(g.W).max(),
                "takes-determinant": lambda g: abs(np.linalg.det(g.W)),
                "ignores-negative-eigenvalue": lambda g: max(eigenvalues(g)) if np.trace(g.W) < 0 else None,
            },
            points=1.5,
        ),
        "long_run": Part(
            answer=Choice(("vanishes", "steady", "explodes"), shuffle=False),
            solve=lambda g: fate(spectral_radius(g.W)),
            follow=lambda g, earlier: fate(earlier["radius"]),
            mistakes={
                "reverses-the-rule": lambda g: fate(1 / spectral_radius(g.W)),
                "expects-a-plateau": lambda g: "steady",
            },
            points=0.5,
        ),
    },
    steps=lambda g: {"trace": round(np.trace(g.W), 2), "det": round(np.linalg.det(g.W), 2), "roots": eigenvalues(g)},
    textbook=Given(W=((1.2, 1.0), (-0.3, -0.1))),
)
