"""The loss and its gradients as students get them wrong. With no slip made, they agree with `reference.bptt`."""

from collections.abc import Callable, Container

import numpy as np

from assignments._slips.forward import Made, Pass, Weights
from reference._functions import ACTIVATIONS
from reference._shapes import Array

Slope = Callable[[Array], Array]

# Entry by entry, from the prediction and the target.
_LOSSES: dict[str, Callable[[Array, Array], Array]] = {
    "identity": lambda p, y: (p - y) ** 2 / 2,
    "sigmoid": lambda p, y: -y * np.log(p) - (1 - y) * np.log(1 - p),
    "softmax": lambda p, y: -y * np.log(p),
}
# From the pass and the right derivative.
_WRONG_SLOPES: dict[str, Callable[[Pass, Slope], Array]] = {
    "forgets-slope": lambda run, slope: np.ones_like(run.Z),
    "slope-at-state": lambda run, slope: slope(run.H),
    "slope-of-another-activation/tanh-h": lambda run, slope: 1 - run.H**2,
    "slope-of-another-activation/tanh-z": lambda run, slope: ACTIVATIONS["tanh"].slope(run.Z),
    "slope-of-another-activation/sigmoid": lambda run, slope: run.H * (1 - run.H),
    "miswrites-slope/z-for-h": lambda run, slope: 1 - run.Z**2,
    "miswrites-slope/sigmoid-z": lambda run, slope: run.Z * (1 - run.Z),
    "miswrites-slope/no-square": lambda run, slope: 1 - run.H,
    "miswrites-slope/softsign-square": lambda run, slope: 1 / (1 + abs(run.Z)),
    "miswrites-slope/softsign-sign": lambda run, slope: 1 / (1 + run.Z) ** 2,
    "slope-of-wrong-step/last": lambda run, slope: slope(run.Z[:, -1:]) + 0 * run.Z,
    "slope-of-wrong-step/previous": lambda run, slope: slope(np.roll(run.Z, 1, axis=1)),
    "slope-of-wrong-step/tanh-before": lambda run, slope: 1 - run.before**2,
}
LOSS_SLIPS = (
    "forgets-the-half",
    "averages-over-outputs",
    "ignores-negative-labels",
    "other-loss/squares",
    "other-loss/binary",
    "other-logarithm/2",
    "other-logarithm/10",
    "overwrites-loss/first",
    "overwrites-loss/last",
)
BACKWARD_SLIPS = (
    *("flips-the-error", "error-from-scores", "extra-output-slope", "last-loss-only"),
    *_WRONG_SLOPES,
    *("ignores-future", "one-step-back", "transposes-backward", "future-skips-matrix", "accumulates-future"),
    *("future-skips-slope/leaving", "future-skips-slope/arriving", "gradient-leaks-across-examples"),
    *("backward-runs-forward", "skips-a-step/first", "skips-a-step/last", "one-example-only"),
    *("overwrites-gradient", "overwrites-gradient/hidden", "overwrites-gradient/output"),
    "overwrites-gradient/every-example",
    *("overwrites-gradient/W_xh", "overwrites-gradient/W_hh", "overwrites-gradient/b_h"),
    *("pairs-wrong-state", "previous-state-wraps", "leaves-out-first-state"),
    *("output-gradient-wrong-state/before", "output-gradient-wrong-state/z"),
    *("gradient-before-slope/all", "gradient-before-slope/bias", "bias-not-summed/kept", "bias-not-summed/total"),
)
_GRADIENTS = {"W_xh": "hidden", "W_hh": "hidden", "b_h": "hidden", "W_hy": "output", "b_y": "output"}


def flawed_loss(made: Made, run: Pass, Y: Array, output: str) -> float:
    """Summed over examples and steps."""
    if output == "sigmoid" and "ignores-negative-labels" in made:
        output = "softmax"
    elif output == "softmax" and "other-loss/binary" in made:
        output = "sigmoid"
    losses = _LOSSES["identity" if "other-loss/squares" in made else output](run.Y_hat, Y)
    if made & {"overwrites-loss/first", "overwrites-loss/last"}:
        losses = losses[:, 0 if "overwrites-loss/first" in made else -1]
    total = float(losses.sum())
    if "averages-over-outputs" in made:
        total /= Y.shape[2]
    if output == "identity":
        return 2 * total if "forgets-the-half" in made else total
    base = 2 if "other-logarithm/2" in made else 10 if "other-logarithm/10" in made else np.e
    return total / float(np.log(base))


