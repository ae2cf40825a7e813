from dataclasses import dataclass

import numpy as np

from assignments import Code, Exercise, draws


@dataclass(frozen=True)
class Given:
    alpha: float


def ridge(alpha):
    class Ridge:
        def fit(self, X, y):
            self.w = np.linalg.solve(X.T @ X + alpha * np.eye(X.shape[1]), X.T @ y)

        def predict(self, X):
            return X @ self.w

    return Ridge


def calls(Ridge, X, y, X_new):
    model = Ridge()
    model.fit(X, y)
    return model.w, model.predict(X_new)


def cases(g, rng):
    return [(draws.array(rng, n, d), draws.array(rng, n), draws.array(rng, 2, d)) for n, d in [(4, 2), (9, 3), (3, 5)]]


exercise = Exercise[Given](
    name="Ridge",
    draw=lambda rng: Given(alpha=draws.between(rng, 5, 300) / 100),
    solve=lambda g: ridge(g.alpha),
    answer=Code(cases, calls=calls, outputs=("w", "predictions")),
    mistakes={"no-penalty": lambda g: ridge(1e-9), "doubles-the-penalty": lambda g: ridge(2 * g.alpha)},
)
