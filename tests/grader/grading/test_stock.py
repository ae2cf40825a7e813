"""Against nbgrader itself, on the sample course that it ships."""

import csv
import shutil
from pathlib import Path

import nbgrader
import pytest
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import CsvExportPlugin

from grader._course.folder import open_course
from grader._course.nbconfig import importing_from, read_config
from grader._homework.run.grade import Options, grade
from grader._sandbox import unavailable
from tests.formgrader import serving
from tests.grader.grading.helpers import RIGHT, copy, hand_in, marks, page, points, sql

GUIDE = Path(nbgrader.__file__).parent / "docs/source/user_guide"
PLUGIN = """
from nbgrader.plugins import BasePlugin

class PointAnHour(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return round(total_seconds_late / 3600, 1)
"""
pytestmark = pytest.mark.skipif(bool(unavailable()), reason="needs the sandbox")


def stock(converter, root, assignment, student="*", **settings):
    folders = CourseDirectory(root=str(root), assignment_id=assignment, student_id=student)
    with importing_from(root):
        converter(folders, config=read_config(root).raw, **settings).start()


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """The same course twice: graded by nbgrader, and by us."""
    theirs = tmp_path_factory.mktemp("twins") / "theirs"
    copy(GUIDE / "source/ps1", theirs / "source/ps1")
    copy(GUIDE / "submitted", theirs / "submitted")
    (theirs / "hourly_penalty.py").write_text(PLUGIN)
    (theirs / "nbgrader_config.py").write_text("c.AssignLatePenalties.plugin_class = 'hourly_penalty.PointAnHour'")
    stock(GenerateAssignment, theirs, "ps1", ".")
    sql(theirs, "update assignment set duedate = '2015-02-02 21:00:00.000000'")
    ours = copy(theirs, theirs.with_name("ours"))
    stock(Autograde, theirs, "ps1")
    grade(open_course(ours), "ps1", Options(jobs=1))
    return theirs, ours


def rows(root):
    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        return {
            (submission.student_id, notebook.name): (
                (submission.timestamp, notebook.flagged, notebook.late_submission_penalty),
                {g.name: (g.auto_score, g.manual_score, g.needs_manual_grade) for g in notebook.grades},
                {comment.name: comment.comment for comment in notebook.comments},
            )
            for submission in book.assignment_submissions("ps1")
            for notebook in submission.notebooks
        }


def export(root):
    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:
        CsvExportPlugin(to=str(root / "grades.csv")).export(book)
    return list(csv.DictReader((root / "grades.csv").read_text().splitlines()))


def test_every_gradebook_row_and_the_export_are_nbgraders(twins):
    theirs, ours = twins
    assert rows(ours) == rows(theirs) and len(rows(ours)) == 4
    assert export(ours) == export(theirs)
    assert any(float(row["late_submission_penalty"]) for row in export(ours))


def test_marks_can_be_read_whichever_tool_graded(twins):
    theirs, ours = (
        [(m.student, m.status, m.provisional, m.max_points, m.penalty) for m in marks(root, "ps1").values()]
        for root in twins
    )
    assert ours == theirs
    assert [mark[2] for mark in ours] == [float(row["score"]) for row in export(twins[0])]


def test_work_that_stock_nbgrader_has_not_seen_has_no_mark(twins, tmp_path):
    root = copy(twins[0], tmp_path / "course")
    sql(root, "update grade set manual_score = 1 where auto_score is null")
    assert {mark.status for mark in marks(root, "ps1").values()} == {"graded"}
    shutil.copy(root / "submitted/hacker/ps1/problem1.ipynb", root / "submitted/bitdiddle/ps1")
    (root / "submitted/hacker/ps1/problem2.ipynb").rename(root / "submitted/hacker/ps1/problem2 (1).ipynb")
    (root / "autograded/hacker/ps1/problem2.ipynb").unlink()
    assert points(root, "ps1") == {"bitdiddle": "unmarked", "hacker": "unmarked"}


def test_a_later_stock_run_counts_and_stock_feedback_opens_ours(graded):
    hand_in(graded, "bo", RIGHT)
    stock(Autograde, graded, "hw", "bo", force=True)
    assert points(graded)["bo"] == 8
    stock(GenerateFeedback, graded, "hw", "ana", force=True)
    assert "Score: 8.0 / 10.0" in page(graded, "ana")


@pytest.fixture
def formgrader(graded, tmp_path):
    with serving(graded, tmp_path / "jupyter") as ask:
        yield ask


def test_the_formgrader_opens_our_results_and_its_marks_count(formgrader, graded, run):
    listed = {row["student"]: row for row in formgrader("api/submissions/hw")}
    assert {id: (row["autograded"], row["score"], row["needs_manual_grade"]) for id, row in listed.items()} == {
        "ana": (True, 8, False),
        "bo": (True, 2, False),
        "cy": (True, 8, True),
    }
    notebook = next(row["id"] for row in formgrader("api/submitted_notebooks/hw/p1") if row["student"] == "cy")
    assert "It doubles." in formgrader(f"submissions/{notebook}/?index=0")
    essay, remark = (
        next(row["id"] for row in formgrader(f"api/{kind}?submission_id={notebook}") if row["name"] == "essay")
        for kind in ("grades", "comments")
    )
    formgrader(f"api/grade/{essay}", {"manual_score": 1.5})
    formgrader(f"api/comment/{remark}", {"manual_comment": "Say why."})
    run()
    assert points(graded)["cy"] == 9.5
    assert "Say why." in page(graded, "cy")
