import math

import numpy as np
import pytest
from minisom import MiniSom
from numpy.testing import assert_allclose, assert_array_equal

from reference import som

GRIDS = [(3, 3), (2, 5), (4, 3), (1, 6)]
x, W2 = (0.8, 0.7, 0.4), [(0.5, 0.6, 0.8), (0.4, 0.2, 0.5)]


def pair(rows, cols, **options):
    """Data, prototypes and positions, and a MiniSom that starts from the same prototypes."""
    rng = np.random.default_rng([rows, cols])
    X, W = rng.normal(size=(40, 4)), rng.normal(size=(rows * cols, 4))
    oracle = MiniSom(rows, cols, 4, **options)
    oracle.get_weights()[:] = W.reshape(rows, cols, 4)
    return X, W, som.grid_positions(rows, cols), oracle


def test_the_chapters_worked_update():
    assert_allclose(som.squared_distances(x, W2), [0.26, 0.42])
    assert_allclose(som.move(W2[0], x, 0.5), [0.65, 0.65, 0.60])
    assert_allclose(som.move(W2[1], x, 0.5 * 0.4), [0.48, 0.30, 0.48])
    sigma = math.sqrt(-1 / (2 * math.log(0.4)))  # makes the neighbour's influence 0.4
    bmu, W = som.step(x, W2, som.grid_positions(1, 2), 0.5, sigma)
    assert bmu == 0
    assert_allclose(W, [(0.65, 0.65, 0.60), (0.48, 0.30, 0.48)])


def test_positions_go_row_by_row():
    assert som.grid_positions(2, 3).tolist() == [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2]]
    assert som.grid_positions(2, 1).tolist() == [[0, 0], [1, 0]]


@pytest.mark.parametrize("grid", GRIDS)
def test_every_step_agrees_with_minisom(grid):
    X, W, R, oracle = pair(*grid, sigma=1.3, learning_rate=0.4)
    whole_epoch = som.epoch(X, W, R, 0.4, 1.3)
    for example in X:
        winner = oracle.winner(example)
        oracle.update(example, winner, 0, 1)
        bmu, W = som.step(example, W, R, 0.4, 1.3)
        assert tuple(R[bmu]) == winner
        assert_allclose(W, oracle.get_weights().reshape(W.shape), atol=1e-12)
    assert_array_equal(whole_epoch, W)


@pytest.mark.parametrize("grid", GRIDS)
def test_training_agrees_with_minisom_given_the_same_schedules(grid):
    X, W, R, oracle = pair(*grid)
    etas, sigmas = np.geomspace(0.5, 0.01, 120), np.geomspace(2, 0.3, 120)
    oracle._learning_rate_decay_function = lambda _, t, T: etas[t]
    oracle._sigma_decay_function = lambda _, t, T: sigmas[t]
    oracle.train(X, 120)
    assert_allclose(som.train(X, W, R, 3, (0.5, 0.01), (2, 0.3)), oracle.get_weights().reshape(W.shape), atol=1e-12)


@pytest.mark.parametrize("grid", GRIDS)
def test_measures_agree_with_minisom(grid):
    X, W, R, oracle = pair(*grid)
    assert som.quantization_error(X, W) == pytest.approx(oracle.quantization_error(X))
    assert som.topographic_error(X, W, R) == pytest.approx(oracle.topographic_error(X))
    assert_array_equal(som.hit_counts(X, W).reshape(grid), oracle.activation_response(X))
    for scaling in ("mean", "sum"):
        U = som.u_matrix(W, R, average=scaling == "mean").reshape(grid)
        assert_allclose(U / U.max(), oracle.distance_map(scaling))
    labels = ["left" if example[0] < 0 else "right" for example in X]
    votes = oracle.labels_map(X, labels)
    expected = [votes[unit].most_common(1)[0][0] if unit in votes else None for unit in np.ndindex(grid)]
    assert som.project_labels(X, labels, W) == expected


