"""The model to keep is the one with the lowest held-out loss, and that loss gives its perplexity."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Exercise, Numeric, Part, Vector
from assignments.draws import between

GRID = 0.5


@dataclass(frozen=True)
class Given:
    training: Vector  # the loss after each epoch
    held_out: Vector


def draw(rng: np.random.Generator) -> Given:
    """The curves are made up, so that both lie on a grid line at the best epoch."""
    epochs, best = np.arange(1, between(rng, 11, 16) + 1), between(rng, 4, 9)
    lowest, gap = GRID * between(rng, 4, 7), GRID * between(rng, 1, 2)
    training = (lowest - gap) * (best / epochs) ** 0.25
    held_out = lowest + 0.08 * abs(epochs - best) + 0.4 * np.maximum(training - (lowest - gap), 0)
    return Given(tuple(training.round(2)), tuple(held_out.round(2)))


def best_epoch(g: Given) -> int:
    return int(np.argmin(g.held_out)) + 1


def plot(g: Given, figure: Any) -> None:
    axes = figure.subplots()
    epochs = np.arange(1, len(g.training) + 1)
    axes.plot(epochs, g.training, "o-", epochs, g.held_out, "s--", markersize=4)
    axes.set(xticks=epochs, yticks=np.arange(GRID, max(g.held_out) + GRID, GRID), xlabel="$n$", ylabel="$L$")
    axes.grid(alpha=0.5)


exercise = Exercise[Given](
    topic="language-model",
    draw=draw,
    figures={"losses": plot},
    parts={
        "epoch_to_keep": Part(
            answer=Numeric(whole=True),
            solve=best_epoch,
            mistakes={
                "follows-the-training-loss": lambda g: np.argmin(g.training) + 1,
                "keeps-the-first-rise": lambda g: best_epoch(g) + 1,
            },
        ),
        "best_perplexity": Part(
            answer=Numeric(decimals=1),
            solve=lambda g: np.exp(min(g.held_out)),
            mistakes={
                "reads-the-training-curve": lambda g: np.exp(g.training[best_epoch(g) - 1]),
                "gives-the-loss": lambda g: min(g.held_out),
                "uses-base-two": lambda g: 2 ** min(g.held_out),
            },
        ),
    },
)
