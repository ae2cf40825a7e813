from collections.abc import Callable
from dataclasses import dataclass

from assignments import Exercise, Numeric, Part
from assignments.draws import between
from reference.gradient_flow import scalar_norms


@dataclass(frozen=True)
class Given:
    small: float
    large: float
    T: int


def power(lam: Callable[[Given], float]) -> Part[Given]:
    return Part(
        answer=Numeric(significant=3),
        solve=lambda g: scalar_norms(lam(g), g.T)[-1],
        mistakes={
            "one-factor-short": lambda g: lam(g) ** (g.T - 1),
            "one-factor-extra": lambda g: lam(g) ** (g.T + 1),
            "adds-the-factors": lambda g: lam(g) * g.T,
            "one-step-only": lam,
        },
    )


exercise = Exercise[Given](
    topic="rnn-gradients",
    # 0.75^30 is still above 1e-4, under which Canvas takes a numeric answer for zero.
    draw=lambda rng: Given(between(rng, 75, 93) / 100, between(rng, 110, 135) / 100, between(rng, 15, 30)),
    parts={"vanished": power(lambda g: g.small), "exploded": power(lambda g: g.large)},
    textbook=Given(small=0.9, large=1.1, T=100),
)
