import autograd
import autograd.numpy as anp
import numpy as np
import pytest
from autograd.tracer import getval
from hypothesis import given
from hypothesis import strategies as st

from reference import bptt, rnn

PHI = {
    "tanh": anp.tanh,
    "sigmoid": lambda z: 1 / (1 + anp.exp(-z)),
    "relu": lambda z: anp.maximum(z, 0),
    "softplus": lambda z: anp.log(1 + anp.exp(z)),
    "softsign": lambda z: z / (1 + anp.abs(z)),
    "arctan": anp.arctan,
    "identity": lambda z: z,
}
LOSS = {
    "identity": lambda o, y: anp.sum((o - y) ** 2) / 2,
    "sigmoid": lambda o, y: anp.sum(y * anp.log(1 + anp.exp(-o)) + (1 - y) * anp.log(1 + anp.exp(o))),
    "softmax": lambda o, y: -anp.sum(y * anp.log(anp.exp(o) / anp.sum(anp.exp(o)))),
}


def problem(seed, B=2, T=5, d_x=3, d_h=4, d_y=2):
    rng = np.random.default_rng(seed)
    params = rnn.Params(*(rng.normal(0, 0.5, s) for s in [(d_h, d_x), (d_h, d_h), d_h, (d_y, d_h), d_y]))
    X, Y, h0 = rng.normal(size=(B, T, d_x)), rng.random((B, T, d_y)), rng.normal(size=(B, d_h))
    return params, X, Y, h0, rng.random((B, T)) < 0.7, rng.random((B, T)) < 0.7


def assert_matches_autograd(params, X, Y, h0, mask, scored, window, activation, output):
    def total(weights):
        W_xh, W_hh, b_h, W_hy, b_y = weights
        E = 0 * anp.sum(b_y)
        for b, h in enumerate(h0):
            for t in range(X.shape[1]):
                if window and t % window == 0:
                    h = getval(h)
                if mask[b, t]:
                    h = PHI[activation](anp.dot(W_xh, X[b, t]) + anp.dot(W_hh, h) + b_h)
                    E = E + scored[b, t] * LOSS[output](anp.dot(W_hy, h) + b_y, Y[b, t])
        return E

    expected_loss, expected = autograd.value_and_grad(total)(list(params))
    loss, grads = bptt.gradients(params, X, Y, h0, mask, window, activation=activation, output=output, scored=scored)
    assert loss == pytest.approx(expected_loss, rel=0, abs=1e-9)
    for ours, theirs in zip(grads, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)


@pytest.mark.parametrize("output", LOSS)
@pytest.mark.parametrize("activation", PHI)
def test_every_activation_and_loss_matches_autograd(activation, output):
    for window in (None, 1, 2):
        assert_matches_autograd(*problem(1), window, activation, output)


@given(st.integers(0, 999), st.tuples(*[st.integers(1, 5)] * 5), st.none() | st.integers(1, 6))
def test_any_shape_mask_and_window_matches_autograd(seed, sizes, window):
    assert_matches_autograd(*problem(seed, *sizes), window, "tanh", "identity")


def test_the_defaults_are_tanh_half_squared_error_and_a_zero_state():
    params, X, Y, h0, *_ = problem(2)
    loss, grads = bptt.gradients(params, X, Y)
    assert loss == pytest.approx(((rnn.forward(params, X)[0] - Y) ** 2).sum() / 2)
    spelled_out = bptt.gradients(params, X, Y, 0 * h0, np.ones((2, 5)), 5, activation="tanh", output="identity")[1]
    np.testing.assert_array_equal(grads.W_hh, spelled_out.W_hh)


def test_arguments_are_left_alone_and_nan_padding_is_harmless():
    params, X, Y, h0, mask, _ = problem(3)
    clean = bptt.gradients(params, X, Y, h0, mask, 2)
    X[~mask] = Y[~mask] = np.nan
    for array in (X, Y, h0, mask):
        array.flags.writeable = False
    loss, grads = bptt.gradients(params, X, Y, h0, mask, 2)
    assert (loss, bptt.norm(grads)) == (clean[0], bptt.norm(clean[1]))


def test_bad_targets_and_windows_are_refused():
    params, X, Y, *_ = problem(4)
    with pytest.raises(ValueError, match=r"Y has shape \(2, 5, 1\).*\(2, 5, 2\)"):
        bptt.gradients(params, X, Y[:, :, :1])
    for window in (0, -1, 1.5):
        with pytest.raises(ValueError, match="window"):
            bptt.gradients(params, X, Y, window=window)


@pytest.mark.parametrize(("scale", "expected"), [(0, 0), (0.1, 0.1), (1, 0.5), (1e200, 0.5)])
def test_clipping_shortens_only_long_gradients_and_keeps_the_direction(scale, expected):
    direction = np.array([1, -2, 2, 4, 0])  # of length 5
    a, b, c, d, e = scale * direction
    clipped = bptt.clip(rnn.Params([[a]], [[b]], [c], [[d]], [e]), theta=2.5)
    np.testing.assert_allclose([g.item() for g in clipped], expected * direction)
    with pytest.raises(ValueError, match="positive"):
        bptt.clip(clipped, 0)
