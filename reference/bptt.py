"""Backpropagation through time, full or truncated, and the clipping of its result."""

import numpy as np
from numpy.typing import ArrayLike

from reference import rnn
from reference._functions import ACTIVATIONS, OUTPUTS, named
from reference._sequences import real_steps, without_padding
from reference._shapes import shaped
from reference.rnn import Params

__all__ = ["clip", "gradients", "norm"]


def gradients(
    params: Params,
    X: ArrayLike,
    Y: ArrayLike,
    h0: ArrayLike | None = None,
    mask: ArrayLike | None = None,
    window: int | None = None,
    *,
    activation: str = "tanh",
    output: str = "identity",
    scored: ArrayLike | None = None,
) -> tuple[float, Params]:
    """The loss E of `rnn.loss`, and ∂E/∂(each parameter). The arguments are those of `rnn.forward` and `rnn.loss`.

    `window=K` cuts the gradient, but not the state, every K steps from the start.
    `scored` (B, T) is 0 at steps that are read but add no loss, as when only h_T is classified.
    """
    if window is not None and (window < 1 or window % 1):
        raise ValueError(f"window must be a whole number of steps, at least 1, but is {window}")
    O, H = rnn.forward(params, X, h0, mask, activation=activation)
    B, T, d_h = H.shape
    real = real_steps(mask, B, T)
    counted = real & real_steps(scored, B, T, "scored")
    X = without_padding(np.asarray(X, dtype=np.float64), real)
    Y = without_padding(shaped("Y", Y, *O.shape), counted)

    first = np.zeros((B, d_h)) if h0 is None else np.asarray(h0, dtype=np.float64)
    H_before = np.concatenate([first[:, None], H], axis=1)[:, :T]
    slope = named(ACTIVATIONS, activation).slope(X @ params.W_xh.T + H_before @ params.W_hh.T + params.b_h)
    dO = without_padding(named(OUTPUTS, output).slope(O, Y), counted)

    dZ = np.empty_like(H)
    from_future = np.zeros((B, d_h))
    for t in reversed(range(T)):
        dh = dO[:, t] @ params.W_hy + from_future
        dZ[:, t] = np.where(real[:, t], dh * slope[:, t], 0.0)
        # A masked step copied the state, so it hands the gradient back unchanged.
        from_future = np.where(real[:, t], dZ[:, t] @ params.W_hh, dh)
        if window is not None and t % window == 0:
            from_future = np.zeros((B, d_h))

    # The weights are shared, so each gradient is a sum over examples and steps.
    dz, do, x, h, h_before = (a.reshape(B * T, a.shape[2]) for a in (dZ, dO, X, H, H_before))
    grads = Params(W_xh=dz.T @ x, W_hh=dz.T @ h_before, b_h=dz.sum(axis=0), W_hy=do.T @ h, b_y=do.sum(axis=0))
    return rnn.loss(O, Y, counted[:, :, 0], output=output), grads


def norm(grads: Params) -> float:
    """The Euclidean norm of all five gradients, taken as one long vector."""
    return float(np.hypot.reduce(np.concatenate([g.ravel() for g in grads])))  # squares would overflow first


def clip(grads: Params, theta: float) -> Params:
    """min(1, θ/‖g‖) g: the same direction, with a norm of at most θ."""
    if not theta > 0:
        raise ValueError(f"theta must be positive, but is {theta}")
    length = norm(grads)
    return grads if length <= theta else Params(*(g * (theta / length) for g in grads))
