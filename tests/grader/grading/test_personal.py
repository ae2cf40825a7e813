"""A class with personal variants, from release to mark."""

import json
import shutil

import pytest

from assignments._bank import Bank
from grader._admin.simulation import simulated_notebook
from grader._course.folder import Course
from grader._course.issued import read_issued
from grader._homework.run import inputs as jobs
from grader._sandbox import unavailable
from tests.grader.grading.helpers import marks, points, stock_totals

pytestmark = pytest.mark.skipif(bool(unavailable()), reason="needs the sandbox")


def submit(root, student, effort, variant_of=None):
    notebook = simulated_notebook(Course.open(root), read_issued(root, "hw", variant_of or student), effort)
    (root / "submitted" / student / "hw").mkdir(parents=True, exist_ok=True)
    (root / "submitted" / student / "hw/hw.ipynb").write_text(json.dumps(notebook))


@pytest.fixture
def course(gabarito, tmp_path):
    root = tmp_path / "course"
    gabarito("init", root)
    with (root / "course.toml").open("a") as settings:
        settings.write('\n[assignments.hw]\nexercises = ["rnn-parameter-count", "rnn-forward"]\n')
    (tmp_path / "class.csv").write_text("id,name\nana,Ana\nbo,Bo\ncy,Cy\ndi,Di\n")
    gabarito("roster", "import", tmp_path / "class.csv", cwd=root)
    gabarito("release", "hw", cwd=root)
    submit(root, "ana", "right")
    return root


def test_each_student_is_marked_against_their_own_variant(course, run, gabarito):
    submit(course, "bo", "blank")
    submit(course, "cy", "right", variant_of="ana")
    submit(course, "stranger", "right", variant_of="ana")
    run()
    full = marks(course)["ana"].max_points
    assert points(course) == {"ana": full, "bo": 0, "cy": "needs-review", "di": "missing", "stranger": "needs-review"}
    assert stock_totals(course)["ana"] == full > 0
    assert "belongs to ana" in marks(course)["cy"].reason and "Nothing was issued" in marks(course)["stranger"].reason
    assert (course / "feedback/ana/hw/hw.html").exists()
    gabarito("settle", "hw", "cy", "--accept", cwd=course)
    assert run()["graded"] == 1
    assert points(course)["cy"] < full and "someone else" in " ".join(marks(course)["cy"].repairs)


def test_changed_exercise_code_regrades_and_a_moved_course_does_not(course, run, gabarito, tmp_path, monkeypatch):
    run()
    moved = shutil.copytree(course, tmp_path / "elsewhere", copy_function=shutil.copy)
    assert gabarito("grade", "hw", "--json", cwd=moved).json["graded"] == 0
    (course / "exercises").mkdir(exist_ok=True)
    (course / "exercises/shared.py").write_text("TOLERANCE = 0.1")
    assert run()["graded"] == 1
    monkeypatch.setattr(jobs, "own_code", lambda personal: "a corrected reference")
    assert run()["graded"] == 1
    before = points(course)
    edited = shutil.copytree(Bank().folder("rnn-forward"), course / "exercises/rnn-forward")
    next(edited.glob("*.py")).write_text("exercise = (")
    assert "SyntaxError" in gabarito("grade", "hw", cwd=course, expect=2).err
    assert points(course) == before
