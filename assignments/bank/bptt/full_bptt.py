from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from numpy.random import Generator

from assignments import Array, Code, Exercise
from assignments.draws import pick
from assignments.recurrent import BACKWARD_SLIPS, Network, flawed_gradients, specification, supervised
from reference import bptt, rnn

Function = Callable[..., list[Any]]


@dataclass(frozen=True)
class Given(Network):
    divisor: str  # of the summed loss: "B", "T" or "B * T"; the chapter's plain sum has "1"


def cases(g: Given, rng: Generator) -> list[tuple[Array, ...]]:
    return [supervised(g, rng, *sizes) for sizes in [(2, 3, 3, 2, 3), (3, 5, 2, 4, 3), (2, 4, 5, 3, 2)]]


def gradients(g: Given, slip: str = "") -> Function:
    def run(X: Array, Y: Array, *weights: Array) -> list[Any]:
        params, (B, T, _) = rnn.Params(*weights), X.shape
        h0 = g.h0(X, params.W_hh)
        if slip:
            summed = flawed_gradients(params, X, Y, h0, g.activation, g.output, slip)
        else:
            loss, grads = bptt.gradients(params, X, Y, h0, activation=g.activation, output=g.output)
            summed = (loss, *grads)
        return [value / {"1": 1, "B": B, "T": T, "B * T": B * T}[g.divisor] for value in summed]

    return run


def slipping(slip: str) -> Callable[[Given], Function]:
    return lambda g: gradients(g, slip)


exercise = Exercise[Given](
    topic="rnn-gradients",
    points=4,
    draw=lambda rng: Given(*specification(rng), divisor=pick(rng, ("B", "T", "B * T"))),
    solve=gradients,
    answer=Code(cases, outputs=("E", "dW_xh", "dW_hh", "db_h", "dW_hy", "db_y")),
    mistakes={
        **{slip: slipping(slip) for slip in BACKWARD_SLIPS},
        "forgets-to-divide": lambda g: gradients(replace(g, divisor="1")) if g.divisor != "1" else None,
    },
    textbook=Given(activation="tanh", output="identity", start=0, divisor="1"),
)