def test_diagonals_touch_only_with_eight_neighbours():
    R, W = som.grid_positions(2, 2), [[0], [10], [20], [1]]
    assert som.topographic_error([[0.4], [9]], W, R) == 0
    assert som.topographic_error([[0.4], [9]], W, R, neighbours=4) == 0.5
    assert_allclose(som.u_matrix(W, R, 4), [15, 9.5, 19.5, 14])
    assert som.u_matrix(W, R, 8, average=False)[0] == 31


@pytest.mark.parametrize(("metric", "d"), [("euclidean", 5), ("manhattan", 7), ("chebyshev", 4)])
def test_kernels_and_metrics(metric, d):
    expected = {
        "gaussian": math.exp(-d * d / 72),
        "exponential": math.exp(-d / 6),
        "cauchy": 36 / (36 + d * d),
        "triangular": (12 - d) / 12,
    }
    for kernel in som.KERNELS:
        options = {"kernel": kernel, "metric": metric}
        assert_allclose(som.neighbourhood([(1, 1), (4, 5)], 0, 6, **options), [1, expected[kernel]])
        trained = som.train([[0]], [[0], [1]], [(1, 1), (4, 5)], 1, (0.5, 0.1), (6, 1), **options)
        assert_allclose(trained, [[0], [1 - 0.5 * expected[kernel]]])


def test_the_defaults_are_a_gaussian_of_euclidean_distance_and_eight_neighbours():
    R = [(1, 1), (4, 5)]
    assert_allclose([som.grid_distances(R, 0), som.neighbourhood(R, 0, 5)], [[0, 5], [1, math.exp(-0.5)]])
    assert som.adjacent(som.grid_positions(3, 3))[4].sum() == 8


def test_a_tie_goes_to_the_lowest_index():
    R = som.grid_positions(1, 40)
    for W in np.random.default_rng(0).integers(2, size=(20, 40, 1)):
        first, second = np.flatnonzero(W == 0)[:2]
        assert som.best_matching_unit([0], W) == first
        assert som.topographic_error([[0]], W, R) == (second - first > 1)


def test_pixels_do_not_wrap_around():
    assert som.squared_distances(np.uint8([0]), np.uint8([[200]])) == [40_000]


def test_each_epoch_is_shuffled_afresh_if_a_generator_is_given():
    X, W, R, _ = pair(2, 3)
    rng = np.random.default_rng(0)
    expected = som.epoch(np.vstack([rng.permutation(X), rng.permutation(X)]), W, R, 0.5, 1)
    assert_allclose(som.train(X, W, R, 2, (0.5, 0.5), (1, 1), np.random.default_rng(0)), expected)


def test_a_vanishing_radius_moves_only_the_winner():
    assert_allclose(som.step(x, W2, som.grid_positions(1, 2), 0.5, 1e-9)[1], [(0.65, 0.65, 0.60), W2[1]])


def test_schedules_reach_both_ends():
    assert_allclose(som.schedule(0.8, 0.1, 4), [0.8, 0.4, 0.2, 0.1])
    assert_allclose(som.schedule(0.8, 0.1, 2), [0.8, 0.1])
    assert_allclose(som.schedule(0.8, 0.1, 1), [0.8])


def test_standardising():
    X = [[1, 100, 0.1], [3, 500, 0.1], [2, 300, 0.1]]
    root = math.sqrt(1.5)
    assert_allclose(som.standardise(X), [[-root, -root, 0], [root, root, 0], [0, 0, 0]], atol=1e-12)
    assert_allclose(som.standardise([[4, 300, 1.1]], like=X), [[2 * root, 0, 1]])
    assert_allclose(som.standardise([[0.1], [0.3]]), [[-1], [1]])


def test_random_and_sampled_prototypes_lie_among_the_data():
    rng = np.random.default_rng(0)
    X = rng.normal([0, 100, -5], 1, (12, 3))
    W = som.random_prototypes(X, 50, rng)
    assert W.shape == (50, 3) and (X.min(axis=0) <= W).all() and (X.max(axis=0) >= W).all()
    assert sorted(som.sampled_prototypes(X, 12, rng).tolist()) == sorted(X.tolist())
    assert all(w in X.tolist() for w in som.sampled_prototypes(X, 30, rng).tolist())


