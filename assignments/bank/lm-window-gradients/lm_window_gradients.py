from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments import Array, Code, Exercise, draws
from assignments.recurrent import BACKWARD_SLIPS, Cell, flawed_gradients, weights
from reference import bptt, language_model, rnn

Function = Callable[..., list[Any]]


@dataclass(frozen=True)
class Given(Cell):
    smoothing: float


def cases(g: Given, rng: Generator) -> list[tuple[Any, ...]]:
    def case(B: int, K: int, V: int, d_h: int) -> tuple[Any, ...]:
        return rng.integers(V, size=(B, K + 1)), draws.array(rng, B, d_h), *weights(rng, V, d_h, V)

    return [case(2, 3, 3, 2), case(3, 5, 4, 3)]


def window(g: Given, slip: str = "") -> Function:
    def run(tokens: Array, h0: Array, *arrays: Array) -> list[Any]:
        params, (inputs, labels) = rnn.Params(*arrays), language_model.shift(tokens)
        V, smoothing = len(params.b_y), 0 if slip == "forgets-smoothing" else g.smoothing
        X = np.eye(V)[inputs]
        Y = (1 - smoothing) * (X if slip == "labels-not-shifted" else np.eye(V)[labels]) + smoothing / V
        h0 = 0 * h0 if slip == "resets-the-state" else h0
        if slip in BACKWARD_SLIPS:
            summed = flawed_gradients(params, X, Y, h0, g.activation, "softmax", slip)
        else:
            loss, grads = bptt.gradients(params, X, Y, h0, activation=g.activation, output="softmax")
            summed = (loss, *grads)
        n = 1 if slip == "forgets-to-divide" else labels.size
        return [*(value / n for value in summed), rnn.forward(params, X, h0, activation=g.activation)[1][:, -1]]

    return run


def slipping(slip: str) -> Callable[[Given], Function | None]:
    return lambda g: None if slip == "forgets-smoothing" and not g.smoothing else window(g, slip)


SLIPS = (
    "labels-not-shifted",
    "resets-the-state",
    "forgets-smoothing",
    "forgets-to-divide",
    "ignores-future",
    "transposes-backward",
)

exercise = Exercise[Given](
    topic="language-model",
    name="window_gradients",
    points=5,
    # No sigmoid: it would learn too slowly in the lesson that trains with this function.
    draw=lambda rng: Given(draws.pick(rng, ("tanh", "softsign", "arctan")), draws.between(rng, 2, 16) / 200),
    solve=window,
    answer=Code(cases, outputs=("E", "dW_xh", "dW_hh", "db_h", "dW_hy", "db_y", "h_last")),
    mistakes={slip: slipping(slip) for slip in SLIPS},
    textbook=Given(activation="tanh", smoothing=0),
)
