"""The one-unit linear network h_t = w h_(t-1) + u_t with output h_t, as the reference computes it."""

from collections.abc import Sequence

import numpy as np

from reference import bptt, rnn
from reference._shapes import Array


def _network(w: float, drive: Sequence[float]) -> tuple[rnn.Params, Array]:
    # One-hot inputs give each step a weight of its own, u_t, whose gradient is then that step's alone.
    return rnn.Params(np.array([drive]), np.array([[w]]), np.zeros(1), np.ones((1, 1)), np.zeros(1)), np.eye(len(drive))


def states(w: float, drive: Sequence[float], h0: float = 0) -> Array:
    params, X = _network(w, drive)
    return rnn.forward(params, X[None], [[h0]], activation="identity")[1].ravel()


def gradients(
    w: float, drive: Sequence[float], errors: Array, h0: float = 0, window: int | None = None
) -> tuple[Array, float]:
    """∂E/∂u_t for each step and ∂E/∂w, where each step's own loss has the derivative `errors[t]`."""
    params, X = _network(w, drive)
    Y = (states(w, drive, h0) - errors).reshape(1, -1, 1)
    _, grads = bptt.gradients(params, X[None], Y, [[h0]], window=window, activation="identity")
    return grads.W_xh.ravel(), grads.W_hh.item()
