import dataclasses
import math

import numpy as np
import pytest
from scipy import special, stats

from reference import rnn

B, T, D_X, D_H, D_Y = 2, 6, 3, 5, 4


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def params(rng):
    return rnn.Params(*(rng.normal(size=s) for s in [(D_H, D_X), (D_H, D_H), D_H, (D_Y, D_H), D_Y]))


def test_the_count_is_the_chapters_and_the_number_of_entries(params):
    assert rnn.count_parameters(10, 32, 5) == 1541
    assert rnn.count_parameters(1, 1, 1) == 5
    assert rnn.count_parameters(D_X, D_H, D_Y) == sum(p.size for p in params)
    with pytest.raises(ValueError, match="at least 1"):
        rnn.count_parameters(3, 0, 2)


def test_initial_weights_have_the_spread_asked_for_and_biases_are_zero(rng):
    for scale, params in [(0.1, rnn.initialise(40, 50, 30, rng)), (2, rnn.initialise(40, 50, 30, rng, 2))]:
        assert not params.b_h.any() and not params.b_y.any()
        for W in (params.W_xh, params.W_hh, params.W_hy):
            assert stats.kstest(W.ravel(), stats.norm(0, scale).cdf).pvalue > 0.001


def test_forward_follows_the_equations_one_column_at_a_time(params, rng):
    X, h0 = rng.normal(size=(B, T, D_X)), rng.normal(size=(B, D_H))
    O, H = rnn.forward(params, X, h0)
    for b in range(B):
        h = h0[b]
        for t in range(T):
            h = np.tanh(params.W_xh @ X[b, t] + params.W_hh @ h + params.b_h)
            np.testing.assert_allclose(H[b, t], h, atol=1e-12)
            np.testing.assert_allclose(O[b, t], params.W_hy @ h + params.b_y, atol=1e-12)


def test_masked_steps_are_as_good_as_absent_whatever_they_hold(params, rng):
    X, Y = rng.normal(size=(1, T, D_X)), rng.normal(size=(1, T, D_Y))
    keep = np.array([False, True, False, True, True, False])
    X[:, ~keep] = Y[:, ~keep] = np.nan
    O, H = rnn.forward(params, X, mask=[keep])
    short_O, short_H = rnn.forward(params, X[:, keep])
    np.testing.assert_allclose(H[:, keep], short_H)
    np.testing.assert_array_equal(H[:, -1], H[:, -2])
    assert not H[:, 0].any()
    assert rnn.loss(O, Y, [keep]) == pytest.approx(rnn.loss(short_O, Y[:, keep]))


def test_outputs_and_losses_agree_with_scipy(rng):
    O, labels = rng.normal(size=(B, T, D_Y)), rng.integers(D_Y, size=(B, T))
    Y = np.eye(D_Y)[labels]
    np.testing.assert_array_equal(rnn.predict(O), O)
    np.testing.assert_allclose(rnn.predict(O, "sigmoid"), special.expit(O))
    np.testing.assert_allclose(rnn.predict(O, "softmax"), special.softmax(O, axis=-1))
    assert rnn.loss(O, Y) == pytest.approx(np.linalg.norm(O - Y) ** 2 / 2)
    assert rnn.loss(O, Y, output="sigmoid") == pytest.approx(-stats.bernoulli.logpmf(Y, special.expit(O)).sum())
    assert rnn.loss(O, Y, output="softmax") == pytest.approx(-(Y * special.log_softmax(O, axis=-1)).sum())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_huge_scores_do_not_overflow(output):
    O = [[[1e4, -1e4]]]
    assert rnn.predict(O, output).tolist() == [[[1, 0]]]
    assert math.isclose(rnn.loss(O, [[[0, 1]]], output=output), 2e4)


def test_softmax_treats_each_step_alone():
    np.testing.assert_allclose(rnn.predict([[1e4, 1e4], [0, math.log(3)]], "softmax"), [[0.5, 0.5], [0.25, 0.75]])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": np.zeros((T, D_X))}, r"X has shape \(6, 3\).*\(B, T, 3\)"),
        ({"X": np.zeros((B, D_X, T))}, r"X has shape \(2, 3, 6\).*\(B, T, 3\)"),
        ({"h0": np.zeros((D_H, B))}, r"h0 has shape \(5, 2\).*\(2, 5\)"),
        ({"mask": np.ones((T, B))}, r"mask has shape \(6, 2\).*\(2, 6\)"),
        ({"mask": np.full((B, T), 0.5)}, "only 0 and 1"),
        ({"activation": "tahn"}, "not one of: tanh"),
    ],
)
def test_forward_names_what_is_wrong(params, arguments, message):
    with pytest.raises(ValueError, match=message):
        rnn.forward(params, **{"X": np.zeros((B, T, D_X)), **arguments})


def test_params_refuse_a_transposed_matrix_and_a_column_bias(params):
    with pytest.raises(ValueError, match=r"W_hy has shape \(5, 4\).*\(d_y, 5\)"):
        dataclasses.replace(params, W_hy=params.W_hy.T)
    with pytest.raises(ValueError, match=r"b_h has shape \(5, 1\).*\(5,\)"):
        dataclasses.replace(params, b_h=params.b_h[:, None])


def test_params_are_frozen_copies():
    W = np.ones((1, 1))
    params = rnn.Params(W, W, [0], W, [0])
    W[0, 0] = 7
    assert params.W_hh[0, 0] == 1
    with pytest.raises(ValueError, match="read-only"):
        params.W_hh[0, 0] = 2
