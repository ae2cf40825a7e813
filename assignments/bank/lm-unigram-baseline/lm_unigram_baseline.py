from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from assignments import Array, Exercise, Numeric
from assignments.draws import between, pick
from reference.language_model import perplexity, unigram_perplexity


@dataclass(frozen=True)
class Given:
    training: str
    held_out: str


def draw(rng: Generator) -> Given:
    letters = rng.permutation(list("abc"))
    # The counts add up to 20 or 25 once smoothed, so the probabilities need no rounding.
    length, rarer = pick(rng, (16, 21)), [between(rng, 3, 5), between(rng, 1, 2)]
    training = rng.permutation(np.repeat(letters, [length - sum(rarer), *rarer]))
    return Given("".join(training), "".join(rng.permutation([letters[0], *rng.choice(letters, 2), "d"])))


def counts(g: Given) -> Array:
    return np.array([g.training.count(letter) for letter in g.held_out], dtype=float)


exercise = Exercise[Given](
    topic="language-model",
    name="baseline_perplexity",
    points=2,
    draw=draw,
    solve=lambda g: unigram_perplexity(g.training, " " + g.held_out),  # the reference scores all but the first
    answer=Numeric(decimals=2),
    mistakes={
        "forgets-larger-total": lambda g: perplexity((counts(g) + 1) / len(g.training)),
        "skips-unseen-token": lambda g: perplexity((counts(g)[counts(g) > 0] + 1) / (len(g.training) + 4)),
        "scores-training-text": lambda g: unigram_perplexity(g.training, " " + g.training),
        "averages-probabilities": lambda g: (len(g.training) + 4) / (counts(g) + 1).mean(),
    },
    steps=lambda g: {"smoothed": counts(g) + 1, "total": len(g.training) + 4},
    textbook=Given(training="abaacabaababaaba", held_out="abad"),
)
