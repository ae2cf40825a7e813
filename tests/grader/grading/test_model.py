"""The model solution runs in the same sandbox, and losses that it shares are held."""

import json
from dataclasses import replace

from grader._course.folder import open_course
from grader._course.issued import read_plan
from grader._homework.run.grade import Options, grade
from grader._homework.run.model import ModelSolution, compare_with_model
from grader._judge.submission import mark_submission
from grader._sandbox import Sandbox
from tests.grader.grading.helpers import by_hand, hand_in, points
from tests.grader.marking.personal import Class, scores
from tests.grader.sandbox.helpers import needs_sandbox


def graded(root):
    return grade(open_course(root), "hw", Options(jobs=1))


def test_a_test_that_the_model_fails_too_is_held_until_it_is_put_right(ungraded):
    data = ungraded / "source/hw/data/n.txt"
    data.write_text("20")
    hand_in(ungraded, "di", "def double(x):\n    return x / 0")
    report = graded(ungraded)
    assert [warning for warning in report.warnings if "model solution" in warning and "hidden" in warning] != []
    assert len(report.warnings) == 1
    assert points(ungraded) == {"ana": "needs-review", "bo": "needs-review", "cy": "needs-review", "di": 0}
    data.write_text("21")
    assert graded(ungraded).warnings == []
    assert points(ungraded) == {"ana": 8, "bo": 2, "cy": "unmarked", "di": 0}


def test_marking_the_cell_by_hand_ends_that_review(ungraded):
    (ungraded / "source/hw/data/n.txt").write_text("20")
    graded(ungraded)
    by_hand(ungraded, "ana", "hidden", 6)
    graded(ungraded)
    assert points(ungraded)["ana"] == 8


def test_the_model_is_not_run_unless_somebody_loses_points(ungraded):
    path = ungraded / "source/hw/p1.ipynb"
    path.write_text(path.read_text().replace("2 * x", "x / 0"))
    assert grade(open_course(ungraded), "hw", Options(students=("ana",))).warnings == []
    [warning] = graded(ungraded).warnings
    assert "shown, hidden" in warning and points(ungraded)["bo"] == 2
    assert graded(ungraded).warnings == []


@needs_sandbox
def test_a_personal_assignments_model_is_made_from_what_was_issued(tmp_path):
    class_ = Class.release(tmp_path / "course")
    job = class_.job(class_.solved(shift="shift = lambda x: x", twice="doubled = 0"))
    solution = {"shift/solution.jinja": b"def shift(x):\n    return np.float(x) + 1"}
    broken = replace(job, personal=replace(job.personal, exercises={**job.personal.exercises, **solution}))
    with Sandbox() as sandbox:
        for each, shift in ((job, 0), (broken, None)):
            model = ModelSolution(read_plan(class_.root, "hw"), {})
            outcome, warning = compare_with_model(model, each, mark_submission(each, sandbox), sandbox)
            assert (scores(outcome)["shift"], scores(outcome)["twice"], bool(warning)) == (shift, 0, shift is None)


def test_the_model_fills_in_the_handout_that_an_earlier_version_issued(tmp_path):
    class_ = Class.release(tmp_path / "course")
    job = class_.job(class_.solved())
    older = replace(job.personal, issued=job.personal.issued.replace(b"# Run this cell first", b"# Run me first"))
    model = ModelSolution(read_plan(class_.root, "hw"), {}).handed_in(replace(job, personal=older))
    sources = {cell["id"]: cell["source"] for cell in json.loads(model.files["hw.ipynb"])["cells"]}
    assert sources["setup"].startswith("# Run me first") and "successor = x + 1" in sources["shift-answer"]
