from dataclasses import dataclass

from numpy.random import Generator

from assignments import Exercise, Numeric, Part, Vector
from assignments.draws import pick, vector
from assignments.recurrent import scalar_states


@dataclass(frozen=True)
class Given:
    w: int
    a: Vector
    b: Vector
    y_a: float
    y_b: float


def draw(rng: Generator) -> Given:
    w, a, b = pick(rng, (-2, 2)), vector(rng, 3, most=3, per=1), vector(rng, 3, most=3, per=1)
    error_a, error_b = vector(rng, 2, most=3, per=1)
    return Given(w, a, b, scalar_states(w, a)[-1] - error_a, scalar_states(w, b)[-1] - error_b)


def loss(g: Given, *examples: tuple[Vector, float], carried: bool = False) -> float:
    total, h = 0.0, 0.0
    for x, y in examples:
        h = scalar_states(g.w, x, h if carried else 0)[-1]
        total += (h - y) ** 2
    return total


def original(g: Given) -> float:
    return loss(g, (g.a, g.y_a), (g.b, g.y_b))


exercise = Exercise[Given](
    topic="rnn-structure",
    draw=draw,
    parts={
        "loss_as_given": Part(
            answer=Numeric(whole=True),
            solve=original,
            mistakes={
                "state-leaks-across-examples": lambda g: loss(g, (g.a, g.y_a), (g.b, g.y_b), carried=True),
                "just-adds-inputs": lambda g: (sum(g.a) - g.y_a) ** 2 + (sum(g.b) - g.y_b) ** 2,
            },
        ),
        "loss_examples_swapped": Part(
            answer=Numeric(whole=True),
            solve=lambda g: loss(g, (g.b, g.y_b), (g.a, g.y_a)),
            follow=lambda g, earlier: earlier["loss_as_given"],
            mistakes={
                "state-leaks-across-examples": lambda g: loss(g, (g.b, g.y_b), (g.a, g.y_a), carried=True),
                "leaves-targets-behind": lambda g: loss(g, (g.b, g.y_a), (g.a, g.y_b)),
            },
            points=0.5,
        ),
        "loss_steps_reversed": Part(
            answer=Numeric(whole=True),
            solve=lambda g: loss(g, (g.a[::-1], g.y_a), (g.b[::-1], g.y_b)),
            mistakes={
                "order-is-irrelevant": original,
                "reverses-one-sequence": lambda g: loss(g, (g.a[::-1], g.y_a), (g.b, g.y_b)),
            },
        ),
    },
    steps=lambda g: {
        "forwards": [scalar_states(g.w, x) for x in (g.a, g.b)],
        "backwards": [scalar_states(g.w, x[::-1]) for x in (g.a, g.b)],
    },
    textbook=Given(w=2, a=(1, -1, 2), b=(-1, 2, 3), y_a=3, y_b=5),
)
