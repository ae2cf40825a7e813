"""Four maps of one square: a twist raises the topographic error, and a mirror image is as good as the original."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Array, Choice, Exercise, Matrix, Part, draws
from reference import som

SIDE = 6
R = som.grid_positions(SIDE, SIDE)
X = (som.grid_positions(17, 17) - 8) / 8.5  # evenly over the square from -1 to 1
MAPS = ("map-1", "map-2", "map-3", "map-4")


@dataclass(frozen=True)
class Given:
    shapes: tuple[str, ...]
    jitter: Matrix


def draw(rng: np.random.Generator) -> Given | None:
    shapes = tuple(rng.permutation(["ordered", "mirrored", "twisted", "shrunk"]))
    g = Given(shapes, draws.matrix(rng, len(R), 2, most=3, per=100))
    return g if highest(g, topographic) == the("twisted")(g) else None


def prototypes(g: Given, shape: str) -> Array:
    x, y = (R.T - (SIDE - 1) / 2) / (SIDE / 2)
    shapes = {"ordered": (x, y), "mirrored": (-x, y), "twisted": (x, y * np.tanh(5 * x)), "shrunk": (x / 2, y / 2)}
    W: Array = np.column_stack(shapes[shape]) + np.array(g.jitter)
    return W


def topographic(X: Array, W: Array) -> float:
    return som.topographic_error(X, W, R)


def highest(g: Given, error: Callable[[Array, Array], float]) -> str:
    return MAPS[np.argmax([error(X, prototypes(g, shape)) for shape in g.shapes])]


def the(shape: str) -> Callable[[Given], str]:
    return lambda g: MAPS[g.shapes.index(shape)]


def plot(g: Given, figure: Any) -> None:
    figure.set_size_inches(4.4, 4.6)
    panels = figure.subplots(2, 2, subplot_kw={"xlim": (-1, 1), "ylim": (-1, 1), "xticks": [], "yticks": []})
    for number, (axes, shape) in enumerate(zip(panels.flat, g.shapes, strict=True), 1):
        x, y = prototypes(g, shape).T.reshape(2, SIDE, SIDE)
        axes.set(title=number, facecolor="0.93", aspect="equal")
        axes.plot(x, y, "o-", x.T, y.T, color="tab:blue", markersize=3, linewidth=1)
        axes.plot(x[0, 0], y[0, 0], "*", color="black", markersize=11)


exercise = Exercise[Given](
    topic="som-evaluation",
    draw=draw,
    figures={"maps": plot},
    parts={
        "worst_topographic": Part(
            answer=Choice(MAPS, shuffle=False),
            solve=lambda g: highest(g, topographic),
            mistakes={"blames-the-star": the("mirrored"), "blames-the-coverage": the("shrunk")},
        ),
        "worst_quantization": Part(
            answer=Choice(MAPS, shuffle=False),
            solve=lambda g: highest(g, som.quantization_error),
            mistakes={"blames-the-star": the("mirrored"), "blames-the-lines": the("twisted")},
        ),
    },
)
