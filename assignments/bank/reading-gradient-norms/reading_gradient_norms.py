"""On a logarithmic axis, a gradient that vanishes or explodes is a straight line, whose slope gives λ."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Exercise, Numeric
from assignments.draws import between, number
from reference import gradient_flow


@dataclass(frozen=True)
class Given:
    T: int
    power: int  # the norm after T steps is 10 to this power


def draw(rng: np.random.Generator) -> Given | None:
    g = Given(T=2 * between(rng, 5, 30), power=int(number(rng, most=8, per=1)))
    return g if 0.04 <= abs(g.power) / g.T <= 0.3 else None


def weight(g: Given) -> float:
    return float(10 ** (g.power / g.T))


def plot(g: Given, figure: Any) -> None:
    axes = figure.subplots()
    axes.semilogy(gradient_flow.scalar_norms(weight(g), g.T), "o-", markevery=[0, g.T])
    powers = np.arange(min(g.power, 0) - 1, max(g.power, 0) + 2)
    axes.set(xticks=[0, g.T // 2, g.T], yticks=10.0**powers, xlabel="$T$", ylabel=r"$|\partial h_T / \partial h_0|$")
    axes.minorticks_off()
    axes.grid(alpha=0.5)


exercise = Exercise[Given](
    topic="rnn-gradients",
    name="recurrent_weight",
    draw=draw,
    figures={"norms": plot},
    answer=Numeric(decimals=3),
    solve=weight,
    mistakes={
        "gives-the-slope": lambda g: g.power / g.T,
        "uses-base-e": lambda g: np.exp(g.power / g.T),
        "flips-the-sign": lambda g: 1 / weight(g),
    },
)
