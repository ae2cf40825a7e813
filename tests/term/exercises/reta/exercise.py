from dataclasses import dataclass

from assignments import Exercise, Numeric


@dataclass(frozen=True)
class Given:
    a: int
    b: int
    x: int


def plot(g, figure):
    figure.set_size_inches(0.4, 0.3)  # small, since a stored course keeps many copies of it
    axes = figure.subplots()
    axes.plot([0, 1], [g.b, g.a + g.b])
    axes.set_axis_off()


exercise = Exercise[Given](
    topic="regressão",
    draw=lambda rng: Given(a=int(rng.integers(2, 10)), b=int(rng.integers(1, 10)), x=int(rng.integers(3, 12))),
    figures={"reta": plot},
    solve=lambda g: g.a * g.x + g.b,
    answer=Numeric(decimals=1),
    points=2,
    mistakes={"sem-intercepto": lambda g: g.a * g.x, "troca": lambda g: g.b * g.x + g.a},
    shares={"sem-intercepto": 0.25},
)
