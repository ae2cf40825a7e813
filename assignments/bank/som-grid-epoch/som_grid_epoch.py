"""Build the grid and run one epoch. Each student has their own kernel and their own distance on the grid."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from assignments import Code, Exercise, Part
from assignments.slips import SOM_SLIPS, flawed_epoch
from reference import som

Epoch = Callable[..., Any]
# Never 1, where sigma equals its square, and wide enough for every kernel to reach a diagonal unit.
SIGMAS = (0.8, 0.9, 1.2, 1.3, 1.5)


@dataclass(frozen=True)
class Given:
    kernel: str
    metric: str
    eta: float
    sigma: float


def draw(rng: np.random.Generator) -> Given:
    kernel, metric = str(rng.choice(list(som.KERNELS))), str(rng.choice(list(som.METRICS)))
    return Given(kernel, metric, rng.integers(4, 11) / 20, float(rng.choice(SIGMAS)))


def grids(g: Given, rng: np.random.Generator) -> list[tuple[int, int]]:
    return [(2, int(rng.integers(4, 6))), (3, 3), (int(rng.integers(4, 8)), int(rng.integers(2, 4)))]


def maps(g: Given, rng: np.random.Generator) -> list[tuple[Any, ...]]:
    # Unlike the prompt's in both, so that a function that ignores either argument fails.
    other = replace(g, eta=g.eta + 0.15, sigma=float(rng.choice([sigma for sigma in SIGMAS if sigma != g.sigma])))
    return [
        without_ties(g, rng, (2, 2), N=2, d=3),
        without_ties(g, rng, (3, 3), N=6, d=2),
        without_ties(other, rng, (2, 4), N=5, d=3),
    ]


def without_ties(g: Given, rng: np.random.Generator, grid: tuple[int, int], N: int, d: int) -> tuple[Any, ...]:
    """A case in which every step has a clear winner, so that rounding cannot send a right function astray."""
    R = som.grid_positions(*grid)
    while True:
        X, start = rng.integers(0, 11, (N, d)) / 10, rng.integers(0, 11, (len(R), d)) / 10
        W = start
        for x in X:
            best, second = np.sort(som.squared_distances(x, W))[:2]
            if second - best < 0.002:
                break
            _, W = som.step(x, W, R, g.eta, g.sigma, kernel=g.kernel, metric=g.metric)
        else:
            return X, start, R, g.eta, g.sigma


def epoch(g: Given) -> Epoch:
    return partial(som.epoch, kernel=g.kernel, metric=g.metric)


def flawed(g: Given, made: frozenset[str]) -> Epoch:
    def run(X: Any, W: Any, R: Any, eta: float, sigma: float) -> Any:
        eta = g.eta if made & {"fixed-settings/both", "fixed-settings/eta"} else eta
        sigma = g.sigma if made & {"fixed-settings/both", "fixed-settings/sigma"} else sigma
        kernel = "gaussian" if "other-kernel" in made else g.kernel
        return flawed_epoch(made, X, W, R, eta, sigma, kernel, "euclidean" if "other-metric" in made else g.metric)

    return run


def slipping(slip: str, applies: Callable[[Given], bool] = lambda g: True) -> Callable[[Given], Epoch | None]:
    return lambda g: flawed(g, frozenset([slip])) if applies(g) else None


def flawed_grid(g: Given, made: frozenset[str]) -> Callable[[int, int], Any]:
    def run(rows: int, cols: int) -> Any:
        R = som.grid_positions(cols, rows)[:, ::-1] if "column-by-column" in made else som.grid_positions(rows, cols)
        return (R[:, ::-1] if "swaps-row-and-column" in made else R) + ("counts-from-one" in made)

    return run


def H(g: Given, points: Any, bmu: int, sigma: float) -> Any:
    return som.neighbourhood(points, bmu, sigma, kernel=g.kernel, metric=g.metric)


GRID_SLIPS = ("column-by-column", "swaps-row-and-column", "counts-from-one")
MISTAKES = (
    "data-distance",
    "only-winner-moves",
    "stale-winners",
    "keeps-only-last-step",
    "returns-inside-loop",
    "moves-away",
)

exercise = Exercise[Given](
    topic="som-training",
    draw=draw,
    parts={
        "grid_positions": Part(
            answer=Code(grids),
            solve=lambda g: som.grid_positions,
            mistakes={slip: partial(flawed_grid, made=frozenset([slip])) for slip in GRID_SLIPS},
            slips=GRID_SLIPS,
            flawed=flawed_grid,
            shares=dict.fromkeys(GRID_SLIPS, 0.5),
        ),
        "som_epoch": Part(
            answer=Code(maps),
            solve=epoch,
            points=3,
            mistakes={
                **{slip: slipping(slip) for slip in MISTAKES},
                "sigma-not-squared": slipping("sigma-not-squared", lambda g: g.kernel in ("gaussian", "cauchy")),
                "other-kernel": slipping("other-kernel", lambda g: g.kernel != "gaussian"),
                "other-metric": slipping("other-metric", lambda g: g.metric != "euclidean"),
            },
            slips=(
                *(*SOM_SLIPS, "other-kernel", "other-metric"),
                *("fixed-settings/both", "fixed-settings/eta", "fixed-settings/sigma"),
            ),
            flawed=flawed,
            shares={"data-distance": 0.25},  # telling the two spaces apart is what the exercise is about
        ),
    },
    steps=lambda g: {
        "beside": H(g, [(0, 0), (0, 1)], 0, g.sigma)[1],
        "diagonal": H(g, [(0, 0), (1, 1)], 0, g.sigma)[1],
    },
    textbook=Given(kernel="gaussian", metric="euclidean", eta=0.5, sigma=0.8),
)
