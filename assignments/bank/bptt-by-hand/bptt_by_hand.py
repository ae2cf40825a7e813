from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from assignments import Array, Exercise, Numeric, Part, Vector
from assignments.draws import number, pick, vector
from assignments.recurrent import scalar_gradients, scalar_states


@dataclass(frozen=True)
class Given:
    w: int
    h0: float
    x: Vector
    y: Vector


def draw(rng: Generator) -> Given:
    w, h0, x = pick(rng, (-2, 2)), number(rng, most=2, per=1), vector(rng, 3, most=3, per=1)
    return Given(w, h0, x, tuple(scalar_states(w, x, h0) - vector(rng, 3, most=2, per=1)))


@lru_cache(maxsize=16)
def states(g: Given) -> Array:
    return scalar_states(g.w, g.x, g.h0)


@lru_cache(maxsize=16)
def backward(g: Given, h: Vector) -> tuple[Array, float]:
    return scalar_gradients(g.w, g.x, np.subtract(h, g.y), g.h0)


def deltas(g: Given, h: Array) -> Array:
    return backward(g, tuple(h))[0]


def shares(g: Given, h: Array, delta: Array | None = None) -> Array:
    """What each step adds to dE/dw."""
    return np.asarray((deltas(g, h) if delta is None else delta) * np.array([g.h0, *h[:-1]]))


exercise = Exercise[Given](
    topic="rnn-gradients",
    draw=draw,
    parts={
        "hand_states": Part(
            answer=Numeric(whole=True),
            solve=states,
            mistakes={
                "starts-at-zero": lambda g: scalar_states(g.w, g.x),
                "weights-the-input": lambda g: scalar_states(g.w, [g.w * x for x in g.x], g.h0),
            },
        ),
        "hand_deltas": Part(
            answer=Numeric(whole=True),
            solve=lambda g: deltas(g, states(g)),
            follow=lambda g, earlier: deltas(g, earlier["hand_states"]),
            mistakes={
                "ignores-future": lambda g: states(g) - g.y,
                "forgets-recurrent-factor": lambda g: np.cumsum((states(g) - g.y)[::-1])[::-1],
                "flips-the-error": lambda g: -deltas(g, states(g)),
            },
        ),
        "hand_dw": Part(
            answer=Numeric(whole=True),
            solve=lambda g: backward(g, tuple(states(g)))[1],
            follow=lambda g, earlier: shares(
                g, earlier.get("hand_states", states(g)), earlier.get("hand_deltas")
            ).sum(),
            mistakes={
                "overwrites-gradient": lambda g: shares(g, states(g))[0],
                "pairs-wrong-state": lambda g: deltas(g, states(g)) @ states(g),
            },
        ),
    },
    steps=lambda g: {"errors": states(g) - g.y, "before": (g.h0, *states(g)[:-1])},
    textbook=Given(w=2, h0=1, x=(-1, 1, -2), y=(2, 1, 3)),
)
