"""Each exercise is also solved here in plain Python, by the conventions that its prompt states."""

import itertools
import math
from dataclasses import replace
from statistics import mean

import numpy as np
import pytest

from assignments._bank import Bank
from assignments._kinds.code import fresh_copies
from assignments._marking import mark

BANK = Bank()
CELLS = list(itertools.product(range(2), range(3)))
KERNELS = {
    "gaussian": lambda D, s: math.exp(-(D**2) / (2 * s**2)),
    "exponential": lambda D, s: math.exp(-D / s),
    "cauchy": lambda D, s: 1 / (1 + D**2 / s**2),
    "triangular": lambda D, s: max(0, 1 - D / (2 * s)),
}
METRICS = {
    "euclidean": math.hypot,
    "manhattan": lambda a, b: abs(a) + abs(b),
    "chebyshev": lambda a, b: max(abs(a), abs(b)),
}


def least(values):
    """The place of the smallest, which must be clearly so."""
    first, second = sorted(values)[:2]
    assert second - first > 1e-3
    return values.index(first)


def moved(w, x, fraction):
    return [a + fraction * (b - a) for a, b in zip(w, x, strict=True)]


def touch(a, b, neighbours):
    return a != b and math.dist(a, b) < (1.5 if neighbours == 8 else 1.1)


def update(g, c=None):
    squares = [math.dist(g.x, w) ** 2 for w in (g.w1, g.w2)]
    c = least(squares) if c is None else c
    return (
        squares,
        "ab"[c],
        *(moved(w, g.x, g.eta * (1 if i == c else g.influence)) for i, w in enumerate((g.w1, g.w2))),
    )


def winner(g):
    distances = [math.dist(g.x, w) for w in g.W]
    return "abcd"[least(distances)], min(distances)


def order_matters(g):
    weights = [g.eta * (1 - g.eta) ** age for age in (2, 1, 0)]
    return [(1 - g.eta) ** 3 * g.w + np.dot(weights, order) for order in (g.examples, g.examples[::-1])]


def radius_limits(g):
    c, shifts = least([abs(g.x - w) for w in g.w]), [g.eta * (g.x - w) for w in g.w]
    return [shift * (i == c) for i, shift in enumerate(shifts)], shifts


def schedule(g):
    narrow = next(t for t in range(g.T) if g.sigma_0 * (g.sigma_f / g.sigma_0) ** (t / (g.T - 1)) < 1)
    return g.eta_0 * (g.eta_f / g.eta_0) ** (g.t / (g.T - 1)), narrow


def standardise(g):
    scaled = [sum(((g.x[j] - w[j]) / g.deviation[j]) ** 2 for j in (0, 1)) for w in g.W]
    before, after = least([math.dist(g.x, w) for w in g.W]), least(scaled)
    assert before != after
    return "abc"[before], scaled, "abc"[after]


def two_errors(g):
    ranked = [sorted((abs(x - g.w[r][c]), (r, c)) for r, c in CELLS) for x in g.examples]
    assert len(ranked) == 5 and all(a[0] < b[0] < c[0] for a, b, c, *_ in ranked)
    return mean(a[0] for a, *_ in ranked), mean(not touch(a[1], b[1], g.neighbours) for a, b, *_ in ranked)


def u_matrix(g):
    def value(col):
        return mean(abs(g.w[0][col] - g.w[r][c]) for r, c in CELLS if touch((0, col), (r, c), g.neighbours))

    return [[value(col) for col in range(3)]]


def hit_counts(g):
    winners = [least([abs(x - w) for w in g.w]) for x in g.examples]
    assert len(set(winners)) < 5
    return [[winners.count(unit) for unit in range(5)]]


def labels(g):
    chosen = [least([-a, -b]) for a, b in g.seen]
    return [sum(row[k] for row, k in zip(table, chosen, strict=True)) / n for table, n in ((g.seen, 25), (g.new, 20))]


BY_HAND = {
    "som-update": update,
    "som-winner": winner,
    "som-two-spaces": lambda g: (divmod(g.unit, g.cols), g.rows * g.cols * g.d),
    "som-neighbourhood": lambda g: [KERNELS["gaussian"](math.dist(g.r_c, g.r_i), g.sigma)],
    "som-order-matters": order_matters,
    "som-radius-limits": radius_limits,
    "som-schedule": schedule,
    "som-standardise": standardise,
    "som-two-errors": two_errors,
    "som-u-matrix": u_matrix,
    "som-hit-counts": hit_counts,
    "som-labels": labels,
}


def marked(variant, answers):
    return mark(variant, dict(zip(variant.exercise.parts, answers, strict=True)))


