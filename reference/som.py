"""Self-organizing maps: training, and judging the result.

Unit i of M has a fixed position `R[i]` on the grid and a prototype `W[i]` among the data; `X` holds N examples of d
features. Units count from 0, and a tie goes to the lowest index.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference._shapes import Array, shaped

_Label = TypeVar("_Label", bound=Hashable)

# Influence as a function of grid distance over sigma. The Gaussian is equation 8.4.
KERNELS: dict[str, Callable[[Array], Array]] = {
    "gaussian": lambda u: np.exp(-(u**2) / 2),
    "exponential": lambda u: np.exp(-u),
    "cauchy": lambda u: 1 / (1 + u**2),
    "triangular": lambda u: np.maximum(0, 1 - u / 2),
}
METRICS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


def grid_positions(rows: int, cols: int) -> Array:
    """The (row, column) of every unit, row by row: shape (rows * cols, 2)."""
    if rows < 1 or cols < 1:
        raise ValueError(f"a grid needs at least one row and one column, not {rows} by {cols}")
    return np.array([(row, col) for row in range(rows) for col in range(cols)], dtype=np.float64)


def squared_distances(x: ArrayLike, W: ArrayLike) -> Array:
    """From one example to every prototype: shape (M,)."""
    W = shaped("W", W, "M", "d")
    return np.asarray(((shaped("x", x, W.shape[1]) - W) ** 2).sum(axis=1))


def best_matching_unit(x: ArrayLike, W: ArrayLike) -> int:
    """Equation 8.3."""
    return int(squared_distances(x, W).argmin())


def grid_distances(R: ArrayLike, unit: int, metric: str = "euclidean") -> Array:
    """From one unit to every unit, on the grid: shape (M,)."""
    if metric not in METRICS:
        raise ValueError(f"metric must be one of {', '.join(METRICS)}, not {metric!r}")
    R = shaped("R", R, "M", "q")
    return np.asarray(np.linalg.norm(R - R[unit], ord=METRICS[metric], axis=1))


def neighbourhood(
    R: ArrayLike, bmu: int, sigma: float, *, kernel: str = "gaussian", metric: str = "euclidean"
) -> Array:
    """The winner's influence H on every unit: shape (M,), and 1 at the winner itself."""
    if kernel not in KERNELS:
        raise ValueError(f"kernel must be one of {', '.join(KERNELS)}, not {kernel!r}")
    if not sigma > 0:
        raise ValueError(f"sigma must be positive, not {sigma}")
    return KERNELS[kernel](grid_distances(R, bmu, metric) / sigma)


def move(w: ArrayLike, x: ArrayLike, fraction: float) -> Array:
    """One prototype after covering `fraction` of its way to x."""
    w = shaped("w", w, "d")
    return w + fraction * (shaped("x", x, len(w)) - w)


def step(
    x: ArrayLike,
    W: ArrayLike,
    R: ArrayLike,
    eta: float,
    sigma: float,
    *,
    kernel: str = "gaussian",
    metric: str = "euclidean",
) -> tuple[int, Array]:
    """Equation 8.5: the winner, and the prototypes after each has moved by its own fraction eta * H."""
    W = shaped("W", W, "M", "d")
    x = shaped("x", x, W.shape[1])
    bmu = best_matching_unit(x, W)
    H = neighbourhood(shaped("R", R, len(W), "q"), bmu, sigma, kernel=kernel, metric=metric)
    return bmu, W + eta * H[:, None] * (x - W)


def schedule(first: float, last: float, T: int) -> Array:
    """T values that go from `first` to `last` by a constant factor. A single step gets `first`."""
    if not (first > 0 and last > 0):
        raise ValueError(f"an exponential schedule needs positive ends, not {first} and {last}")
    return np.asarray(first * (last / first) ** (np.arange(T) / max(T - 1, 1)))


def epoch(
    X: ArrayLike,
    W: ArrayLike,
    R: ArrayLike,
    eta: ArrayLike,
    sigma: ArrayLike,
    *,
    kernel: str = "gaussian",
    metric: str = "euclidean",
) -> Array:
    """The prototypes after one step per example, in order. `eta` and `sigma` are numbers, or one for each example."""
    W = shaped("W", W, "M", "d").copy()
    X = shaped("X", X, "N", W.shape[1])
    etas = shaped("eta", eta if np.ndim(eta) else np.full(len(X), eta), len(X))
    sigmas = shaped("sigma", sigma if np.ndim(sigma) else np.full(len(X), sigma), len(X))
    for t, x in enumerate(X):
        _, W = step(x, W, R, etas[t], sigmas[t], kernel=kernel, metric=metric)
    return W


def train(
    X: ArrayLike,
    W: ArrayLike,
    R: ArrayLike,
    epochs: int,
    eta: tuple[float, float],
    sigma: tuple[float, float],
    rng: np.random.Generator | None = None,
    *,
    kernel: str = "gaussian",
    metric: str = "euclidean",
) -> Array:
    """Several epochs, each shuffled if `rng` is given. `eta` and `sigma` decay from (first, last) at every step."""
    X = shaped("X", X, "N", "d")
    N, T = len(X), epochs * len(X)
    etas, sigmas = schedule(*eta, T).reshape(epochs, N), schedule(*sigma, T).reshape(epochs, N)
    W = shaped("W", W, "M", "d").copy()
    for e in range(epochs):
        W = epoch(X if rng is None else rng.permutation(X), W, R, etas[e], sigmas[e], kernel=kernel, metric=metric)
    return W


