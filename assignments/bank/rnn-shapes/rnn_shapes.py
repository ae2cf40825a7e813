from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Exercise, Numeric, Part
from reference import rnn

SHAPE = Numeric(whole=True)


@dataclass(frozen=True)
class Given:
    B: int
    T: int
    d_x: int
    d_h: int
    d_y: int


def draw(rng: Generator) -> Given:
    return Given(*rng.choice(np.arange(2, 17), size=5, replace=False).tolist())


def network(g: Given) -> rnn.Params:
    return rnn.initialise(g.d_x, g.d_h, g.d_y, np.random.default_rng(0))


exercise = Exercise[Given](
    topic="rnn-structure",
    draw=draw,
    parts={
        "shape_W_xh": Part(
            answer=SHAPE,
            solve=lambda g: network(g).W_xh.shape,
            mistakes={"swaps-rows-and-columns": lambda g: (g.d_x, g.d_h), "sized-by-time": lambda g: (g.d_h, g.T)},
            points=0.5,
        ),
        "shape_W_hh": Part(
            answer=SHAPE,
            solve=lambda g: network(g).W_hh.shape,
            mistakes={"reads-the-input": lambda g: (g.d_h, g.d_x), "sized-by-time": lambda g: (g.T, g.T)},
            points=0.5,
        ),
        "shape_W_hy": Part(
            answer=SHAPE,
            solve=lambda g: network(g).W_hy.shape,
            mistakes={"swaps-rows-and-columns": lambda g: (g.d_h, g.d_y), "reads-the-input": lambda g: (g.d_y, g.d_x)},
            points=0.5,
        ),
        "shape_outputs": Part(
            answer=SHAPE,
            solve=lambda g: rnn.forward(network(g), np.zeros((g.B, g.T, g.d_x)))[0].shape,
            mistakes={"time-axis-first": lambda g: (g.T, g.B, g.d_y), "stacks-the-states": lambda g: (g.B, g.T, g.d_h)},
            points=0.5,
        ),
    },
    textbook=Given(B=8, T=100, d_x=10, d_h=32, d_y=5),
)
