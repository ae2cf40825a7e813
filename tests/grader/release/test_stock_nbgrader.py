"""nbgrader's real commands, in a folder that Gabarito made."""

import csv
import json
import shutil
import subprocess
import sys

import pytest
from nbgrader.api import Gradebook

from assignments._notebook.handout import notebook_text
from grader._admin.create import create_course
from grader._admin.simulation import simulated_notebook
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.issued import read_issued
from grader._course.roster import Student, write_roster
from grader._homework.release import release
from grader._homework.run.grade import grade

CLASS = {"right": "right", "partly": "partly right", "blank": "blank"}


def nbgrader(root, *arguments):
    done = subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def scores(root):
    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
        found = {student: gradebook.find_submission_notebook("rnn", "rnn", student) for student in CLASS}
        return {student: {x.name: (x.auto_score, x.max_score) for x in found[student].grades} for student in CLASS}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = create_course(tmp_path_factory.mktemp("stock") / "course").root
    write_roster(root, [Student(student, f"Simulated {student}") for student in CLASS])
    course = Course.open(root)
    release(course, "rnn")
    for student, effort in CLASS.items():
        notebook = simulated_notebook(course, read_issued(root, "rnn", student), effort)
        write_whole(course.submitted(student, "rnn") / "rnn.ipynb", notebook_text(notebook))
    return course


def test_stock_autograde_gives_each_student_the_same_marks(course):
    stock = shutil.copytree(course.root, course.root.with_name("copy"))
    marks = {mark.student: mark.points for mark in grade(course, "rnn").marks}
    nbgrader(stock, "autograde", "rnn")
    assert scores(stock) == scores(course.root)
    assert all(got == most for cell, (got, most) in scores(stock)["right"].items() if cell.endswith("-check"))
    assert 0 == marks["blank"] < marks["partly"] < marks["right"]

    nbgrader(stock, "export")
    rows = csv.DictReader((stock / "grades.csv").read_text().splitlines())
    assert {row["student_id"]: float(row["score"]) for row in rows} == pytest.approx(marks)

    nbgrader(stock, "generate_feedback", "rnn", "--student", "partly")
    page = (stock / "feedback/partly/rnn/rnn.html").read_text("utf-8")
    assert read_issued(stock, "rnn", "partly").variant_id in page
    assert "for the marker" not in page


def test_stock_validate_passes_a_solution_and_fails_a_handout(course):
    paths = [course.solution("right", "rnn"), course.root / "source/rnn/rnn.ipynb", course.handout("right", "rnn")]
    answered = json.loads(paths[0].read_bytes())
    for cell in answered["cells"]:
        if cell["cell_type"] == "markdown" and cell["metadata"]["nbgrader"]["solution"]:
            cell["source"] += " Because."
    paths[0].write_text(notebook_text(answered), "utf-8")
    report = nbgrader(course.root, "validate", str(paths[0]), str(paths[2]))
    assert report.startswith("Success! Your notebook passes all the tests.")
    assert report.count("VALIDATION FAILED") == 1 and "not answered yet" in report
