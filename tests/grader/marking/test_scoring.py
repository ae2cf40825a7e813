"""The points of a plain test cell, from its outputs alone."""

import pytest

from grader._judge.scoring import TooManyPoints, points_of, reports_on_stderr

WARNING = "/tmp/cell.py:3: RuntimeWarning: overflow encountered in exp\n  return np.exp(x)\n"


def result(shown):
    return {"output_type": "execute_result", "data": {"text/plain": shown}}


def stream(name, text):
    return {"output_type": "stream", "name": name, "text": text}


@pytest.mark.parametrize(
    ("shown", "points"),
    [("0", 0), ("0.5", 0.5), ("2", 2), ("np.float64(1.5)", 1.5), ("np.int64(1)", 1), ("-1", 2), ("'done'", 2)],
)
def test_a_final_number_from_zero_to_the_maximum_is_the_score(shown, points):
    assert points_of([stream("stdout", "1\n"), result(shown)], 2, stderr_fails=True) == points


def test_a_number_above_the_maximum_is_not_settled_by_a_rule():
    with pytest.raises(TooManyPoints):
        points_of([result("2.01")], 2, stderr_fails=False)


@pytest.mark.parametrize(
    ("output", "options", "points"),
    [
        ({"output_type": "error"}, {"stderr_fails": False}, 0),
        (stream("stderr", "FAILED\n"), {"stderr_fails": False}, 2),
        (stream("stderr", "FAILED\n"), {"stderr_fails": True}, 0),
        (stream("stderr", WARNING + "\n"), {"stderr_fails": True}, 2),
        (stream("stderr", WARNING + "FAILED\n"), {"stderr_fails": True}, 0),
        (stream("stderr", "Loading 50%\n"), {"stderr_fails": True, "ignored": r"\d+%"}, 2),
        (stream("stderr", "FAILED\n"), {"stderr_fails": True, "ignored": r"\d+%"}, 0),
    ],
)
def test_stderr_fails_a_test_only_where_the_instructor_reports_there(output, options, points):
    assert points_of([output], 2, **options) == points


def test_an_instructor_reports_on_stderr_if_any_cell_mentions_it():
    assert reports_on_stderr(["assert x", "unittest.main()"]) and not reports_on_stderr(["assert x"])
