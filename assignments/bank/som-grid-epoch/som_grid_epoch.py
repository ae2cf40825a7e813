"""Build the grid and run one epoch. Each student has their own kernel and their own distance on the grid."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from assignments import Code, Exercise, Part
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
    return [(2, int(rng.integers(3, 6))), (3, 3), (int(rng.integers(4, 8)), int(rng.integers(2, 4)))]


def maps(g: Given, rng: np.random.Generator) -> list[tuple[Any, ...]]:
    return [
        without_ties(g, rng, (2, 2), N=2, d=3),
        without_ties(g, rng, (3, 3), N=6, d=2),
        without_ties(replace(draw(rng), kernel=g.kernel, metric=g.metric), rng, (2, 4), N=5, d=3),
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


def with_influence(influence: Callable[[Any, Any, int, float], Any], stale: bool = False) -> Epoch:
    """An epoch whose H is `influence(W, R, bmu, sigma)`. A `stale` one takes all its winners from the first W."""

    def run(X: Any, start: Any, R: Any, eta: float, sigma: float) -> Any:
        W = start
        for x in X:
            bmu = som.best_matching_unit(x, start if stale else W)
            W = W + eta * influence(W, R, bmu, sigma)[:, None] * (x - W)
        return W

    return run


def H(g: Given, points: Any, bmu: int, sigma: float) -> Any:
    return som.neighbourhood(points, bmu, sigma, kernel=g.kernel, metric=g.metric)


def sigma_not_squared(g: Given) -> Epoch | None:
    if g.kernel not in ("gaussian", "cauchy"):
        return None
    return lambda X, W, R, eta, sigma: epoch(g)(X, W, R, eta, sigma**0.5)


exercise = Exercise[Given](
    topic="som-training",
    draw=draw,
    parts={
        "grid_positions": Part(
            answer=Code(grids),
            solve=lambda g: som.grid_positions,
            mistakes={
                "column-by-column": lambda g: lambda rows, cols: som.grid_positions(cols, rows)[:, ::-1],
                "swaps-row-and-column": lambda g: lambda rows, cols: som.grid_positions(rows, cols)[:, ::-1],
                "counts-from-one": lambda g: lambda rows, cols: som.grid_positions(rows, cols) + 1,
            },
        ),
        "som_epoch": Part(
            answer=Code(maps),
            solve=epoch,
            points=3,
            mistakes={
                "data-distance": lambda g: with_influence(lambda W, R, bmu, sigma: H(g, W, bmu, sigma)),
                "only-winner-moves": lambda g: with_influence(lambda W, R, bmu, sigma: np.eye(len(W))[bmu]),
                "stale-winners": lambda g: with_influence(lambda W, R, bmu, sigma: H(g, R, bmu, sigma), stale=True),
                "keeps-only-last-step": lambda g: lambda X, *rest: epoch(g)(X[-1:], *rest),
                "returns-inside-loop": lambda g: lambda X, *rest: epoch(g)(X[:1], *rest),
                "moves-away": lambda g: lambda X, W, R, eta, sigma: epoch(g)(X, W, R, -eta, sigma),
                "sigma-not-squared": sigma_not_squared,
                "other-kernel": lambda g: None if g.kernel == "gaussian" else epoch(replace(g, kernel="gaussian")),
                "other-metric": lambda g: None if g.metric == "euclidean" else epoch(replace(g, metric="euclidean")),
            },
        ),
    },
    steps=lambda g: {
        "beside": H(g, [(0, 0), (0, 1)], 0, g.sigma)[1],
        "diagonal": H(g, [(0, 0), (1, 1)], 0, g.sigma)[1],
    },
    textbook=Given(kernel="gaussian", metric="euclidean", eta=0.5, sigma=0.8),
)
