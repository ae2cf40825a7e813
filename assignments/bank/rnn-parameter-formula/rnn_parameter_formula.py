from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from numpy.random import Generator

from assignments import Exercise, Symbolic
from assignments.draws import between
from reference.rnn import count_parameters

SYMBOLS = ("d_x", "d_h", "d_y", "T")


@dataclass(frozen=True)
class Given:
    layers: int
    heads: int
    hidden_biases: int
    learns_h0: bool
    output_bias: bool


def draw(rng: Generator) -> Given:
    learns_h0, output_bias = (rng.random(2) < 0.5).tolist()
    return Given(between(rng, 2, 8), between(rng, 2, 6), between(rng, 1, 2), learns_h0, output_bias)


@cache
def terms(g: Given) -> dict[str, Any]:
    import sympy

    d_x, d_h, d_y, T = sympy.symbols(SYMBOLS, positive=True, integer=True)
    plain_head, vectors = d_y * d_h + d_y, g.hidden_biases + g.learns_h0

    def layer(width: Any) -> Any:
        return count_parameters(width, d_h, d_y) - plain_head + (vectors - 1) * d_h

    head = plain_head if g.output_bias else plain_head - d_y
    return {"first": layer(d_x), "later": layer(d_h), "head": head, "steps": T}


@cache
def count(g: Given, later: str = "later") -> Any:
    return terms(g)["first"] + (g.layers - 1) * terms(g)[later] + g.heads * terms(g)["head"]


exercise = Exercise[Given](
    topic="rnn-structure",
    name="parameter_formula",
    points=2,
    draw=draw,
    solve=count,
    answer=Symbolic(SYMBOLS),
    mistakes={
        "counts-every-step": lambda g: terms(g)["steps"] * count(g),
        "every-layer-reads-x": lambda g: count(g, later="first") if g.layers > 1 else None,
        "counts-one-head": lambda g: count(replace(g, heads=1)) if g.heads > 1 else None,
        "miscounts-initial-state": lambda g: count(replace(g, learns_h0=not g.learns_h0)),
    },
    steps=terms,
    textbook=Given(layers=1, heads=1, hidden_biases=1, learns_h0=False, output_bias=True),
)
