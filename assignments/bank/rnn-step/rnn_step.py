from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from assignments import Array, Exercise, Matrix, Numeric, Part, Vector
from assignments.draws import matrix, number, vector
from reference import rnn


@dataclass(frozen=True)
class Given:
    W_xh: Matrix
    W_hh: Matrix
    b_h: Vector
    W_hy: Matrix
    b_y: float
    x: Vector
    h: Vector


def draw(rng: Generator) -> Given:
    weights = matrix(rng, 2, 3, most=5), matrix(rng, 2, 2), vector(rng, 2, most=5), matrix(rng, 1, 2, most=3, per=1)
    return Given(*weights, b_y=number(rng), x=vector(rng, 3, most=2, per=1), h=vector(rng, 2))


def run(g: Given, activation: str) -> tuple[Array, Array]:
    params = rnn.Params(*map(np.array, (g.W_xh, g.W_hh, g.b_h, g.W_hy, [g.b_y])))
    O, H = rnn.forward(params, [[g.x]], [g.h], activation=activation)
    return O[0, 0, 0], H[0, 0]


def z(g: Given) -> Array:
    return run(g, "identity")[1]


def read_out(g: Given, h: ArrayLike) -> float:
    return float(np.dot(g.W_hy[0], h) + g.b_y)


exercise = Exercise[Given](
    topic="rnn-structure",
    draw=draw,
    parts={
        "z_1": Part(
            answer=Numeric(decimals=2),
            solve=z,
            mistakes={
                "transposes-recurrent-matrix": lambda g: z(replace(g, W_hh=tuple(zip(*g.W_hh, strict=True)))),
                "forgets-bias": lambda g: z(g) - g.b_h,
                "forgets-previous-state": lambda g: z(replace(g, h=(0, 0))),
            },
        ),
        "h_1": Part(
            answer=Numeric(decimals=3),
            solve=lambda g: run(g, "tanh")[1],
            follow=lambda g, earlier: np.tanh(earlier["z_1"]),
            mistakes={"uses-sigmoid": lambda g: run(g, "sigmoid")[1], "uses-arctan": lambda g: run(g, "arctan")[1]},
            points=0.5,
        ),
        "o_1": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: run(g, "tanh")[0],
            follow=lambda g, earlier: read_out(g, earlier["h_1"]),
            mistakes={
                "reads-old-state": lambda g: read_out(g, g.h),
                "reads-before-activation": lambda g: read_out(g, z(g)),
                "forgets-bias": lambda g: run(g, "tanh")[0] - g.b_y,
            },
            points=0.5,
        ),
    },
    steps=lambda g: {"from_input": np.dot(g.W_xh, g.x), "from_state": np.dot(g.W_hh, g.h)},
    textbook=Given(
        W_xh=((0.5, -0.1, 0.2), (0.3, 0.4, -0.2)),
        W_hh=((0.1, 0.8), (-0.5, 0.3)),
        b_h=(0.1, -0.2),
        W_hy=((2, -1),),
        b_y=0.5,
        x=(1, 2, -1),
        h=(0.4, 0.5),
    ),
)
