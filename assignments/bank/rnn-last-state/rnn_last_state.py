from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from assignments import Array, Code, Exercise, draws
from assignments.recurrent import Network, batch_and_steps, specification, weights
from assignments.slips import (
    FORWARD_SLIPS,
    flawed_forward,
)
from reference import rnn

Function = Callable[..., Array]


def cases(g: Network, rng: Generator) -> list[tuple[Array, ...]]:
    def case(lengths: list[int], d_x: int, d_h: int, d_y: int) -> tuple[Array, ...]:
        X = draws.array(rng, len(lengths), max(lengths), d_x)
        return X, rng.permutation(lengths), *weights(rng, d_x, d_h, d_y)

    return [case([3, 2], 3, 2, 3), case([5, 1, 3], 2, 4, 3), case([4, 2], 5, 3, 2)]


def summarise(g: Network) -> Function:
    def run(X: Array, lengths: Array, *arrays: Array) -> Array:
        params, mask = rnn.Params(*arrays), np.arange(X.shape[1]) < lengths[:, None]
        O, _ = rnn.forward(params, X, g.h0(X, params.W_hh), mask, activation=g.activation)
        return rnn.predict(O[:, -1], g.output)

    return run


def flawed(g: Network, made: frozenset[str]) -> Function:
    def run(X: Array, lengths: Array, *arrays: Array) -> Array:
        read = lengths + ("one-step-late" in made) - ("one-step-early" in made)
        mask = None if "reads-into-padding" in made else np.arange(X.shape[1]) < read[:, None]
        result = flawed_forward(made, X, g.h0(X, arrays[1]), arrays, g.activation, g.output, mask)
        if "averages-the-states" in made:
            real = np.arange(X.shape[1]) < lengths[:, None]
            return rnn.predict((result.O * real[:, :, None]).sum(axis=1) / lengths[:, None], g.output)
        return result.Y_hat[:, -1]

    return run


def slipping(slip: str) -> Callable[[Network], Function]:
    return lambda g: flawed(g, frozenset([slip]))


MISTAKES = ("reads-into-padding", "one-step-late", "averages-the-states")

exercise = Exercise[Network](
    topic="rnn-structure",
    name="read_sequences",
    points=3,
    draw=lambda rng: Network(*specification(rng)),
    solve=summarise,
    answer=Code(cases, sizes=batch_and_steps),
    mistakes={
        **{slip: slipping(slip) for slip in MISTAKES},
        "starts-at-zero": lambda g: slipping("starts-at-zero")(g) if g.start else None,
    },
    slips=(*FORWARD_SLIPS, *MISTAKES, "one-step-early", "masks-the-input/x", "zeroes-padded-state"),
    flawed=flawed,
    shares={"one-step-late": 0.5, "other-specification": 0.5},
    textbook=Network(activation="tanh", output="softmax", start=0),
)
