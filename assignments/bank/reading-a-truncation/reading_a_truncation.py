"""In the unrolled network, the state crosses every cut and the gradient crosses none."""

from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from assignments import Exercise, Numeric, Part
from assignments.draws import between


@dataclass(frozen=True)
class Given:
    T: int
    K: int
    t: int


def draw(rng: Generator) -> Given | None:
    T, K = between(rng, 8, 12), between(rng, 3, 6)
    g = Given(T, K, between(rng, K + 1, T - 1))
    return g if 1 < steps_back(g) < K else None


def steps_back(g: Given) -> int:
    return (g.t - 1) % g.K + 1


def plot(g: Given, figure: Any) -> None:
    figure.set_size_inches(0.52 * g.T, 1.9)
    axes = figure.subplots(subplot_kw={"xlim": (0.5, g.T + 0.5), "ylim": (-1.3, 1.3)})
    axes.set_axis_off()
    centred = {"ha": "center", "va": "center"}
    arrow = {"arrowstyle": "->", "shrinkA": 11, "shrinkB": 11}
    for t in range(1, g.T + 1):
        axes.text(t, -1, f"$x_{{{t}}}$", **centred)
        axes.text(t, 0, f"$h_{{{t}}}$", **centred)
        axes.plot(t, 0, "o", markersize=21, color="lightblue")
        axes.annotate("", (t, 0), (t, -1), arrowprops=arrow)
        if t > 1:
            axes.annotate("", (t, 0), (t - 1, 0), arrowprops=arrow)
    axes.text(g.t, 1, "$L$", **centred)
    axes.annotate("", (g.t, 1), (g.t, 0), arrowprops=arrow)
    for cut in range(g.K, g.T, g.K):
        axes.axvline(cut + 0.5, color="tab:red", linestyle="--")


exercise = Exercise[Given](
    topic="rnn-gradients",
    draw=draw,
    figures={"network": plot},
    parts={
        "n_inputs": Part(
            answer=Numeric(whole=True),
            solve=lambda g: g.t,
            mistakes={"cuts-the-state": steps_back, "counts-later-inputs": lambda g: g.T},
        ),
        "n_states": Part(
            answer=Numeric(whole=True),
            solve=steps_back,
            mistakes={
                "crosses-the-cut": lambda g: g.t,
                "takes-a-whole-window": lambda g: g.K,
                "skips-its-own-state": lambda g: steps_back(g) - 1,
            },
        ),
    },
    few_variants="a figure has room for only 12 steps",
)
