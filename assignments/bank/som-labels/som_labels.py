"""Labels projected on a trained map, scored on the examples that chose them and on new ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from assignments import Exercise, Matrix, Numeric, Part
from reference import som


@dataclass(frozen=True)
class Given:
    """Counts of examples: a row for each unit, a column for each of the classes A and B."""

    seen: Matrix
    new: Matrix


def draw(rng: np.random.Generator) -> Given:
    while True:
        tendency = rng.permutation([(4, 1), (1, 4), (3, 2), (2, 3)]).ravel() / 20
        seen = rng.multinomial(25, tendency).reshape(4, 2)
        new = rng.multinomial(20, np.full(8, 1 / 8)).reshape(4, 2)
        if np.diff(seen).all() and accuracy(new, seen.argmax(axis=1)) < accuracy(seen, seen.argmax(axis=1)):
            return Given(tuple(map(tuple, seen)), tuple(map(tuple, new)))


def labels(counts: Any) -> Any:
    """Projects the counted examples, each placed exactly on its unit's prototype."""
    units, classes = np.divmod(np.repeat(np.arange(8), np.ravel(counts).astype(int)), 2)
    return [label or 0 for label in som.project_labels(units[:, None], classes.tolist(), np.arange(4)[:, None])]


def matches(counts: Any, chosen: Any) -> Any:
    return np.asarray(counts)[np.arange(4), chosen]


def accuracy(counts: Any, chosen: Any) -> float:
    return float(matches(counts, chosen).sum() / np.sum(counts))


exercise = Exercise[Given](
    topic="som-evaluation",
    draw=draw,
    parts={
        "agreement_seen": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: accuracy(g.seen, labels(g.seen)),
            mistakes={
                "averages-over-units": lambda g: np.mean(np.max(g.seen, axis=1) / np.sum(g.seen, axis=1)),
                "one-label-for-all": lambda g: np.sum(g.seen, axis=0).max() / np.sum(g.seen),
                "counts-disagreements": lambda g: 1 - accuracy(g.seen, labels(g.seen)),
            },
        ),
        "agreement_new": Part(
            answer=Numeric(decimals=2),
            solve=lambda g: accuracy(g.new, labels(g.seen)),
            mistakes={
                "relabels-on-new-data": lambda g: accuracy(g.new, labels(g.new)),
                "assumes-the-same": lambda g: accuracy(g.seen, labels(g.seen)),
                "counts-disagreements": lambda g: 1 - accuracy(g.new, labels(g.seen)),
            },
        ),
    },
    steps=lambda g: {
        "names": ["AB"[label] for label in labels(g.seen)],
        "right_seen": matches(g.seen, labels(g.seen)),
        "right_new": matches(g.new, labels(g.seen)),
    },
    textbook=Given(seen=((8, 1), (1, 6), (3, 2), (1, 3)), new=((4, 2), (1, 4), (2, 3), (2, 2))),
)
