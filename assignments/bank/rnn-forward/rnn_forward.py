from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from assignments import Array, Code, Exercise, draws
from assignments.recurrent import Network, batch_and_steps, specification, weights
from assignments.slips import (
    FORWARD_SLIPS,
    MASK_SLIPS,
    flawed_forward,
)
from reference import rnn

Function = Callable[..., tuple[Array, Array]]


def cases(g: Network, rng: Generator) -> list[tuple[Array, ...]]:
    def case(lengths: list[int], d_x: int, d_h: int, d_y: int) -> tuple[Array, ...]:
        mask = (np.arange(max(lengths)) < rng.permutation(lengths)[:, None]).astype(int)
        return draws.array(rng, *mask.shape, d_x), mask, *weights(rng, d_x, d_h, d_y)

    return [case([3, 2], 3, 2, 3), case([5, 2, 4], 2, 4, 3), case([4, 1], 5, 3, 2)]


def forward(g: Network) -> Function:
    def run(X: Array, mask: Array, *arrays: Array) -> tuple[Array, Array]:
        params = rnn.Params(*arrays)
        O, H = rnn.forward(params, X, g.h0(X, params.W_hh), mask, activation=g.activation)
        return rnn.predict(O, g.output), H

    return run


def flawed(g: Network, made: frozenset[str]) -> Function:
    def run(X: Array, mask: Array, *arrays: Array) -> tuple[Array, Array]:
        result = flawed_forward(made, X, g.h0(X, arrays[1]), arrays, g.activation, g.output, mask)
        return result.Y_hat, result.H[:, -1:] + 0 * result.H if "repeats-last-step" in made else result.H

    return run


def slipping(slip: str) -> Callable[[Network], Function]:
    return lambda g: flawed(g, frozenset([slip]))


MISTAKES = ("transposes-recurrent-matrix", "never-passes-state", "forgets-bias", "ignores-mask", "zeroes-padded-state")

exercise = Exercise[Network](
    topic="rnn-structure",
    points=3,
    draw=lambda rng: Network(*specification(rng)),
    solve=forward,
    answer=Code(cases, outputs=("Y_hat", "H"), sizes=batch_and_steps),
    mistakes={
        **{slip: slipping(slip) for slip in MISTAKES},
        "starts-at-zero": lambda g: slipping("starts-at-zero")(g) if g.start else None,
        "always-tanh": lambda g: slipping("always-tanh")(g) if g.activation != "tanh" else None,
        "skips-output-function": lambda g: slipping("skips-output-function")(g) if g.output != "identity" else None,
    },
    slips=(*FORWARD_SLIPS, *MASK_SLIPS, "repeats-last-step"),
    flawed=flawed,
    shares={"other-specification": 0.5},
    textbook=Network(activation="tanh", output="identity", start=0),
)