def standardise(X: ArrayLike, like: ArrayLike | None = None) -> Array:
    """Each feature less its mean, over its standard deviation (dividing by N). A constant feature is only centred.

    The statistics are those of `like`, if given: new examples must be scaled as the training data were.
    """
    like = shaped("X", X, "N", "d") if like is None else shaped("like", like, "N", "d")
    deviation = np.where(np.ptp(like, axis=0) > 0, like.std(axis=0), 1)
    return np.asarray((shaped("X", X, "N", like.shape[1]) - like.mean(axis=0)) / deviation)


def random_prototypes(X: ArrayLike, M: int, rng: np.random.Generator) -> Array:
    """M points drawn uniformly from the box that holds the data."""
    X = shaped("X", X, "N", "d")
    return rng.uniform(X.min(axis=0), X.max(axis=0), (M, X.shape[1]))


def sampled_prototypes(X: ArrayLike, M: int, rng: np.random.Generator) -> Array:
    """M of the examples, with repeats only if there are fewer than M."""
    X = shaped("X", X, "N", "d")
    return rng.choice(X, M, replace=len(X) < M)


def principal_prototypes(X: ArrayLike, R: ArrayLike) -> Array:
    """The grid laid flat on the principal components, one standard deviation to either side of the mean.

    The grid's longest side follows the first component.
    """
    X, R = shaped("X", X, "N", "d"), shaped("R", R, "M", "q")
    _, singular_values, directions = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    components = singular_values[:, None] / np.sqrt(len(X)) * directions
    half_side = np.ptp(R, axis=0) / 2
    centred = (R - R.min(axis=0) - half_side) / np.where(half_side > 0, half_side, 1)
    sides = np.argsort(-half_side, kind="stable")[: len(components)]
    return np.asarray(X.mean(axis=0) + centred[:, sides] @ components[: len(sides)])


def distances(X: ArrayLike, W: ArrayLike) -> Array:
    """From every example to every prototype, not squared: shape (N, M)."""
    W = shaped("W", W, "M", "d")
    X = shaped("X", X, "N", W.shape[1])
    return np.stack([np.linalg.norm(X - w, axis=1) for w in W], axis=1)


def adjacent(R: ArrayLike, neighbours: int = 8) -> NDArray[np.bool_]:
    """Which units touch on a square grid: shape (M, M). With 8 neighbours diagonals count; with 4 they do not."""
    if neighbours not in (4, 8):
        raise ValueError(f"neighbours must be 4 or 8, not {neighbours}")
    R = shaped("R", R, "M", "q")
    metric = "chebyshev" if neighbours == 8 else "manhattan"
    return np.isclose([grid_distances(R, unit, metric) for unit in range(len(R))], 1)


def quantization_error(X: ArrayLike, W: ArrayLike) -> float:
    """The mean distance, not squared, from an example to its winner's prototype."""
    return float(distances(X, W).min(axis=1).mean())


def topographic_error(X: ArrayLike, W: ArrayLike, R: ArrayLike, neighbours: int = 8) -> float:
    """The share of examples whose best and second-best units do not touch."""
    ranking = distances(X, W).argsort(axis=1, kind="stable")
    if ranking.shape[1] < 2:
        raise ValueError("the topographic error needs at least two units")
    touching = adjacent(shaped("R", R, ranking.shape[1], "q"), neighbours)
    return float(np.mean(~touching[ranking[:, 0], ranking[:, 1]]))


def u_matrix(W: ArrayLike, R: ArrayLike, neighbours: int = 8, *, average: bool = True) -> Array:
    """Each prototype's mean (or total) distance to its grid neighbours' prototypes: shape (M,), not rescaled."""
    between = distances(W, W)
    touching = adjacent(shaped("R", R, len(between), "q"), neighbours)
    total = (between * touching).sum(axis=1)
    return np.asarray(total / np.maximum(touching.sum(axis=1), 1) if average else total)


def hit_counts(X: ArrayLike, W: ArrayLike) -> NDArray[np.intp]:
    """How many examples each unit wins: shape (M,)."""
    D = distances(X, W)
    return np.bincount(D.argmin(axis=1), minlength=D.shape[1])


def project_labels(X: ArrayLike, labels: Sequence[_Label], W: ArrayLike) -> list[_Label | None]:
    """Each unit's commonest label (the first seen, in a tie), or None for a unit that wins no example."""
    D = distances(shaped("X", X, len(labels), "d"), W)
    votes: list[Counter[_Label]] = [Counter() for _ in range(D.shape[1])]
    for unit, label in zip(D.argmin(axis=1), labels, strict=True):
        votes[unit][label] += 1
    return [vote.most_common(1)[0][0] if vote else None for vote in votes]
