from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Code, Exercise
from assignments._rnn.draws import between
from assignments._rnn.networks import Network, specification, supervised
from assignments._rnn.slips import flawed_gradients
from reference import bptt, rnn
from reference._shapes import Array

Function = Callable[..., tuple[float | Array, ...]]


@dataclass(frozen=True)
class Given(Network):
    K: int


def cases(g: Given, rng: Generator) -> list[tuple[Array, ...]]:
    return [supervised(g, rng, *sizes) for sizes in [(1, g.K + 2, 3, 2, 2), (2, 2 * g.K + 1, 2, 4, 3)]]


def truncated(g: Given) -> Function:
    def run(X: Array, Y: Array, *weights: Array) -> tuple[Array, ...]:
        params = rnn.Params(*weights)
        _, grads = bptt.gradients(
            params, X, Y, g.h0(X, params.W_hh), None, g.K, activation=g.activation, output=g.output
        )
        return grads.W_xh, grads.W_hh, grads.b_h

    return run


def cutting(g: Given, cuts: Callable[[int], range]) -> Function:
    def run(X: Array, Y: Array, *weights: Array) -> tuple[float | Array, ...]:
        params = rnn.Params(*weights)
        return flawed_gradients(params, X, Y, g.h0(X, params.W_hh), g.activation, g.output, cuts=cuts(X.shape[1]))[1:4]

    return run


def restarting(g: Given) -> Function:
    def run(X: Array, Y: Array, *weights: Array) -> tuple[Array, ...]:
        windows = [truncated(g)(X[:, t : t + g.K], Y[:, t : t + g.K], *weights) for t in range(0, X.shape[1], g.K)]
        return tuple(np.sum(shares, axis=0) for shares in zip(*windows, strict=True))

    return run


def whole_windows_only(g: Given) -> Function:
    def run(X: Array, Y: Array, *weights: Array) -> tuple[float | Array, ...]:
        T = X.shape[1] // g.K * g.K
        return truncated(g)(X[:, :T], Y[:, :T], *weights)

    return run


exercise = Exercise[Given](
    topic="rnn-gradients",
    points=3,
    draw=lambda rng: Given(*specification(rng), K=between(rng, 3, 5)),
    solve=truncated,
    answer=Code(cases, outputs=("dW_xh", "dW_hh", "db_h")),
    mistakes={
        "never-cuts": lambda g: cutting(g, lambda T: range(0)),
        "cuts-one-step-off": lambda g: cutting(g, lambda T: range(g.K - 1, T, g.K)),
        "counts-from-the-end": lambda g: cutting(g, lambda T: range(T, 0, -g.K)),
        "resets-the-state": restarting,
        "drops-last-window": whole_windows_only,
    },
    textbook=Given(activation="tanh", output="identity", start=0, K=3),
)
