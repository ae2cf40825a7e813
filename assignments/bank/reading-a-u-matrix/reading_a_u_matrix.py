"""Basins are clusters and ridges are gaps, so a unit that is near on the grid may be far among the data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Array, Choice, Exercise, Numeric, Part
from assignments.draws import between, pick
from reference import som

ROWS, COLS = 10, 14
R = som.grid_positions(ROWS, COLS)


@dataclass(frozen=True)
class Given:
    split: int  # the columns on the left of the upright ridge
    left: int  # the rows above the ridge on the left; 0 if there is none
    right: int
    row: int  # of the marked units
    letters: tuple[str, ...]  # of the unit in A's basin, the one just across the ridge, and the one far across it


def draw(rng: np.random.Generator) -> Given:
    left, right = (pick(rng, (0, 0, 4, 5, 6)) for _ in range(2))
    return Given(between(rng, 6, 9), left, right, between(rng, 0, 2), tuple(rng.permutation(["B", "C", "D"])))


def clusters(g: Given) -> Any:
    on_right = R[:, 1] >= g.split
    return 2 * on_right + (R[:, 0] >= np.where(on_right, g.right, g.left))


def prototypes(g: Given) -> Array:
    """Each cluster lies along an axis of its own, and its units spread a little around it."""
    return np.hstack([3 * np.eye(4)[clusters(g)], 0.1 * R])


def marked_columns(g: Given) -> dict[str, int]:
    return dict(zip(("A", *g.letters), (g.split - 2, 0, g.split + 1, COLS - 1), strict=True))


def nearest(g: Given) -> str:
    W = prototypes(g).reshape(ROWS, COLS, -1)[g.row, list(marked_columns(g).values())]
    return g.letters[som.best_matching_unit(W[0], W[1:])]


def plot(g: Given, figure: Any) -> None:
    axes = figure.subplots(subplot_kw={"xticks": [], "yticks": [], "aspect": "equal"})
    U = som.u_matrix(prototypes(g), R).reshape(ROWS, COLS)
    squares = axes.pcolormesh(U, cmap="Greys", vmin=0, edgecolors="0.8", linewidth=0.3)
    axes.invert_yaxis()
    figure.colorbar(squares, label="$U$", shrink=0.8)
    for letter, column in marked_columns(g).items():
        axes.text(
            column + 0.5, g.row + 0.55, letter, ha="center", va="center", color="tab:blue", weight="bold", size=12
        )


exercise = Exercise[Given](
    topic="som-evaluation",
    draw=draw,
    figures={"u-matrix": plot},
    parts={
        "n_clusters": Part(
            answer=Numeric(whole=True),
            solve=lambda g: len(set(clusters(g))),
            mistakes={
                "counts-ridges": lambda g: len(set(clusters(g))) - 1,
                "counts-dark-as-a-cluster": lambda g: len(set(clusters(g))) + 1,
            },
        ),
        "most_like_a": Part(
            answer=Choice(("B", "C", "D"), shuffle=False),
            solve=nearest,
            mistakes={"trusts-the-grid": lambda g: g.letters[1], "trusts-the-shade": lambda g: g.letters[2]},
        ),
    },
)
