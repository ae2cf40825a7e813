from dataclasses import dataclass

from assignments import Exercise, Numeric
from assignments.draws import between
from reference.rnn import count_parameters


@dataclass(frozen=True)
class Given:
    d_x: int
    d_h: int
    d_y: int
    T: int


def count(g: Given) -> int:
    return count_parameters(g.d_x, g.d_h, g.d_y)


exercise = Exercise[Given](
    topic="rnn-structure",
    name="n_parameters",
    draw=lambda rng: Given(between(rng, 3, 20), between(rng, 21, 64), between(rng, 2, 12), 10 * between(rng, 2, 12)),
    solve=count,
    answer=Numeric(whole=True),
    mistakes={
        "forgets-biases": lambda g: count(g) - g.d_h - g.d_y,
        "forgets-output-bias": lambda g: count(g) - g.d_y,
        "two-hidden-biases": lambda g: count(g) + g.d_h,
        "forgets-recurrent-matrix": lambda g: count(g) - g.d_h**2,
        "forgets-output-layer": lambda g: count(g) - g.d_y * (g.d_h + 1),
        "counts-every-step": lambda g: g.T * count(g),
    },
    textbook=Given(d_x=10, d_h=32, d_y=5, T=100),
)