def flawed_backward(
    made: Made, run: Pass, X: Array, Y: Array, weights: Weights, activation: str, cuts: Container[int] = ()
) -> list[Array]:
    """The five gradients of the summed loss. Nothing flows back out of a step in `cuts`."""
    dO = _errors(made, run, Y)
    right_slope = ACTIVATIONS["tanh" if "always-tanh" in made else activation].slope
    wrong_slope = next((wrong for slip, wrong in _WRONG_SLOPES.items() if slip in made), None)
    slope = wrong_slope(run, right_slope) if wrong_slope else right_slope(run.Z)
    local, W_hh = dO @ weights[3], weights[1]
    if "gradient-leaks-across-examples" in made:  # as if the examples were one sequence, the first of them last
        joined, slopes = (array[::-1].reshape(1, -1, len(W_hh)) for array in (local, slope))
        dH, dZ = (array.reshape(local.shape)[::-1] for array in _through_time(made, joined, slopes, W_hh, ()))
    else:
        dH, dZ = _through_time(made, local, slope, W_hh, cuts)
    if "skips-a-step/first" in made:
        dO[:, 0] = dH[:, 0] = dZ[:, 0] = 0
    if "gradient-before-slope/all" in made:
        dZ = dH

    read = run.before if "output-gradient-wrong-state/before" in made else run.H
    factors = {
        "W_xh": (dZ, X),
        "W_hh": (dZ, _previous_states(made, run)),
        "b_h": (dH if "gradient-before-slope/bias" in made else dZ, None),
        "W_hy": (dO, run.Z if "output-gradient-wrong-state/z" in made else read),
        "b_y": (dO, None),
    }
    return [_summed(made, name, *pair) for name, pair in factors.items()]


def _errors(made: Made, run: Pass, Y: Array) -> Array:
    dO: Array = (run.O if "error-from-scores" in made else run.Y_hat) - Y
    if "flips-the-error" in made:
        dO = -dO
    if "extra-output-slope" in made:
        dO = dO * run.Y_hat * (1 - run.Y_hat)
    if "last-loss-only" in made:
        dO[:, :-1] = 0
    if "skips-a-step/last" in made:
        dO[:, -1] = 0
    if "one-example-only" in made:
        dO[:-1] = 0
    return dO


def _through_time(made: Made, local: Array, slope: Array, W_hh: Array, cuts: Container[int]) -> tuple[Array, Array]:
    """The gradients at each h_t and each z_t. `local` is what each h_t gets from its own output."""
    back = W_hh.T if "transposes-backward" in made else W_hh
    if "future-skips-matrix" in made:
        back = np.eye(len(back))
    steps = range(local.shape[1])
    dH, dZ, future = np.empty_like(local), np.empty_like(local), np.zeros_like(local[:, 0])
    for t in steps if "backward-runs-forward" in made else reversed(steps):
        dH[:, t] = dh = local[:, t] + future
        dZ[:, t] = dz = (
            local[:, t] * slope[:, t] + future if "future-skips-slope/arriving" in made else dh * slope[:, t]
        )
        passed = dh if "future-skips-slope/leaving" in made else dz
        if "one-step-back" in made:
            passed = local[:, t] * slope[:, t]
        if t in cuts or "ignores-future" in made:
            future = 0 * future
        else:
            future = future + passed @ back if "accumulates-future" in made else passed @ back
    return dH, dZ


def _previous_states(made: Made, run: Pass) -> Array:
    if "pairs-wrong-state" in made:
        return run.H
    if "previous-state-wraps" in made:
        return np.roll(run.H, 1, axis=1)
    if "leaves-out-first-state" in made:
        return np.concatenate([0 * run.H[:, :1], run.before[:, 1:]], axis=1)
    return run.before


def _summed(made: Made, name: str, delta: Array, inputs: Array | None) -> Array:
    """One gradient, over examples and steps. A bias has no `inputs`."""
    forms = ("overwrites-gradient", f"overwrites-gradient/{name}", f"overwrites-gradient/{_GRADIENTS[name]}")
    steps = None if made.isdisjoint(forms) else 1  # the loop runs backwards, so the first step is what is left
    if "overwrites-gradient/every-example" in made:  # a loop over the examples around the one over the steps
        delta, inputs, steps = delta[-1:], None if inputs is None else inputs[-1:], 1
    delta = delta[:, :steps]
    if inputs is not None:
        return delta.reshape(-1, delta.shape[2]).T @ inputs[:, :steps].reshape(-1, inputs.shape[2])
    if "bias-not-summed/total" in made:
        return np.full(delta.shape[2], delta.sum())
    return np.asarray(delta.sum(axis=1 if "bias-not-summed/kept" in made else (0, 1)))
