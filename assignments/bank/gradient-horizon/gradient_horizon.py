import math
from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

from assignments import Exercise, Numeric, Part
from assignments.draws import between, pick
from reference.gradient_flow import steps_until


@dataclass(frozen=True)
class Given:
    small: float
    floor: float
    large: float
    ceiling: int


def crossing(lam: float, threshold: float) -> float:
    return math.log(threshold) / math.log(lam)


def draw(rng: Generator) -> Given:
    while True:
        small, floor = between(rng, 60, 92) / 100, pick(rng, (0.05, 0.02, 0.01, 0.005, 0.001))
        large, ceiling = between(rng, 110, 160) / 100, pick(rng, (20, 50, 100, 200, 1000))
        # Near a whole number, rounded logarithms could land on the wrong side of it.
        if all(0.2 < steps % 1 < 0.8 for steps in (crossing(small, floor), crossing(large, ceiling))):
            return Given(small, floor, large, ceiling)


def horizon(of: Callable[[Given], tuple[float, float]]) -> Part[Given]:
    return Part(
        answer=Numeric(whole=True),
        solve=lambda g: steps_until(*of(g)),
        mistakes={
            "rounds-down": lambda g: steps_until(*of(g)) - 1,
            "changes-linearly": lambda g: math.ceil(round((of(g)[1] - 1) / (of(g)[0] - 1), 9)),
            "mixes-logarithms": lambda g: math.ceil(crossing(*of(g)) / math.log(10)),
        },
    )


exercise = Exercise[Given](
    topic="rnn-gradients",
    draw=draw,
    parts={
        "steps_to_vanish": horizon(lambda g: (g.small, g.floor)),
        "steps_to_explode": horizon(lambda g: (g.large, g.ceiling)),
    },
    steps=lambda g: {"down": crossing(g.small, g.floor), "up": crossing(g.large, g.ceiling)},
    textbook=Given(small=0.9, floor=0.01, large=1.1, ceiling=100),
)
