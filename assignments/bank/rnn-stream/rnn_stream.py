from typing import Any

import numpy as np
from numpy.random import Generator

from assignments import Array, Code, Exercise, draws
from assignments.recurrent import Network, specification, weights
from reference import rnn


def cases(g: Network, rng: Generator) -> list[tuple[Array, ...]]:
    sizes = [(2, 3, 2, 3), (4, 2, 4, 3), (3, 5, 3, 2)]
    return [(draws.array(rng, T, d_x), *weights(rng, d_x, d_h, d_y)) for T, d_x, d_h, d_y in sizes]


def calls(Stream: Any, X: Array, W_xh: Array, W_hh: Array, b_h: Array, W_hy: Array, b_y: Array) -> tuple[Any, ...]:
    stream = Stream(W_xh, W_hh, b_h, W_hy, b_y)
    outputs = [np.array(stream.step(x)) for x in X]
    stream.reset()
    return outputs, [np.array(stream.step(x)) for x in X[::-1]]


def stream(g: Network, slip: str = "") -> type:
    class Stream:
        def __init__(self, *arrays: Array) -> None:
            self.params = rnn.Params(*arrays)
            self.h0 = self.h = np.full((1, len(self.params.b_h)), g.start)

        def step(self, x: Array) -> Array:
            O, H = rnn.forward(self.params, x[None, None], self.h, activation=g.activation)
            if slip != "drops-the-state":
                self.h = H[:, -1]
            return O.ravel()

        def reset(self) -> None:
            if slip != "reset-does-nothing":
                self.h = np.zeros_like(self.h0) if slip == "resets-to-zero" else self.h0

    return Stream


exercise = Exercise[Network](
    topic="rnn-structure",
    name="Stream",
    points=3,
    draw=lambda rng: Network(*specification(rng)),
    solve=stream,
    answer=Code(cases, calls=calls, outputs=("outputs", "outputs_after_reset")),
    mistakes={
        "drops-the-state": lambda g: stream(g, "drops-the-state"),
        "reset-does-nothing": lambda g: stream(g, "reset-does-nothing"),
        "resets-to-zero": lambda g: stream(g, "resets-to-zero"),
    },
)