@pytest.mark.parametrize("exercise", BY_HAND)
def test_working_by_hand_earns_every_point(exercise):
    for variant in [BANK.textbook(exercise), *(BANK.draw(exercise, seed) for seed in range(20))]:
        assert {part.verdict for part in marked(variant, BY_HAND[exercise](variant.given)).parts} == {"right"}


def test_the_textbook_update_is_the_chapters():
    typed = ["0,26; 0,42", "a", "(0.65, 0.65, 0.60)", "0.48 0.3 0.48"]
    assert marked(BANK.textbook("som-update"), typed).fraction == 1


@pytest.mark.parametrize("seed", range(8))
def test_one_slip_in_the_update_costs_points_once(seed):
    variant = BANK.draw("som-update", seed)
    squares, letter, *_ = update(variant.given)
    _, *from_wrong_winner = update(variant.given, c="ba".index(letter))
    result = marked(variant, [squares, *from_wrong_winner])
    assert [part.verdict for part in result.parts] == ["right", "wrong", "follow-through", "follow-through"]
    assert (result.earned, result.mistakes) == (3, ("picks-farthest",))
    assert [part.earned for part in marked(variant, [squares[::-1], *from_wrong_winner]).parts] == [0, 1, 1, 1]
    assert marked(variant, [[9, 9], from_wrong_winner[0], variant.given.w1, variant.given.w2]).earned == 0


def epoch_in_loops(kernel, metric, number=float):
    def som_epoch(X, W, R, eta, sigma):
        W = [[number(v) for v in w] for w in W]
        for x in X:
            c = least([math.dist(x, w) ** 2 for w in W])
            H = [KERNELS[kernel](METRICS[metric](*(r - R[c])), sigma) for r in R]
            W = [[number(v) for v in moved(w, x, eta * h)] for w, h in zip(W, H, strict=True)]
        return W

    return som_epoch


def code_credit(part, function):
    return part.kind.credit(
        part.kind.accept([function(*fresh_copies(c)) for c in part.cases], part.key, "en"), part.key
    )


@pytest.fixture(scope="module")
def epochs():
    return [BANK.draw("som-grid-epoch", seed) for seed in range(40)]


def test_an_epoch_in_loops_or_in_float32_passes(epochs):
    for variant, number in itertools.product(epochs, (float, np.float32)):
        grid, epoch = variant.parts
        assert code_credit(grid, lambda rows, cols: list(itertools.product(range(rows), range(cols)))) == 1
        assert code_credit(epoch, epoch_in_loops(variant.given.kernel, variant.given.metric, number)) == 1


def test_a_classmates_epoch_earns_nothing_unless_the_specification_is_the_same(epochs):
    specifications = [(variant.given.kernel, variant.given.metric) for variant in epochs]
    assert mean(a == b for a, b in itertools.combinations(specifications, 2)) < 0.12
    solutions = {}
    for specification, variant in zip(specifications, epochs, strict=True):
        exec(variant.solution_code, solutions.setdefault(specification, {"np": np}))
    for own, variant in zip(specifications, epochs, strict=True):
        hidden = variant.parts[1]
        visible = replace(hidden, cases=hidden.examples)
        for specification, namespace in solutions.items():
            for part in (hidden, visible):
                assert code_credit(part, namespace["som_epoch"]) == (specification == own)


def by_angle(X, W):
    """Another way to untangle: around the circle, from the widest gap."""
    angles = np.arctan2(W[:, 1], W[:, 0])
    gaps = np.diff(np.sort(angles), append=angles.min() + 2 * np.pi)
    return np.roll(W[angles.argsort()], -gaps.argmax() - 1, axis=0)


@pytest.mark.parametrize("seed", range(5))
def test_any_good_order_untangles_a_map_and_its_files_give_the_key(seed):
    variant = BANK.draw("som-untangle", seed)
    X, W = (np.loadtxt(text.decode().splitlines(), delimiter=",") for text in variant.own_files.values())
    error = np.mean([min(math.dist(x, w) for w in W) for x in X])

    def marked(untangle):
        return mark(variant, {"tangled_error": error, "untangle": [untangle(*case) for case in variant.parts[1].cases]})

    assert marked(by_angle).earned == marked(lambda X, W: by_angle(X, W)[::-1].astype("float32")).earned == 3
    assert marked(lambda X, W: W[W[:, 1].argsort()]).parts[1].mistake == "sorts-by-a-feature"
    assert marked(lambda X, W: np.linspace(W[0], W[1], len(W))).parts[1].mistake == "changes-the-prototypes"
