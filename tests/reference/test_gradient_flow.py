from fractions import Fraction

import autograd
import autograd.numpy as anp
import numpy as np
import pytest

from reference import gradient_flow as flow


def test_scalar_norms_are_the_powers():
    assert flow.scalar_norms(-0.5, 3).tolist() == [1, 0.5, 0.25, 0.125]
    assert flow.scalar_norms(2, 70)[-1] == 2.0**70


@pytest.mark.parametrize(
    ("lam", "threshold"),
    [("1.1", "1.5"), ("2", "1"), ("0.9", "0.01"), ("0.1", "0.001"), ("-0.5", "0.125"), ("1.1", "1000"), ("5", "125")],
)
def test_steps_until_agrees_with_exact_arithmetic(lam, threshold):
    size, limit = abs(Fraction(lam)), Fraction(threshold)
    first = next(t for t in range(999) if (size**t <= limit if size < 1 else size**t >= limit))
    assert flow.steps_until(float(lam), float(threshold)) == first


@pytest.mark.parametrize(("lam", "threshold"), [(0, 0.5), (1, 2), (0.5, 2), (2, 0.5), (0.5, 0)])
def test_a_threshold_out_of_reach_is_refused(lam, threshold):
    with pytest.raises(ValueError, match="towards"):
        flow.steps_until(lam, threshold)


@pytest.mark.parametrize("activation", ["tanh", "arctan"])
def test_jacobian_products_match_autograd(activation):
    rng = np.random.default_rng(0)
    W, drive = flow.recurrent_matrix(3, 1.2, rng), rng.normal(size=(5, 3))

    def run(h, steps):
        for u in drive[:steps]:
            h = getattr(anp, activation)(u + anp.dot(W, h))
        return h

    products = [autograd.jacobian(run)(np.zeros(3), steps) for steps in range(6)]
    options = {} if activation == "tanh" else {"activation": activation}
    np.testing.assert_allclose(flow.jacobian(W, drive[0], **options), products[1], atol=1e-9)
    norms = flow.jacobian_norms(W, 5, drive, **options)
    np.testing.assert_allclose(norms, [np.linalg.norm(p, 2) for p in products], atol=1e-9)


@pytest.mark.parametrize("radius", [0.5, 1.0, 1.5])
def test_the_spectral_radius_sets_the_long_run_rate(radius):
    W = flow.recurrent_matrix(6, radius, np.random.default_rng(1))
    assert flow.jacobian_norms(W, 200)[-1] ** (1 / 200) == pytest.approx(radius, rel=0.02)


def test_relu_has_slope_zero_at_zero():
    assert flow.jacobian(np.eye(3), [-1, 0, 1], activation="relu").diagonal().tolist() == [0, 0, 1]


def test_saturation_makes_gradients_vanish_despite_a_large_radius():
    rng = np.random.default_rng(2)
    assert flow.jacobian_norms(flow.recurrent_matrix(6, 1.5, rng), 40, rng.normal(0, 3, (40, 6)))[-1] < 1e-6


def test_extreme_products_end_in_zero_or_infinity():
    assert flow.jacobian_norms(flow.recurrent_matrix(2, 0, np.random.default_rng(0)), 3).tolist() == [1, 0, 0, 0]
    assert flow.jacobian_norms(1e6 * np.eye(2), 60)[-1] == np.inf
    with pytest.raises(ValueError, match=r"\(2, 3\).*\(2, 2\)"):
        flow.jacobian_norms(np.ones((2, 3)), 3)
