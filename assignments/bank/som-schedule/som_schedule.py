"""An exponential schedule read both ways: the value at a step, and the step at which a value is passed."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Exercise, Numeric, Part
from reference import som


@dataclass(frozen=True)
class Given:
    T: int
    t: int
    eta_0: float
    eta_f: float
    sigma_0: float
    sigma_f: float


def draw(rng: np.random.Generator) -> Given:
    while True:
        T = int(rng.choice([21, 26, 41, 51]))
        tenths, percent = rng.integers(4, 10), rng.choice([2, 5, 10])  # so that eta_f / eta_0 needs no rounding
        etas = tenths / 10, tenths * percent / 1000
        g = Given(T, int(rng.integers(4, T - 3)), *etas, int(rng.integers(3, 7)), rng.integers(2, 6) / 10)
        # Well clear of a whole number, so that logarithms to three places give the right step.
        if 0.2 < crossing(g) % 1 < 0.8:
            return g


def crossing(g: Given) -> float:
    return float((g.T - 1) * np.log(g.sigma_0) / np.log(g.sigma_0 / g.sigma_f))


def first_below_one(sigmas: Any) -> int:
    return int(np.argmax(sigmas < 1))


def sigma_step(g: Given) -> int:
    return first_below_one(som.schedule(g.sigma_0, g.sigma_f, g.T))


def eta(g: Given, t: int, T: int) -> float:
    return float(som.schedule(g.eta_0, g.eta_f, T)[t])


exercise = Exercise[Given](
    topic="som-training",
    draw=draw,
    parts={
        "eta_t": Part(
            answer=Numeric(significant=3),
            solve=lambda g: eta(g, g.t, g.T),
            mistakes={
                "divides-by-T": lambda g: eta(g, g.t, g.T + 1),
                "one-step-early": lambda g: eta(g, g.t - 1, g.T),
                "decays-linearly": lambda g: np.linspace(g.eta_0, g.eta_f, g.T)[g.t],
                "forgets-initial-value": lambda g: eta(g, g.t, g.T) / g.eta_0,
            },
        ),
        "first_narrow_step": Part(
            answer=Numeric(whole=True),
            solve=sigma_step,
            mistakes={
                "rounds-down": lambda g: sigma_step(g) - 1,
                "counts-from-one": lambda g: sigma_step(g) + 1,
                "decays-linearly": lambda g: first_below_one(np.linspace(g.sigma_0, g.sigma_f, g.T)),
            },
        ),
    },
    steps=lambda g: {"crossing": crossing(g)},
    textbook=Given(T=21, t=10, eta_0=0.5, eta_f=0.02, sigma_0=3, sigma_f=0.5),
)
