from dataclasses import dataclass

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from assignments import Exercise, Property, draws


@dataclass(frozen=True)
class Given:
    radius: int


def cases(g, rng):
    y = rng.permutation(140) % 2
    angle, distance = rng.uniform(0, 2 * np.pi, 140), g.radius * (y + rng.normal(0, 0.08, 140))
    X = np.column_stack([distance * np.cos(angle), distance * np.sin(angle)]).round(1)
    return [(X[:80], y[:80], X[80:], y[80:])]


def check(g, predicted, X, y, X_test, y_test):
    if predicted.shape != y_test.shape:
        return False
    accuracy = np.mean(predicted == y_test)
    return "swaps-the-labels" if accuracy <= 0.1 else accuracy >= 0.9


def nearest(X, y, X_test):
    return KNeighborsClassifier(3).fit(X, y).predict(X_test)


exercise = Exercise[Given](
    name="classify",
    draw=lambda rng: Given(radius=draws.between(rng, 3, 9)),
    solve=lambda g: nearest,
    answer=Property(cases, check=check, withheld=1),
    mistakes={"swaps-the-labels": lambda g: lambda X, y, X_test: 1 - nearest(X, y, X_test)},
)
