from dataclasses import dataclass

import numpy as np

from assignments import Array, Exercise, Matrix, Numeric, Part, Vector
from assignments.draws import matrix, vector
from reference.gradient_flow import jacobian


@dataclass(frozen=True)
class Given:
    W: Matrix
    h: Vector
    gradient: Vector


def J(g: Given) -> Array:
    return jacobian(g.W, np.arctanh(g.h))


exercise = Exercise[Given](
    topic="rnn-gradients",
    draw=lambda rng: Given(matrix(rng, 2, 2, most=15), vector(rng, 2), vector(rng, 2, most=3, per=1)),
    parts={
        "jacobian": Part(
            answer=Numeric(decimals=3),
            solve=J,
            mistakes={
                "forgets-slope": lambda g: g.W,
                "scales-the-columns": lambda g: np.array(g.W) * (1 - np.square(g.h)),
                "squashes-twice": lambda g: jacobian(g.W, g.h),
                "transposes-jacobian": lambda g: J(g).T,
            },
        ),
        "gradient_before": Part(
            answer=Numeric(decimals=3),
            solve=lambda g: J(g).T @ g.gradient,
            follow=lambda g, earlier: earlier["jacobian"].T @ g.gradient,
            mistakes={
                "transposes-backward": lambda g: J(g) @ g.gradient,
                "uses-diagonal-only": lambda g: np.diag(J(g)) * g.gradient,
            },
        ),
    },
    steps=lambda g: {"slope": 1 - np.square(g.h)},
    textbook=Given(W=((0.5, -1.0), (0.3, 0.8)), h=(0.6, -0.2), gradient=(1, 2)),
)
