from collections.abc import Callable, Container
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Array, Code, Exercise
from assignments.draws import between
from assignments.recurrent import Network, batch_and_steps, specification, supervised
from assignments.slips import (
    BACKWARD_SLIPS,
    FORWARD_SLIPS,
    flawed_backward,
    flawed_forward,
)
from reference import bptt, rnn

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


# The steps out of which nothing flows back, from T and K.
WRONG_CUTS: dict[str, Callable[[int, int], Container[int]]] = {
    "never-cuts": lambda T, K: (),
    "cuts-one-step-off": lambda T, K: range(K - 1, T, K),
    "cuts-one-step-off/late": lambda T, K: range(1, T, K),
    "counts-from-the-end": lambda T, K: range(T, 0, -K),
    "cuts-only-once/start": lambda T, K: (K,),
    "cuts-only-once/end": lambda T, K: (T - K,),
}
# The steps whose errors count.
WRONG_STEPS: dict[str, Callable[[int, int], slice]] = {
    "drops-last-window": lambda T, K: slice(T // K * K),
    "one-window-only/first": lambda T, K: slice(K),
    "one-window-only/last": lambda T, K: slice((T - 1) // K * K, T),
}


def flawed(g: Given, made: frozenset[str]) -> Function:
    def run(X: Array, Y: Array, *weights: Array) -> tuple[Array, ...]:
        T, h0 = X.shape[1], g.h0(X, weights[1])
        forward = flawed_forward(made, X, h0, weights, g.activation, g.output)
        cuts = next((wrong(T, g.K) for slip, wrong in WRONG_CUTS.items() if slip in made), range(0, T, g.K))
        if steps := next((wrong(T, g.K) for slip, wrong in WRONG_STEPS.items() if slip in made), None):
            counted, Y = Y, forward.Y_hat.copy()  # a step whose target is its prediction has no error
            Y[:, steps] = counted[:, steps]
        return tuple(flawed_backward(made, forward, X, Y, weights, g.activation, cuts)[:3])

    def restarting(X: Array, Y: Array, *weights: Array) -> tuple[Array, ...]:
        windows = [run(X[:, t : t + g.K], Y[:, t : t + g.K], *weights) for t in range(0, X.shape[1], g.K)]
        return tuple(np.sum(shares, axis=0) for shares in zip(*windows, strict=True))

    return restarting if "resets-the-state" in made else run


def slipping(slip: str) -> Callable[[Given], Function]:
    return lambda g: flawed(g, frozenset([slip]))


MISTAKES = ("never-cuts", "cuts-one-step-off", "counts-from-the-end", "resets-the-state", "drops-last-window")

exercise = Exercise[Given](
    topic="rnn-gradients",
    points=3,
    draw=lambda rng: Given(*specification(rng), K=between(rng, 3, 5)),
    solve=truncated,
    answer=Code(cases, outputs=("dW_xh", "dW_hh", "db_h"), sizes=batch_and_steps),
    mistakes={slip: slipping(slip) for slip in MISTAKES},
    slips=(*FORWARD_SLIPS, *BACKWARD_SLIPS, *WRONG_CUTS, *WRONG_STEPS, "resets-the-state"),
    flawed=flawed,
    shares={
        "ignores-future": 0.25,
        "cuts-one-step-off": 0.75,
        **dict.fromkeys(("counts-from-the-end", "resets-the-state", "drops-last-window", "other-specification"), 0.5),
    },
    textbook=Given(activation="tanh", output="identity", start=0, K=3),
)
