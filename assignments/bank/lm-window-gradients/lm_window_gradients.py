from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments import Array, Code, Exercise, draws
from assignments.recurrent import Cell, weights
from assignments.slips import (
    BACKWARD_SLIPS,
    FORWARD_SLIPS,
    LOSS_SLIPS,
    flawed_backward,
    flawed_forward,
    flawed_loss,
)
from reference import bptt, language_model, rnn

Function = Callable[..., list[Any]]


@dataclass(frozen=True)
class Given(Cell):
    smoothing: float


def cases(g: Given, rng: Generator) -> list[tuple[Any, ...]]:
    def case(B: int, K: int, V: int, d_h: int, unused: int = 0) -> tuple[Any, ...]:
        return rng.integers(V - unused, size=(B, K + 1)), draws.array(rng, B, d_h), *weights(rng, V, d_h, V)

    # A window need not hold every token, so V cannot be read from it.
    return [case(2, 3, 3, 2), case(3, 5, 4, 3), case(2, 4, 5, 3, unused=1)]


def window(g: Given) -> Function:
    def run(tokens: Array, h0: Array, *arrays: Array) -> list[Any]:
        params, (inputs, labels) = rnn.Params(*arrays), language_model.shift(tokens)
        V = len(params.b_y)
        X, Y = np.eye(V)[inputs], (1 - g.smoothing) * np.eye(V)[labels] + g.smoothing / V
        loss, grads = bptt.gradients(params, X, Y, h0, activation=g.activation, output="softmax")
        h_last = rnn.forward(params, X, h0, activation=g.activation)[1][:, -1]
        return [*(value / labels.size for value in (loss, *grads)), h_last]

    return run


# The targets, from the one-hot labels, ε and V.
WRONG_TARGETS: dict[str, Callable[[Array, float, int], Array]] = {
    "forgets-smoothing": lambda hot, eps, V: hot,
    "wrong-smoothing/undivided": lambda hot, eps, V: (1 - eps) * hot + eps,
    "wrong-smoothing/others": lambda hot, eps, V: np.where(hot, 1 - eps, eps / (V - 1)),
    "wrong-smoothing/assigned": lambda hot, eps, V: np.where(hot, 1 - eps, eps / V),
    "wrong-smoothing/unscaled": lambda hot, eps, V: hot + eps / V,
    "wrong-smoothing/nothing-added": lambda hot, eps, V: (1 - eps) * hot,
    "wrong-smoothing/swapped": lambda hot, eps, V: eps * hot + (1 - eps) / V,
}
# From B, K and V.
WRONG_DIVISORS: dict[str, Callable[[int, int, int], int]] = {
    "forgets-to-divide": lambda B, K, V: 1,
    "wrong-divisor/B": lambda B, K, V: B,
    "wrong-divisor/K": lambda B, K, V: K,
    "wrong-divisor/tokens": lambda B, K, V: B * (K + 1),
    "wrong-divisor/entries": lambda B, K, V: B * K * V,
}
WRONG_LAST_STATES = {"wrong-last-state/before": -2, "wrong-last-state/first": 0}


def flawed(g: Given, made: frozenset[str]) -> Function:
    def targets(hot: Array) -> Array:
        V = hot.shape[2]
        wrong = next((wrong for slip, wrong in WRONG_TARGETS.items() if slip in made), None)
        return wrong(hot, g.smoothing, V) if wrong else (1 - g.smoothing) * hot + g.smoothing / V

    def run(tokens: Any, h0: Array, *arrays: Array) -> list[Any]:
        hot = np.eye(len(arrays[4]))[tokens]
        X = hot[:, 1:] if "inputs-shifted" in made else hot[:, :-1]
        labels = hot[:, :-1] if "labels-not-shifted" in made else hot[:, 1:]
        X, Y = targets(X) if "smooths-the-inputs" in made else X, targets(labels)
        start = 0 * h0 if "resets-the-state" in made else h0
        forward = flawed_forward(made, X, start, arrays, g.activation, "softmax")
        E = flawed_loss(made, forward, labels if "smooths-only-one/gradients" in made else Y, "softmax")
        Y = labels if "smooths-only-one/loss" in made else Y
        # Of the streams that read one token at one step, only the last adds to its column of dW_xh.
        kept = X * (X[::-1].cumsum(axis=0)[::-1] == 1) if "loses-repeated-tokens" in made else X
        gradients = flawed_backward(made, forward, kept, Y, arrays, g.activation)
        n = next((wrong(*X.shape) for slip, wrong in WRONG_DIVISORS.items() if slip in made), X[..., 0].size)
        states = [start, *forward.H.swapaxes(0, 1)]
        h_last = states[next((index for slip, index in WRONG_LAST_STATES.items() if slip in made), -1)]
        h_last = forward.Z[:, -1] if "wrong-last-state/z" in made else h_last
        return [E / n, *(gradient / n for gradient in gradients), h_last]

    return run


def slipping(slip: str) -> Callable[[Given], Function | None]:
    return lambda g: None if slip == "forgets-smoothing" and not g.smoothing else flawed(g, frozenset([slip]))


MISTAKES = (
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
    answer=Code(
        cases,
        outputs=("E", "dW_xh", "dW_hh", "db_h", "dW_hy", "db_y", "h_last"),
        sizes=lambda tokens, *arrays: {"B": len(tokens), "K": tokens.shape[1] - 1, "V": len(arrays[-1])},
    ),
    mistakes={slip: slipping(slip) for slip in MISTAKES},
    slips=(
        *(slip for slip in FORWARD_SLIPS if slip != "starts-at-zero"),  # here it is resets-the-state
        *(*LOSS_SLIPS, *BACKWARD_SLIPS, *WRONG_TARGETS, *WRONG_DIVISORS, *WRONG_LAST_STATES, "wrong-last-state/z"),
        *("labels-not-shifted", "inputs-shifted", "resets-the-state", "loses-repeated-tokens"),
        *("smooths-the-inputs", "smooths-only-one/loss", "smooths-only-one/gradients"),
    ),
    flawed=flawed,
    shares={"ignores-future": 0.25, "labels-not-shifted": 0.5, "resets-the-state": 0.5, "forgets-smoothing": 0.75},
    textbook=Given(activation="tanh", smoothing=0),
)
