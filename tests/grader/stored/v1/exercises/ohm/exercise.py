from dataclasses import dataclass

from assignments import Exercise, Numeric


@dataclass(frozen=True)
class Given:
    volts: int
    ohms: int


exercise = Exercise[Given](
    topic="circuits",
    draw=lambda rng: Given(volts=int(rng.integers(3, 25)), ohms=10 * int(rng.integers(2, 50))),
    solve=lambda g: 1000 * g.volts / g.ohms,
    answer=Numeric(decimals=1),
    mistakes={
        "answers-in-amperes": lambda g: g.volts / g.ohms,
        "inverts-the-ratio": lambda g: 1000 * g.ohms / g.volts,
    },
    textbook=Given(volts=9, ohms=120),
)
