from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from assignments import Exercise, Part, Symbolic
from assignments._rnn.draws import between, pick


@dataclass(frozen=True)
class Given:
    h0: int
    x: tuple[int, ...]


def symbol(name: str) -> Any:
    import sympy

    return sympy.Symbol(name)


@lru_cache(maxsize=16)
def states(g: Given) -> list[Any]:
    """h_0 to h_3 as polynomials in w."""
    drive, w = (g.h0, *g.x), symbol("w")
    return [sum(u * w ** (t - k) for k, u in enumerate(drive[: t + 1])) for t in range(4)]


@lru_cache(maxsize=16)
def slope(g: Given) -> Any:
    """dh_3/dw, term by term, which is far quicker than SymPy's `diff`."""
    drive, w = (g.h0, *g.x), symbol("w")
    return sum(power * drive[3 - power] * w ** (power - 1) for power in (1, 2, 3))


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
            solve=lambda g: states(g)[3],
            mistakes={
                "starts-at-zero": lambda g: states(replace(g, h0=0))[3],
                "reverses-the-powers": lambda g: states(replace(g, x=g.x[::-1]))[3],
            },
        ),
        "gradient_formula": Part(
            answer=Symbolic(("w", "y")),
            solve=lambda g: error(states(g)[3]) * slope(g),
            follow=lambda g, earlier: gradient(earlier["state_formula"]),
            mistakes={
                "last-step-only": lambda g: error(states(g)[3]) * states(g)[2],
                "forgets-the-error": slope,
            },
        ),
    },
    steps=lambda g: {"h": states(g), "slope": slope(g)},
    textbook=Given(h0=1, x=(2, -1, 3)),
)
