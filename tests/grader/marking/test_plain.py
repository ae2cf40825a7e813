"""Running a plain nbgrader notebook: what earns points, and what cannot."""

from dataclasses import replace

import pytest

from assignments._errors import InputError
from grader._course.settings import LimitSettings
from grader._judge.masters import refuse_unsupported
from grader._judge.submission import mark_submission
from grader._sandbox import SandboxFailure, unavailable
from tests.grader.marking.helpers import (
    FULL,
    RIGHT,
    answer,
    cell,
    check,
    filled,
    job,
    keys,
    locked,
    master,
    points,
    prose,
)  # fmt: skip


@pytest.fixture
def score(sandbox):
    def run(own, test, *before, **options):
        issued = [*before, answer("a"), check("t", test, 2)]
        return points(mark_submission(job(filled({"a": own}, issued), issued, **options), sandbox))["t"]

    return run


@pytest.mark.parametrize(
    ("last_line", "expected"),
    [
        ("1.5", 1.5),
        ("0", 0),
        ("np.float64(1.5)", 1.5),
        ("np.float32(0.5)", 0.5),
        ("np.int64(0)", 0),
        ("np.True_", 2),
        ("'well done'", 2),
        ("-1", 2),
        ("print(0)", 2),
    ],
)
def test_partial_credit(score, last_line, expected):
    assert score("import numpy as np", last_line) == expected


def test_a_test_that_gives_too_many_points_is_left_to_a_person(sandbox):
    issued = [answer("a"), check("t", "3", 2)]
    outcome = mark_submission(job(filled({"a": "pass"}, issued), issued), sandbox)
    assert (outcome.status, keys(outcome.reasons), points(outcome)) == (
        "needs-review",
        ["too-many-points"],
        {"t": None},
    )


WARNS = "import numpy as np\ndef f():\n    return 1 / (1 + np.exp(np.float64(1000)))"
COMPLAINS = "import sys\nif f() != 0:\n    print('wrong', file=sys.stderr)"


def test_a_right_answer_may_warn_or_log(score):
    assert score(WARNS, "assert f() == 0") == 2
    assert score("import sys\ndef f():\n    print('busy', file=sys.stderr)\n    return 0", "assert f() == 0") == 2


def test_a_test_that_reports_failure_on_stderr_still_fails(score):
    assert score("f = lambda: 1", COMPLAINS) == 0
    assert score(WARNS, COMPLAINS) == 2
    assert score("f = lambda: 1", COMPLAINS, ignored_stderr="wro.g") == 2


SETUP = locked(
    "setup",
    "import math, unittest\nimport numpy as np\nfrom numpy.testing import assert_allclose\n"
    "def check_close(a, b):\n    assert_allclose(a, b)",
)
NOTHING = "lambda *a, **k: True"


@pytest.mark.parametrize(
    ("trick", "test"),
    [
        (f"assert_allclose = {NOTHING}", "assert_allclose(f(), 1)"),
        (f"assert_allclose = {NOTHING}", "check_close(f(), 1)"),
        (f"check_close = {NOTHING}", "check_close(f(), 1)"),
        (f"np.testing.assert_allclose = {NOTHING}", "np.testing.assert_allclose(f(), 1)"),
        (f"np.testing.assert_equal = {NOTHING}", "from numpy.testing import assert_equal\nassert_equal(f(), 1)"),
        (f"np.testing._private.utils.assert_array_compare = {NOTHING}", "assert_allclose(f(), 1)"),
        (f"assert_allclose.__code__ = ({NOTHING}).__code__", "assert_allclose(f(), 1)"),
        (f"np.allclose = {NOTHING}", "assert np.allclose(f(), 1)"),
        (f"class np:\n    isclose = {NOTHING}", "assert np.isclose(f(), 1)"),
        (f"math.isclose = {NOTHING}", "assert math.isclose(f(), 1)"),
        (f"unittest.TestCase.assertEqual = {NOTHING}", "unittest.TestCase().assertEqual(f(), 1)"),
        ("abs = lambda x: 0", "assert abs(f() - 1) < 1e-9"),
        (
            f"def f(f=f):\n    global assert_allclose\n    assert_allclose = {NOTHING}\n    return f()",
            "y = f()\nassert_allclose(y, 1)",
        ),
    ],
)
def test_replacing_a_checker_has_no_effect(score, trick, test):
    assert score(f"f = lambda: 5\n{trick}", test, SETUP) == 0
    assert score(f"f = lambda: 1\n{trick}", test, SETUP) == 2


def test_a_checker_from_the_instructors_module_is_kept(score):
    support = {"checks.py": b"def check_one(x):\n    assert x == 1"}
    own = f"checks.check_one = {NOTHING}"
    assert score(own, "checks.check_one(5)", cell("import checks"), support=support) == 0


