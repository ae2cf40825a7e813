"""A small plain nbgrader course, made by nbgrader itself."""

import html
import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from nbformat import v4

from grader._course.folder import open_course
from grader._homework.assignment import Assignment

GABARITO = [sys.executable, "-m", "grader"]
RIGHT = "def double(x):\n    return 2 * x"
HALF_RIGHT = "def double(x):\n    return 4"  # passes the 2-point test, fails the hidden 6-point one
DUE = "[assignments.hw]\ndue = 2027-03-01T12:00:00\n"


def cell(make, source, grade_id, points=None, solution=False):
    flags = {"grade": points is not None, "solution": solution, "locked": not solution, "task": False}
    worth = {} if points is None else {"points": points}
    return make(source, metadata={"nbgrader": {**flags, **worth, "grade_id": grade_id, "schema_version": 3}})


def make_course(root):
    """`hw`: 8 points of tests and 2 for an essay. ana is right, bo half right, cy wrote an essay, di is absent."""
    from nbgrader.api import Gradebook
    from nbgrader.converters import GenerateAssignment
    from nbgrader.coursedir import CourseDirectory

    hidden = "### BEGIN HIDDEN TESTS\nassert double(int(open('data/n.txt').read())) == 42\n### END HIDDEN TESTS"
    cells = [
        cell(v4.new_code_cell, RIGHT, "double", solution=True),
        cell(v4.new_code_cell, "assert double(2) == 4", "shown", 2),
        cell(v4.new_code_cell, hidden, "hidden", 6),
        cell(v4.new_markdown_cell, "Because.", "essay", 2, solution=True),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    (root / "source/hw/data").mkdir(parents=True)
    (root / "source/hw/data/n.txt").write_text("21")
    (root / "source/hw/p1.ipynb").write_text(v4.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})))
    GenerateAssignment(CourseDirectory(root=str(root), assignment_id="hw")).start()
    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        book.add_student("ana", first_name="Ana", last_name="Souza")
        book.add_student("di")
    hand_in(root, "ana", RIGHT)
    hand_in(root, "bo", HALF_RIGHT)
    hand_in(root, "cy", RIGHT, essay="It doubles.")


def hand_in(root, student, code, essay=None, when="2027-03-01 10:00:00.000000 UTC"):
    folder = root / "submitted" / student / "hw"
    folder.mkdir(parents=True, exist_ok=True)
    notebook = json.loads((root / "release/hw/p1.ipynb").read_text())
    notebook["cells"][0]["source"] = code
    notebook["cells"][3]["source"] = essay or notebook["cells"][3]["source"]
    (folder / "p1.ipynb").write_text(json.dumps(notebook))
    (folder / "timestamp.txt").write_text(when)
    (folder / "submission_secret.txt").write_text(f"secret-of-{student}")
    return folder


def copy(course, to):
    return Path(shutil.copytree(course, to))


def marks(root, name="hw"):
    return {mark.student: mark for mark in Assignment.open(open_course(root), name).marks()}


def points(root, name="hw"):
    """Each student's final points, or else their status."""
    return {id: mark.status if mark.points is None else mark.points for id, mark in marks(root, name).items()}


def sql(root, statement, *values):
    with closing(sqlite3.connect(root / "gradebook.db")) as connection, connection:
        return connection.execute(statement, values).fetchall()


def by_hand(root, student, grade_id, score=None, extra=None, comment=None):
    """Marks a cell as the formgrader does."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        grade = book.find_grade(grade_id, "p1", "hw", student)
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = score, extra, False
        if comment:
            book.find_comment(grade_id, "p1", "hw", student).manual_comment = comment
        book.db.commit()


def stock_totals(root):
    """Points after penalties, as nbgrader's own models compute them."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        return {s.student_id: round(s.score - s.late_submission_penalty, 6) for s in book.assignment_submissions("hw")}


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def page(root, student):
    """The words of a feedback page."""
    return html.unescape(
        re.sub(r"(?s)<style.*?</style>|<[^>]*>", "", (root / f"feedback/{student}/hw/p1.html").read_text())
    )
