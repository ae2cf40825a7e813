from dataclasses import dataclass
from itertools import count

from assignments import Exercise, Numeric, Part
from assignments.draws import between
from reference.rnn import count_parameters


@dataclass(frozen=True)
class Given:
    d_x: int
    d_h: int
    d_y: int
    T: int


def feedforward(g: Given, T: int) -> int:
    """An Elman network on the joined window, less its recurrent matrix."""
    return count_parameters(T * g.d_x, g.d_h, g.d_y) - g.d_h**2


def break_even(g: Given) -> int:
    return next(T for T in count(1) if feedforward(g, T) > count_parameters(g.d_x, g.d_h, g.d_y))


exercise = Exercise[Given](
    topic="rnn-structure",
    draw=lambda rng: Given(between(rng, 3, 9), between(rng, 20, 60), between(rng, 2, 9), 10 * between(rng, 2, 9)),
    parts={
        "n_feedforward": Part(
            answer=Numeric(whole=True),
            solve=lambda g: feedforward(g, g.T),
            mistakes={
                "shares-window-weights": lambda g: feedforward(g, 1),
                "repeats-whole-network": lambda g: g.T * feedforward(g, 1),
                "forgets-biases": lambda g: feedforward(g, g.T) - g.d_h - g.d_y,
            },
        ),
        "break_even": Part(
            answer=Numeric(whole=True),
            solve=break_even,
            mistakes={"one-step-early": lambda g: break_even(g) - 1, "one-feature-a-step": lambda g: g.d_h + 2},
        ),
    },
    steps=lambda g: {"recurrent": count_parameters(g.d_x, g.d_h, g.d_y), "rest": g.d_h + g.d_y * (g.d_h + 1)},
    textbook=Given(d_x=10, d_h=32, d_y=5, T=100),
)
