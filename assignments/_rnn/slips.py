"""Kept for courses that hold an earlier copy of a built-in exercise. New exercises use `assignments.slips`."""

from collections.abc import Container

import numpy as np

from reference import rnn
from reference._functions import ACTIVATIONS
from reference._shapes import Array

BACKWARD_SLIPS = ("overwrites-gradient", "ignores-future", "transposes-backward", "forgets-slope", "pairs-wrong-state")


def flawed_gradients(
    params: rnn.Params,
    X: Array,
    Y: Array,
    h0: Array,
    activation: str,
    output: str,
    slip: str = "",
    cuts: Container[int] = (),
) -> tuple[float | Array, ...]:
    """The summed loss and five gradients, with one of BACKWARD_SLIPS. Nothing flows back out of a step in `cuts`."""
    O, H = rnn.forward(params, X, h0, activation=activation)
    before = np.concatenate([h0[:, None], H[:, :-1]], axis=1)
    slope = ACTIVATIONS[activation].slope(X @ params.W_xh.T + before @ params.W_hh.T + params.b_h)
    dO = rnn.predict(O, output) - Y
    back = params.W_hh.T if slip == "transposes-backward" else params.W_hh

    dZ, future = dO @ params.W_hy, np.zeros_like(h0)
    for t in reversed(range(X.shape[1])):
        dZ[:, t] = (dZ[:, t] + future) * (1 if slip == "forgets-slope" else slope[:, t])
        future = np.zeros_like(h0) if t in cuts or slip == "ignores-future" else dZ[:, t] @ back

    steps = 1 if slip == "overwrites-gradient" else None  # the loop runs backwards, so the first step is what is left
    paired = H if slip == "pairs-wrong-state" else before
    dz, do, x, h, h_paired = (a[:, :steps].reshape(-1, a.shape[2]) for a in (dZ, dO, X, H, paired))
    return rnn.loss(O, Y, output=output), dz.T @ x, dz.T @ h_paired, dz.sum(axis=0), do.T @ h, do.sum(axis=0)
