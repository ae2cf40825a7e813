"""An epoch of a self-organizing map as students get it wrong. With no slip made, it agrees with `reference.som`."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np

from reference._shapes import Array
from reference.som import KERNELS, METRICS

Made = frozenset[str]
Way = TypeVar("Way")
Scores = Callable[[Array, Array], Array]
Influence = Callable[[Callable[[Array], Array], Array, float], Array]
Direction = Callable[[Array, Array, int], Array]

# The scores of which the winner has the least, from the example and the prototypes.
_WRONG_WINNERS: dict[str, Scores] = {
    "picks-farthest": lambda x, W: -((x - W) ** 2).sum(axis=1),
    "winner-by-other-distance/absolute": lambda x, W: abs(x - W).sum(axis=1),
    "winner-by-other-distance/largest": lambda x, W: abs(x - W).max(axis=1),
    "winner-by-other-distance/signed": lambda x, W: (x - W).sum(axis=1),
    "winner-by-other-distance/signed-back": lambda x, W: (W - x).sum(axis=1),
    "winner-by-other-distance/squared-sum": lambda x, W: (x - W).sum(axis=1) ** 2,
    "winner-by-other-distance/product": lambda x, W: -W @ x,
    "winner-wrong-axis/none": lambda x, W: np.zeros(1),
    "winner-wrong-axis/units": lambda x, W: ((x - W) ** 2).sum(axis=0),
}
# The influence, from the kernel as a function of distance over sigma, the distances and sigma.
_WRONG_INFLUENCES: dict[str, Influence] = {
    "sigma-not-squared": lambda kernel, D, sigma: kernel(D / sigma**0.5),
    "grid-distance-squared": lambda kernel, D, sigma: kernel(D**2 / sigma),
    "distance-not-squared": lambda kernel, D, sigma: kernel(D**0.5 / sigma),
    "miswrites-kernel/sigma-squared": lambda kernel, D, sigma: kernel(D / sigma**2),
    "miswrites-kernel/times-sigma": lambda kernel, D, sigma: kernel(D * sigma),
    "miswrites-kernel/no-two": lambda kernel, D, sigma: kernel(2 * D / sigma),
    "miswrites-kernel/no-two-squared": lambda kernel, D, sigma: kernel(2**0.5 * D / sigma),
    "miswrites-kernel/extra-two": lambda kernel, D, sigma: kernel(D / sigma / 2),
    "miswrites-kernel/extra-two-squared": lambda kernel, D, sigma: kernel(D / sigma / 2**0.5),
    "miswrites-kernel/no-minus": lambda kernel, D, sigma: 1 / kernel(D / sigma),
    "negative-influence": lambda kernel, D, sigma: 1 - D / (2 * sigma),
    "normalises-influence": lambda kernel, D, sigma: kernel(D / sigma) / kernel(D / sigma).sum(),
    "cuts-off-neighbourhood/sigma": lambda kernel, D, sigma: kernel(D / sigma) * (sigma >= D),
    "cuts-off-neighbourhood/adjacent": lambda kernel, D, sigma: kernel(D / sigma) * (D <= 1),
    "only-winner-moves": lambda kernel, D, sigma: 1.0 * (D == 0),
    "ignores-neighbourhood": lambda kernel, D, sigma: np.ones_like(D),
}
# What each unit moves along, from the example, the prototypes and the winner.
_WRONG_DIRECTIONS: dict[str, Direction] = {
    "moves-away": lambda x, W, bmu: W - x,
    "copies-winners-shift": lambda x, W, bmu: x - W[bmu],
    "miswrites-update/towards-winner": lambda x, W, bmu: W[bmu] - W,
    "miswrites-update/adds-example": lambda x, W, bmu: x,
}
_WRONG_ORDERS = {
    "keeps-only-last-step": slice(-1, None),
    "returns-inside-loop": slice(1),
    "examples-in-other-order/reversed": slice(None, None, -1),
    "examples-in-other-order/no-first": slice(1, None),
    "examples-in-other-order/no-last": slice(-1),
}
SOM_SLIPS = (
    *(*_WRONG_WINNERS, *_WRONG_INFLUENCES, *_WRONG_DIRECTIONS, *_WRONG_ORDERS),
    *("data-distance", "distance-between-indices", "miswrites-grid-distance/signed", "miswrites-grid-distance/late"),
    *("stale-winners", "updates-in-one-batch", "forgets-rate", "miswrites-update/replaces"),
    *("decays-the-settings/eta", "decays-the-settings/both"),
)


def flawed_epoch(
    made: Made, X: Array, start: Array, R: Array, eta: float, sigma: float, kernel: str, metric: str
) -> Array:
    scores: Scores = _chosen(made, _WRONG_WINNERS, lambda x, W: ((x - W) ** 2).sum(axis=1))
    influence: Influence = _chosen(made, _WRONG_INFLUENCES, lambda kernel, D, sigma: kernel(D / sigma))
    direction: Direction = _chosen(made, _WRONG_DIRECTIONS, lambda x, W, bmu: x - W)
    W = start
    for n, x in enumerate(X[_chosen(made, _WRONG_ORDERS, slice(None))]):
        seen = start if "updates-in-one-batch" in made else W
        bmu = int(scores(x, start if "stale-winners" in made else seen).argmin())
        left = 1 - n / len(X)
        rate = 1 if "forgets-rate" in made else eta
        if made & {"decays-the-settings/eta", "decays-the-settings/both"}:
            rate *= left
        D = _distances(made, W if "data-distance" in made else R, bmu, metric)
        H = influence(KERNELS[kernel], D, sigma * left if "decays-the-settings/both" in made else sigma)
        step = rate * H[:, None] * direction(x, seen, bmu)
        W = step if "miswrites-update/replaces" in made else W + step
    return W


def _distances(made: Made, places: Array, bmu: int, metric: str) -> Array:
    if "distance-between-indices" in made:
        return np.abs(np.arange(len(places), dtype=float) - bmu)
    offsets = places - places[bmu]
    if made & {"miswrites-grid-distance/signed", "miswrites-grid-distance/late"}:
        D = offsets.max(axis=1) if metric == "chebyshev" else offsets.sum(axis=1)
        return np.asarray(abs(D) if "miswrites-grid-distance/late" in made else D)
    return np.asarray(np.linalg.norm(offsets, ord=METRICS[metric], axis=1))


def _chosen(made: Made, wrong: Mapping[str, Way], right: Way) -> Way:
    return next((way for slip, way in wrong.items() if slip in made), right)
