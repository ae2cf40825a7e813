import numpy as np
import pytest
from scipy import stats

from grader._quizzes.item_analysis import difficulty, discrimination, histogram, reliability


def simulated_scores(seed, students=40, questions=6):
    rng = np.random.default_rng(seed)
    return (rng.normal(size=(students, 1)) + rng.normal(size=(students, questions)) > 0).astype(float)


@pytest.mark.parametrize("seed", range(5))
def test_discrimination_is_scipys_point_biserial_against_the_other_questions(seed):
    scores = simulated_scores(seed)
    expected = stats.pointbiserialr(scores[:, 0], scores[:, 1:].sum(axis=1)).statistic
    assert discrimination(scores[:, 0].tolist(), scores.sum(axis=1).tolist()) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_reliability_is_hoyts_coefficient_from_scipys_analysis_of_variance(seed):
    scores = simulated_scores(seed) * np.random.default_rng(seed).uniform(0.5, 2, size=(40, 6))
    # With each question's mean removed, the F between students gives alpha = 1 - 1/F, once the
    # residual's degrees of freedom are corrected from n(k-1) to (n-1)(k-1).
    f = stats.f_oneway(*(scores - scores.mean(axis=0))).statistic * 39 / 40
    assert reliability(scores.tolist()) == pytest.approx(1 - 1 / f)


def test_too_few_students_give_no_figure():
    scores = simulated_scores(0, students=10)
    item, total = scores[:, 0].tolist(), scores.sum(axis=1).tolist()
    assert None not in (discrimination(item, total), reliability(scores.tolist()))
    assert discrimination(item[:9], total[:9]) is reliability(scores[:9].tolist()) is reliability([]) is None
    assert difficulty([1, 0, 0, 1]) is None
    assert difficulty([1, 0, 0, 1, 0.5]) == 0.5


def test_what_does_not_vary_gives_no_figure():
    assert discrimination([1] * 12, list(range(12))) is None
    assert discrimination([0.1, 0.7] * 6, [0.1 + 0.2, 0.7 + 0.2] * 6) is None
    assert reliability([[0, 1], [1, 0]] * 6) is reliability([[0], [1]] * 6) is None


def test_histogram_edges():
    assert histogram([0, 9.99, 10, (0.1 + 0.7) * 100, 99, 100]) == (2, 1, 0, 0, 0, 0, 0, 0, 1, 2)
