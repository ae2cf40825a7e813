from collections.abc import Callable
from dataclasses import dataclass, replace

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


def sampler(g: Given) -> Function:
    return lambda o: next_probabilities(o, g.temperature, g.k)


exercise = Exercise[Given](
    topic="language-model",
    name="sampling_probabilities",
    points=2,
    draw=lambda rng: Given(between(rng, 40, 90) / 100, between(rng, 3, 7)),
    solve=sampler,
    answer=Code(cases),
    mistakes={
        "ignores-temperature": lambda g: sampler(replace(g, temperature=1)),
        "multiplies-by-temperature": lambda g: sampler(replace(g, temperature=1 / g.temperature)),
        "keeps-every-token": lambda g: lambda o: next_probabilities(o, g.temperature),
        "forgets-to-normalise": lambda g: lambda o: next_probabilities(o, g.temperature) * (sampler(g)(o) > 0),
        "zeroes-the-scores": lambda g: lambda o: next_probabilities(o * (sampler(g)(o) > 0), g.temperature),
        "loses-token-order": lambda g: lambda o: np.sort(sampler(g)(o))[::-1],
    },
    textbook=Given(temperature=0.5, k=3),
)
