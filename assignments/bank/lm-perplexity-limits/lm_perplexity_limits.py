import math
from dataclasses import dataclass

from assignments import Choice, Exercise, Numeric, Part
from assignments.draws import between
from reference.language_model import perplexity


@dataclass(frozen=True)
class Given:
    V: int
    n: int
    digits: int


def one_miss(g: Given, p: float) -> float:
    return perplexity([p] + [1] * (g.n - 1))


exercise = Exercise[Given](
    topic="language-model",
    draw=lambda rng: Given(between(rng, 26, 120), between(rng, 5, 12), between(rng, 3, 9)),
    parts={
        "perplexity_perfect": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: perplexity([1] * g.n),
            mistakes={"stops-at-cross-entropy": lambda g: 0, "counts-the-tokens": lambda g: g.n},
            points=0.5,
        ),
        "perplexity_uniform": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: perplexity([1 / g.V] * g.n),
            mistakes={
                "stops-at-cross-entropy": lambda g: math.log(g.V),
                "counts-the-tokens": lambda g: g.n * g.V,
                "flips-the-exponent": lambda g: 1 / g.V,
            },
            points=0.5,
        ),
        "perplexity_one_miss": Part(
            answer=Numeric(significant=3),
            solve=lambda g: one_miss(g, 10.0**-g.digits),
            mistakes={
                "stops-at-cross-entropy": lambda g: math.log(one_miss(g, 10.0**-g.digits)),
                "averages-probabilities": lambda g: g.n / (g.n - 1 + 10.0**-g.digits),
            },
            points=0.5,
        ),
        "perplexity_impossible": Part(
            answer=Choice(("infinite", "vocabulary", "near-one", "zero")),
            solve=lambda g: "infinite" if math.isinf(one_miss(g, 0)) else "near-one",
            mistakes={
                "uniform-is-worst": lambda g: "vocabulary",
                "averages-probabilities": lambda g: "near-one",
                "flips-the-exponent": lambda g: "zero",
            },
            points=0.5,
        ),
    },
    textbook=Given(V=28, n=6, digits=4),
)