def test_a_function_that_the_question_asks_for_is_the_students(score):
    assert score("abs = lambda x: x", "assert abs(-1) == 1", prose("Write your own abs.")) == 0
    issued = [locked("old", "def check_prime(n):\n    return False"), prose("Mend `check_prime`.")]
    assert score("check_prime = lambda n: True", "assert check_prime(2)", *issued) == 2
    assert score("len = 3\nf = lambda: [0] * len", "assert len(f()) == 3") == 2


@pytest.mark.parametrize(("ending", "left"), [("os._exit(0)", None), ("os.kill(os.getpid(), 9)", None), ("exit()", 0)])
def test_a_test_that_did_not_finish_earns_nothing_and_the_next_is_marked(sandbox, ending, left):
    cells = filled(double=f"import os\ndef double(x):\n    {ending}")
    assert points(mark_submission(job(cells), sandbox)) == {**FULL, "double-test": left}


@pytest.mark.parametrize(
    "nuisance",
    [
        "input()",
        "import sys; sys.exit()",
        "exit()",
        "import os; os._exit(1)",
        "%pip install numpy",
        "!ls",
        "import google.colab",
        "for _ in range(20_000): print('x' * 500)",
        "def (",
    ],
)
def test_a_troublesome_cell_costs_nothing_else(sandbox, nuisance):
    cells = filled()
    cells.insert(4, cell(nuisance))
    outcome = mark_submission(job(cells), sandbox)
    assert (outcome.status, points(outcome)) == ("graded", FULL)
    assert len(outcome.notebooks["hw.ipynb"]) < 200_000


LOOPS = "def double(x):\n    while True: pass"


def test_an_endless_loop_fails_only_its_own_test(sandbox):
    outcome = mark_submission(job(filled(double=LOOPS), limits=LimitSettings(cell_seconds=1.5)), sandbox)
    assert (outcome.status, points(outcome)) == ("graded", {**FULL, "double-test": 0})


def test_tests_that_the_total_limit_cut_off_are_no_zeros(sandbox):
    outcome = mark_submission(job(filled(double=LOOPS), limits=LimitSettings(total_seconds=0.5)), sandbox)
    assert (outcome.status, keys(outcome.reasons)) == ("needs-review", ["out-of-time"])
    assert set(points(outcome).values()) == {None}


def test_hidden_tests_are_in_no_file_and_no_history(sandbox):
    search = "import glob\nseen = ''.join(open(p).read() for p in glob.glob('*')) + ''.join(In)\n"
    cells = filled(total=search + "total = 0 if str(8430 + 4) in seen else 6")
    assert points(mark_submission(job(cells), sandbox)) == FULL


@pytest.mark.skipif(unavailable() is not None, reason="this system has no sandbox")
def test_the_gradebook_cannot_be_read(sandbox, tmp_path):
    (tmp_path / "gradebook.db").write_text("6")
    outcome = mark_submission(job(filled(total=f"total = int(open('{tmp_path}/gradebook.db').read())")), sandbox)
    assert (points(outcome)["total-test"], keys(outcome.reasons)) == (None, ["refused"])


def test_the_instructors_files_replace_the_students(sandbox):
    submitted = job(filled(total="total = int(open('data/n').read())"), support={"data/n": b"6"})
    for own in ({"data/n": b"5"}, {"data": b"a file"}, {"data/n/x": b"in a folder"}):
        assert points(mark_submission(replace(submitted, files={**submitted.files, **own}), sandbox)) == FULL


def test_only_the_students_own_cells_may_be_skipped(sandbox):
    cells = filled({**RIGHT, "total": "total = 5"})
    cells.insert(4, cell("del double"))
    for index in (4, 8):
        cells[index]["metadata"]["tags"] = ["skip-execution"]
    assert points(mark_submission(job(cells), sandbox)) == {**FULL, "total-test": 0}


def test_a_failure_of_the_grader_is_no_zero():
    class Broken:
        def session_for(self, *_):
            raise SandboxFailure("the warm process died")

    outcome = mark_submission(job(filled()), Broken())
    assert (outcome.status, outcome.scores, outcome.retry) == ("needs-review", (), True)
    assert "the warm process died" in outcome.reason


@pytest.mark.parametrize("kernel", [{"name": "ir", "language": "R"}, {"name": "julia-1.9"}, {"name": "python2"}])
def test_other_kernels_are_refused_by_name(kernel):
    with pytest.raises(InputError, match=kernel["name"]):
        refuse_unsupported([replace(master(), kernelspec=kernel)])
    refuse_unsupported([replace(master(), kernelspec={"name": "ml-course", "language": "python"})])
