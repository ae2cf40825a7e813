from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from assignments import Exercise, Part, Symbolic
from assignments.draws import between, pick


@dataclass(frozen=True)
class Given:
    h0: int
    x: tuple[int, ...]


def symbol(name: str) -> Any:
    import sympy

    return sympy.Symbol(name)


def polynomial(*coefficients: int) -> Any:
    """In w, with the highest power first."""
    import sympy

    return sympy.Add(*(c * symbol("w") ** power for power, c in enumerate(reversed(coefficients))))


@lru_cache(maxsize=16)
def state(g: Given, t: int = 3) -> Any:
    return polynomial(g.h0, *g.x[:t])


def slope(g: Given) -> Any:
    """dh_3/dw."""
    return polynomial(3 * g.h0, 2 * g.x[0], g.x[1])


@lru_cache(maxsize=16)
def gradient(h_3: Any) -> Any:
    if not h_3.is_polynomial(symbol("w")):
        raise ValueError("only a polynomial is followed through")
    return error(h_3) * h_3.diff(symbol("w"))


def error(h_3: Any) -> Any:
    return h_3 - symbol("y")


exercise = Exercise[Given](
    topic="rnn-gradients",
    draw=lambda rng: Given(between(rng, 1, 4), tuple(pick(rng, (-1, 1)) * between(rng, 1, 5) for _ in range(3))),
    parts={
        "state_formula": Part(
            answer=Symbolic(("w",)),
            solve=state,
            mistakes={
                "starts-at-zero": lambda g: state(replace(g, h0=0)),
                "reverses-the-powers": lambda g: state(replace(g, x=g.x[::-1])),
            },
        ),
        "gradient_formula": Part(
            answer=Symbolic(("w", "y")),
            solve=lambda g: error(state(g)) * slope(g),
            follow=lambda g, earlier: gradient(earlier["state_formula"]),
            mistakes={
                "last-step-only": lambda g: error(state(g)) * state(g, 2),
                "forgets-the-error": slope,
            },
        ),
    },
    steps=lambda g: {"h": [state(g, t) for t in range(4)], "slope": slope(g)},
    textbook=Given(h0=1, x=(2, -1, 3)),
)
