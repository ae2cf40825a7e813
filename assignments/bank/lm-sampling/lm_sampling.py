from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from assignments import Array, Code, Exercise
from assignments.draws import between
from reference.language_model import next_probabilities

Function = Callable[[Array], Array]


@dataclass(frozen=True)
class Given:
    temperature: float
    k: int


def cases(g: Given, rng: Generator) -> list[tuple[Array, ...]]:
    return [(rng.choice(np.arange(-15, 16), V, replace=False) / 10,) for V in (g.k + 2, 12, g.k + 1, 15)]


# The tokens that are kept, from all of them in order of rising score, and k.
WRONG_TOKENS: dict[str, Callable[[Any, int], Any]] = {
    "keeps-every-token": lambda order, k: order,
    "keeps-the-lowest": lambda order, k: order[:k],
    "keeps-one-too-many": lambda order, k: order[-k - 1 :],
    "keeps-one-too-few": lambda order, k: order[1 - k :],
    "drops-the-highest/k": lambda order, k: order[:-k],
    "drops-the-highest/one": lambda order, k: order[-k - 1 : -1],
    "keeps-wrong-tokens/first": lambda order, k: np.arange(k),
    "keeps-wrong-tokens/last": lambda order, k: np.arange(len(order))[-k:],
    "keeps-wrong-tokens/ranks": lambda order, k: np.flatnonzero(order >= len(order) - k),
    "keeps-wrong-tokens/ranks-falling": lambda order, k: np.flatnonzero(order[::-1] < k),
}
# What the probabilities are proportional to, from the scores and the temperature.
WRONG_ODDS: dict[str, Callable[[Array, float], Array]] = {
    "ignores-temperature": lambda o, tau: np.exp(o),
    "multiplies-by-temperature": lambda o, tau: np.exp(o * tau),
    "forgets-the-exponential": lambda o, tau: o / tau,
    "flips-the-exponent": lambda o, tau: np.exp(-o / tau),
    "softmax-twice/before": lambda o, tau: np.exp(next_probabilities(o) / tau),
    "softmax-twice/after": lambda o, tau: np.exp(next_probabilities(o, tau)),
    "uniform-over-kept": lambda o, tau: np.ones_like(o),
}


def flawed(g: Given, made: frozenset[str]) -> Function:
    tokens = next((wrong for slip, wrong in WRONG_TOKENS.items() if slip in made), lambda order, k: order[-k:])
    odds = next((wrong for slip, wrong in WRONG_ODDS.items() if slip in made), lambda o, tau: np.exp(o / tau))

    def run(o: Array) -> Array:
        kept = np.zeros(len(o), dtype=bool)
        kept[tokens(o.argsort(), g.k)] = True
        each = odds(o * kept, g.temperature) if "zeroes-the-scores" in made else odds(o, g.temperature) * kept
        p: Array = each / (odds(o, g.temperature) if "forgets-to-normalise" in made else each).sum()
        if "forgets-to-normalise/at-all" in made:
            p = each
        if "loses-token-order" in made:
            return np.sort(p)[::-1]
        if "returns-only-kept/rising" in made:
            return np.sort(p[kept])
        if "returns-only-kept/falling" in made:
            return np.sort(p[kept])[::-1]
        return p[kept] if "returns-only-kept/in-order" in made else p

    return run


def slipping(slip: str) -> Callable[[Given], Function]:
    return lambda g: flawed(g, frozenset([slip]))


MISTAKES = (
    "ignores-temperature",
    "multiplies-by-temperature",
    "keeps-every-token",
    "forgets-to-normalise",
    "zeroes-the-scores",
    "loses-token-order",
)

exercise = Exercise[Given](
    topic="language-model",
    name="sampling_probabilities",
    points=2,
    draw=lambda rng: Given(between(rng, 40, 90) / 100, between(rng, 3, 7)),
    solve=lambda g: lambda o: next_probabilities(o, g.temperature, g.k),
    answer=Code(cases),
    mistakes={slip: slipping(slip) for slip in MISTAKES},
    slips=(
        *(*WRONG_TOKENS, *WRONG_ODDS, "zeroes-the-scores", "forgets-to-normalise", "forgets-to-normalise/at-all"),
        *("loses-token-order", "returns-only-kept/rising", "returns-only-kept/falling", "returns-only-kept/in-order"),
    ),
    flawed=flawed,
    shares=dict.fromkeys(MISTAKES, 0.5),
    textbook=Given(temperature=0.5, k=3),
)