@pytest.mark.parametrize("grid", [(2, 5), (5, 2)])
def test_principal_prototypes_put_the_long_side_on_the_first_component(grid):
    X = np.random.default_rng(0).normal(size=(200, 3)) @ [[3, 1, 0], [0, 1, 1], [0, 0, 0.2]] + 7
    variances, vectors = np.linalg.eigh(np.cov(X.T, bias=True))
    W = som.principal_prototypes(X, som.grid_positions(*grid) + np.array([3, -8])).reshape(*grid, 3)
    W = W if grid[0] == 5 else W.swapaxes(0, 1)
    assert_allclose(W.mean(axis=(0, 1)), X.mean(axis=0))
    assert_allclose(abs((W[-1, 0] - W[0, 0]) @ vectors), [0, 0, 2 * variances[2] ** 0.5], atol=1e-9)
    assert_allclose(abs((W[0, -1] - W[0, 0]) @ vectors), [0, 2 * variances[1] ** 0.5, 0], atol=1e-9)


def test_principal_prototypes_of_one_feature_on_a_line():
    assert_allclose(sorted(som.principal_prototypes([[1], [5]], som.grid_positions(1, 3)).ravel()), [1, 3, 5])
    assert_allclose(sorted(som.principal_prototypes([[1, 2], [5, 2]], [[0, 0], [0, 1]]).tolist()), [[1, 2], [5, 2]])


def test_training_orders_a_map_only_if_the_radius_starts_wide():
    rng = np.random.default_rng(1)
    X, R = rng.uniform(size=(150, 2)), som.grid_positions(4, 6)
    start = som.random_prototypes(X, 24, rng)
    wide, narrow = (som.train(X, start, R, 6, (0.5, 0.05), sigma, rng) for sigma in [(3, 0.5), (0.01, 0.01)])
    assert som.topographic_error(X, wide, R) < 0.05 < 0.5 < som.topographic_error(X, narrow, R)
    assert som.quantization_error(X, wide) < som.quantization_error(X, start)


def test_arguments_are_never_written_to_or_returned():
    X, W, R, _ = pair(2, 3)
    for array in (X, W, R):
        array.flags.writeable = False
    rng = np.random.default_rng(0)
    results = [
        som.step(X[0], W, R, 0.5, 1)[1],
        som.move(W[0], X[0], 0),
        som.epoch(X[:0], W, R, 0.5, 1),
        som.train(X, W, R, 0, (0.5, 0.1), (1, 0.5), rng),
        som.train(X, W, R, 1, (0.5, 0.1), (1, 0.5), rng),
        som.standardise(X),
        som.sampled_prototypes(X, 6, rng),
        som.principal_prototypes(X, R),
        som.u_matrix(W, R),
    ]
    assert not any(np.shares_memory(result, given) for result in results for given in (X, W, R))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: som.step([1, 2], W2, [[0], [1]], 0.5, 1), r"x has shape \(2,\).*\(3,\)"),
        (lambda: som.step(x, W2, som.grid_positions(2, 2), 0.5, 1), r"R has shape \(4, 2\).*\(2, q\)"),
        (lambda: som.move(x, [1], 0.5), r"x has shape \(1,\).*\(3,\)"),
        (lambda: som.quantization_error([[1]], W2), r"X has shape \(1, 1\).*\(N, 3\)"),
        (lambda: som.topographic_error([x], W2, [[0]]), r"R has shape \(1, 1\).*\(2, q\)"),
        (lambda: som.epoch([x], W2, [[0], [1]], [0.5, 0.4], 1), r"eta has shape \(2,\).*\(1,\)"),
        (lambda: som.topographic_error([x], W2, [[0], [1]], neighbours=6), "4 or 8"),
        (lambda: som.topographic_error([x], W2[:1], [[0]]), "two units"),
        (lambda: som.neighbourhood([[0]], 0, 0), "positive"),
        (lambda: som.neighbourhood([[0]], 0, 1, kernel="hat"), "gaussian"),
        (lambda: som.neighbourhood([[0]], 0, 1, metric="cosine"), "euclidean"),
        (lambda: som.schedule(1, 0, 5), "positive"),
        (lambda: som.schedule(0, 1, 5), "positive"),
        (lambda: som.grid_positions(0, 3), "one row"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
