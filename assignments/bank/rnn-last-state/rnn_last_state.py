from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from assignments import Array, Code, Exercise, draws
from assignments.recurrent import Network, specification, weights
from reference import rnn

Function = Callable[..., Array]


def cases(g: Network, rng: Generator) -> list[tuple[Array, ...]]:
    def case(lengths: list[int], d_x: int, d_h: int, d_y: int) -> tuple[Array, ...]:
        X = draws.array(rng, len(lengths), max(lengths), d_x)
        return X, rng.permutation(lengths), *weights(rng, d_x, d_h, d_y)

    return [case([3, 2], 3, 2, 3), case([5, 1, 3], 2, 4, 3), case([4, 2], 5, 3, 2)]


def summarise(g: Network, slip: str = "") -> Function:
    def run(X: Array, lengths: Array, *arrays: Array) -> Array:
        params = rnn.Params(*arrays)
        read = {"reads-into-padding": 0 * lengths + X.shape[1], "one-step-late": lengths + 1}.get(slip, lengths)
        mask = np.arange(X.shape[1]) < read[:, None]
        O, _ = rnn.forward(params, X, g.h0(X, params.W_hh), mask, activation=g.activation)
        o = (O * mask[:, :, None]).sum(axis=1) / lengths[:, None] if slip == "averages-the-states" else O[:, -1]
        return rnn.predict(o, g.output)

    return run


exercise = Exercise[Network](
    topic="rnn-structure",
    name="read_sequences",
    points=3,
    draw=lambda rng: Network(*specification(rng)),
    solve=summarise,
    answer=Code(cases),
    mistakes={
        "reads-into-padding": lambda g: summarise(g, "reads-into-padding"),
        "one-step-late": lambda g: summarise(g, "one-step-late"),
        "averages-the-states": lambda g: summarise(g, "averages-the-states"),
        "starts-at-zero": lambda g: summarise(replace(g, start=0)) if g.start else None,
    },
    textbook=Network(activation="tanh", output="softmax", start=0),
)
