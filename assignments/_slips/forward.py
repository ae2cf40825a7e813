"""The forward pass as students get it wrong. With no slip made, it agrees with `reference.rnn`.

`made` is a set of slips, and `name/form` is one of several forms of a slip.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reference._functions import ACTIVATIONS, OUTPUTS, sigmoid
from reference._shapes import Array

Made = frozenset[str]
Weights = tuple[Array, ...]  # W_xh, W_hh, b_h, W_hy, b_y

_WRONG_ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "always-tanh": np.tanh,
    "skips-activation": lambda z: z,
    "activation-not-entrywise/row": lambda z: z / (1 + np.linalg.norm(z, axis=-1, keepdims=True)),
    "activation-not-entrywise/batch": lambda z: z / (1 + np.linalg.norm(z)),
    "miswrites-activation/sigmoid": lambda z: sigmoid(-z),
    "miswrites-activation/softsign": lambda z: z / (1 + z),
    "miswrites-activation/arctan": np.tan,
}
_WRONG_OUTPUTS: dict[str, Callable[[Array], Array]] = {
    "skips-output-function": lambda O: O,
    "softmax-without-axis/all": lambda O: _softmax(O, None),
    "softmax-without-axis/step": lambda O: _softmax(O, (0, 2)),
    "softmax-without-axis/example": lambda O: _softmax(O, (1, 2)),
    "softmax-wrong-axis/examples": lambda O: _softmax(O, 0),
    "softmax-wrong-axis/steps": lambda O: _softmax(O, 1),
    "miswrites-output-function/sigmoid": lambda O: sigmoid(-O),
    "miswrites-output-function/softmax": np.exp,
}
_STEP_SLIPS = (
    "starts-at-zero",
    "transposes-recurrent-matrix",
    "never-passes-state",
    "keeps-first-state",
    "passes-on-z",
    "forgets-bias",
    "bias-outside-activation",
    "state-leaks-across-examples",
    "output-from-previous-state",
    "output-from-z",
    "forgets-output-bias",
    "activation-on-output",
)
FORWARD_SLIPS = (*_STEP_SLIPS, *_WRONG_ACTIVATIONS, *_WRONG_OUTPUTS)
MASK_SLIPS = (
    "ignores-mask",
    "inverts-mask",
    "mask-along-wrong-axis",
    "masks-the-input/x",
    "masks-the-input/z",
    "zeroes-padded-state",
    "zeroes-padded-state/stored",
    "zeroes-padded-output",
    "skips-padded-steps",
    "output-ignores-mask",
)


class Pass(NamedTuple):
    """Each is (B, T, ...). `before` holds the state that each step read."""

    Z: Array
    H: Array
    before: Array
    O: Array
    Y_hat: Array


def flawed_forward(
    made: Made, X: Array, h0: Array, weights: Weights, activation: str, output: str, mask: NDArray[Any] | None = None
) -> Pass:
    *_, W_hy, b_y = weights
    phi = next((wrong for slip, wrong in _WRONG_ACTIVATIONS.items() if slip in made), ACTIVATIONS[activation].phi)
    psi = next((wrong for slip, wrong in _WRONG_OUTPUTS.items() if slip in made), OUTPUTS[output].psi)
    real = None  # which steps are not padding
    if mask is not None and "ignores-mask" not in made:
        real = mask[:, :, None] != 1 if "inverts-mask" in made else mask[:, :, None] == 1
    h0 = 0 * h0 if "starts-at-zero" in made else h0
    if "state-leaks-across-examples" in made:
        examples, h = [], h0[:1]
        for b in range(len(X)):
            examples.append(_states(made, X[b : b + 1], h, weights, phi, None if real is None else real[b : b + 1]))
            h = examples[-1][1][:, -1]
        Z, H, before = map(np.concatenate, zip(*examples, strict=True))
    else:
        Z, H, before = _states(made, X, h0, weights, phi, real)

    if "output-ignores-mask" in made:
        read = phi(Z)
    elif "output-from-previous-state" in made:
        read = before
    else:
        read = Z if "output-from-z" in made else H
    O = read @ W_hy.T + (0 if "forgets-output-bias" in made else b_y)
    Y_hat = phi(O) if "activation-on-output" in made else psi(O)
    if real is not None and made & {"zeroes-padded-output", "skips-padded-steps"}:
        Y_hat = Y_hat * real
    if real is not None and made & {"zeroes-padded-state/stored", "skips-padded-steps"}:
        H = H * real
    return Pass(Z, H, before, O, Y_hat)


def _states(
    made: Made, X: Array, h0: Array, weights: Weights, phi: Callable[[Array], Array], real: Array | None
) -> tuple[Array, Array, Array]:
    W_xh, W_hh, b_h, *_ = weights
    recurrent = W_hh if "transposes-recurrent-matrix" in made else W_hh.T
    if "never-passes-state" in made:
        recurrent = 0 * recurrent
    if real is not None and "masks-the-input/x" in made:
        X, real = X * real, None
    outside = "bias-outside-activation" in made
    Z = X @ W_xh.T + (0 if outside or "forgets-bias" in made else b_h)
    H, before, h = np.empty_like(Z), np.empty_like(Z), h0
    for t in range(X.shape[1]):
        before[:, t] = h
        z = Z[:, t]
        z += h @ recurrent
        new = phi(z) + b_h if outside else phi(z)
        if real is not None:
            padded: Array | float = phi(0 * z) if "masks-the-input/z" in made else h
            if "zeroes-padded-state" in made:
                padded = 0
            new = np.where(real[:, t, 0] if "mask-along-wrong-axis" in made else real[:, t], new, padded)
        H[:, t] = new
        if "keeps-first-state" not in made:
            h = z if "passes-on-z" in made else new
    return Z, H, before


def _softmax(O: Array, axis: int | tuple[int, ...] | None) -> Array:
    powers: Array = np.exp(O)
    return np.asarray(powers / powers.sum(axis=axis, keepdims=True))
