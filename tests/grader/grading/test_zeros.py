"""`export grades --zeros` gives a zero only to someone who failed to hand work in."""

import csv
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from nbgrader.api import Gradebook

from grader._course.folder import open_course
from grader._course.handins import store_handin

PAST, FUTURE = "2001-03-01T12:00:00", "2999-03-01T12:00:00"


@pytest.fixture
def exported(gabarito, tmp_path):
    def export(root, flag="--zeros"):
        run = gabarito("export", "grades", flag, "--only", "hw", "--output", tmp_path / "marks.csv", cwd=root)
        rows = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
        return {row["id"]: row["hw"] for row in rows}, run.out

    return export


@pytest.mark.parametrize(
    ("settings", "mark"),
    [
        ("", "0"),
        (f"due = {PAST}", "0"),
        (f"due = {FUTURE}", ""),
        (f"due = {PAST}\nextensions = {{ di = {FUTURE} }}", ""),
        (f"due = {PAST}\nextensions = {{ bo = {FUTURE} }}", "0"),
    ],
)
def test_a_zero_waits_for_the_students_own_deadline(graded, exported, settings, mark):
    (graded / "course.toml").write_text(f"[assignments.hw]\n{settings}\n")
    marks, said = exported(graded)
    assert (marks["ana"], marks["di"]) == ("8", mark)
    assert ("di: Not due until 2999-03-01 12:00." in said) == (mark == "")
    assert exported(graded, "--zeros-all")[0]["di"] == "0"


def test_a_misplaced_or_vanished_hand_in_is_no_zero(graded, exported):
    (graded / "submitted/di").mkdir()
    shutil.copy(graded / "submitted/ana/hw/p1.ipynb", graded / "submitted/di/hw.ipynb")
    shutil.rmtree(graded / "submitted/ana")
    marks, said = exported(graded)
    assert (marks["ana"], marks["di"]) == ("", "")
    assert "ana: Was graded, but the submission is no longer there." in said
    assert "di: hw.ipynb lies beside" in said


@pytest.mark.parametrize(("grace", "mark"), [(5, "0"), (120, "")])
def test_a_zero_waits_for_the_grace_period(graded, exported, grace, mark):
    due = (datetime.now(UTC) - timedelta(minutes=30)).isoformat()
    (graded / "course.toml").write_text(f"[late]\ngrace_minutes = {grace}\n[assignments.hw]\ndue = {due}\n")
    assert exported(graded)[0]["di"] == mark


@pytest.mark.parametrize(
    ("path", "mark"),
    [
        ("di/HW/p1.ipynb", ""),
        ("di/p1.ipynb", ""),
        ("hw/di/p1.ipynb", ""),
        ("hw/di.ipynb", ""),
        ("Di/hw/p1.ipynb", ""),
        ("di.ipynb", ""),
        ("di/.ipynb_checkpoints/p1.ipynb", "0"),
        ("ana/hw/di.ipynb", "0"),
        ("dina/p1.ipynb", "0"),
    ],
)
def test_a_notebook_under_the_students_id_in_the_wrong_place_is_no_zero(graded, exported, path, mark):
    stray = graded / "submitted" / path
    stray.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(graded / "submitted/ana/hw/p1.ipynb", stray)
    marks, said = exported(graded)
    assert marks["di"] == mark
    assert (f"di: submitted/{path} may be theirs" in said) == (mark == "")


def test_work_for_another_assignment_does_not_spare_a_zero(graded, exported):
    with Gradebook(f"sqlite:///{graded}/gradebook.db") as book:
        book.add_assignment("other")
    shutil.copytree(graded / "submitted/ana/hw", graded / "submitted/di/other")
    assert exported(graded)[0]["di"] == "0"


def test_work_lost_between_handing_in_and_grading_is_no_zero(graded, exported):
    store_handin(open_course(graded), "di", "hw", {"p1.ipynb": b"{}"}, datetime.now(UTC), "upload")
    shutil.rmtree(graded / "submitted/di")
    marks, said = exported(graded)
    assert marks["di"] == "" and "history/di/hw/ has a copy" in said


def test_someone_who_has_no_handout_gets_no_zero_in_the_lms_sheet(gabarito, tmp_path):
    root, roster, sheet = tmp_path / "course", tmp_path / "class.csv", tmp_path / "sheet.csv"
    gabarito("init", root)
    with (root / "course.toml").open("a") as settings:
        settings.write('\n[assignments.hw]\nexercises = ["rnn-parameter-count"]\n')
    roster.write_text("id,name\nana,Ana\n")
    gabarito("roster", "import", roster, cwd=root)
    gabarito("release", "hw", cwd=root)
    roster.write_text("id,name,hw\nana,Ana,\nbo,Bo,\n")
    gabarito("roster", "import", roster, cwd=root)
    run = gabarito("export", "grades", "--zeros", "--into", roster, "--output", sheet, "--json", cwd=root)
    assert sheet.read_text() == "id,name,hw\nana,Ana,0\nbo,Bo,\n"
    assert run.json["spared"] == {"hw": {"bo": "Has no handout. Run `gabarito release hw`."}}
    assert run.json["into"]["columns"][0]["left"] == []
