from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from assignments import Array, Code, Exercise, draws
from assignments.recurrent import Network, specification, weights
from reference import rnn

Function = Callable[..., tuple[Array, Array]]


def cases(g: Network, rng: Generator) -> list[tuple[Array, ...]]:
    def case(lengths: list[int], d_x: int, d_h: int, d_y: int) -> tuple[Array, ...]:
        mask = (np.arange(max(lengths)) < rng.permutation(lengths)[:, None]).astype(int)
        return draws.array(rng, *mask.shape, d_x), mask, *weights(rng, d_x, d_h, d_y)

    return [case([3, 2], 3, 2, 3), case([5, 2, 4], 2, 4, 3), case([4, 1], 5, 3, 2)]


def forward(g: Network, slip: str = "") -> Function:
    def run(
        X: Array, mask: Array, W_xh: Array, W_hh: Array, b_h: Array, W_hy: Array, b_y: Array
    ) -> tuple[Array, Array]:
        W_hh = {"transposes-recurrent-matrix": W_hh.T, "never-passes-state": 0 * W_hh}.get(slip, W_hh)
        params = rnn.Params(W_xh, W_hh, 0 * b_h if slip == "forgets-bias" else b_h, W_hy, b_y)
        O, H = rnn.forward(params, X, g.h0(X, W_hh), None if slip == "ignores-mask" else mask, activation=g.activation)
        if slip == "zeroes-padded-state":
            H = H * mask[:, :, None]
            O = H @ W_hy.T + b_y
        return rnn.predict(O, g.output), H

    return run


def slipping(slip: str) -> Callable[[Network], Function]:
    return lambda g: forward(g, slip)


SLIPS = ("transposes-recurrent-matrix", "never-passes-state", "forgets-bias", "ignores-mask", "zeroes-padded-state")

exercise = Exercise[Network](
    topic="rnn-structure",
    points=3,
    draw=lambda rng: Network(*specification(rng)),
    solve=forward,
    answer=Code(cases, outputs=("Y_hat", "H")),
    mistakes={
        **{slip: slipping(slip) for slip in SLIPS},
        "starts-at-zero": lambda g: forward(replace(g, start=0)) if g.start else None,
        "always-tanh": lambda g: forward(replace(g, activation="tanh")) if g.activation != "tanh" else None,
        "skips-output-function": lambda g: forward(replace(g, output="identity")) if g.output != "identity" else None,
    },
    textbook=Network(activation="tanh", output="identity", start=0),
)
