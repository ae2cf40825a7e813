from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from assignments import Array, Code, Exercise
from assignments.draws import pick
from assignments.recurrent import Network, batch_and_steps, specification, supervised
from assignments.slips import (
    BACKWARD_SLIPS,
    FORWARD_SLIPS,
    LOSS_SLIPS,
    flawed_backward,
    flawed_forward,
    flawed_loss,
)
from reference import bptt, rnn

Function = Callable[..., list[Any]]


@dataclass(frozen=True)
class Given(Network):
    divisor: str  # of the summed loss: "B", "T" or "B * T"; the chapter's plain sum has "1"


def cases(g: Given, rng: Generator) -> list[tuple[Array, ...]]:
    return [supervised(g, rng, *sizes) for sizes in [(2, 3, 3, 2, 3), (3, 5, 2, 4, 3), (2, 4, 5, 3, 2)]]


def divisor(name: str, Y: Array) -> int:
    B, T = len(Y), len(Y[0])
    return {"1": 1, "B": B, "T": T, "B * T": B * T, "Y.size": Y.size}[name]


def gradients(g: Given) -> Function:
    def run(X: Array, Y: Array, *weights: Array) -> list[Any]:
        params = rnn.Params(*weights)
        loss, grads = bptt.gradients(params, X, Y, g.h0(X, params.W_hh), activation=g.activation, output=g.output)
        return [value / divisor(g.divisor, Y) for value in (loss, *grads)]

    return run


DIVISORS = {"forgets-to-divide": "1", **{f"wrong-divisor/{name}": name for name in ("B", "T", "B * T", "Y.size")}}


def flawed(g: Given, made: frozenset[str]) -> Function:
    divided_by = next((name for slip, name in DIVISORS.items() if slip in made), g.divisor)

    def run(X: Array, Y: Array, *weights: Array) -> list[Any]:
        forward = flawed_forward(made, X, g.h0(X, weights[1]), weights, g.activation, g.output)
        E, n = flawed_loss(made, forward, Y, g.output), divisor(divided_by, Y)
        return [E / n, *(gradient / n for gradient in flawed_backward(made, forward, X, Y, weights, g.activation))]

    return run


def slipping(slip: str) -> Callable[[Given], Function]:
    return lambda g: flawed(g, frozenset([slip]))


MISTAKES = ("overwrites-gradient", "ignores-future", "transposes-backward", "forgets-slope", "pairs-wrong-state")

exercise = Exercise[Given](
    topic="rnn-gradients",
    points=4,
    draw=lambda rng: Given(*specification(rng), divisor=pick(rng, ("B", "T", "B * T"))),
    solve=gradients,
    answer=Code(cases, outputs=("E", "dW_xh", "dW_hh", "db_h", "dW_hy", "db_y"), sizes=batch_and_steps),
    mistakes={
        **{slip: slipping(slip) for slip in MISTAKES},
        "forgets-to-divide": lambda g: slipping("forgets-to-divide")(g) if g.divisor != "1" else None,
    },
    slips=(*FORWARD_SLIPS, *LOSS_SLIPS, *BACKWARD_SLIPS, *DIVISORS),
    flawed=flawed,
    # Propagation through time is what the exercise is about.
    shares={"ignores-future": 0.25, "other-specification": 0.5},
    textbook=Given(activation="tanh", output="identity", start=0, divisor="1"),
)
