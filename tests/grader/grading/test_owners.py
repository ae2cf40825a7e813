"""Facts that several commands need come out the same from each of them."""

import csv
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from datetime import UTC, datetime

import pytest

from grader._course.files import write_whole
from grader._course.folder import open_course
from grader._course.handins import read_handin, store_handin
from grader._course.marks import Outdated
from grader._course.roster import Directory, Student
from grader._homework.assignment import Assignment
from grader._homework.decision_log import MarkByHand, Settle
from grader._homework.decisions import decide
from grader._marks.assessments import assessments
from grader._nbgrader import gradebook
from tests.grader.grading.helpers import (
    DUE,
    GABARITO,
    HALF_RIGHT,
    RIGHT,
    by_hand,
    copy,
    hand_in,
    marks,
    page,
    points,
    sql,
    stock_totals,
)

ESSAY = ("p1", "essay")
POLICY = "[late]\npercent_per_day = 10\n"


def record(root, student):
    return Assignment.open(open_course(root), "hw", only=student).record(student)


def mark_essay(root, student, score, seen=None, comment=None):
    seen = seen or record(root, student).version(ESSAY)
    change = MarkByHand(ESSAY, score, comment)
    return decide(open_course(root), "hw", student, change, who="Marker", why="read it", seen=seen)


def enrol(gabarito, root, *students):
    (root / "class.csv").write_text("id,name\n" + "".join(f"{id},Simulated {id}\n" for id in students))
    gabarito("roster", "import", "class.csv", cwd=root)


@pytest.mark.parametrize(
    ("stamp", "expected"), [("2027-03-01 19:00:00 HKT", 8), ("2027-03-01 10:00:00 BRT", 7.2), ("01/03/2027", None)]
)
def test_a_timestamp_means_the_same_collected_or_put_in_place(ungraded, gabarito, run, tmp_path, stamp, expected):
    (ungraded / "course.toml").write_text(POLICY + DUE)
    enrol(gabarito, ungraded, "ana", "eve")
    shutil.copytree(hand_in(ungraded, "ana", RIGHT, when=stamp), tmp_path / "download/eve/hw")
    collected = gabarito("collect", "hw", tmp_path / "download", "--json", cwd=ungraded).json
    run()
    if expected:
        assert points(ungraded)["ana"] == points(ungraded)["eve"] == expected
    else:
        assert "not a time" in marks(ungraded)["ana"].reason and "not a time" in collected["unplaced"][0]["reason"]


def test_collect_and_grade_follow_nbgraders_folder_names(ungraded, gabarito, run, tmp_path):
    (ungraded / "course.toml").write_text("")
    (ungraded / "nbgrader_config.py").write_text(
        "c.CourseDirectory.submitted_directory = 'in'\nc.CourseDirectory.feedback_directory = 'out'"
    )
    enrol(gabarito, ungraded, "ana")
    shutil.move(ungraded / "submitted", tmp_path / "download")
    gabarito("collect", "hw", tmp_path / "download", cwd=ungraded)
    run()
    assert points(ungraded) == {"ana": 8}
    assert gabarito("export", "feedback", "hw", "-o", "f.zip", "--json", cwd=ungraded).json["students"] == ["ana"]


@pytest.mark.parametrize("settled", [0, 4.5, 10])
def test_a_settled_mark_is_nbgraders_too_and_leaves_the_marks_by_hand(graded, gabarito, settled):
    for cell, score in {"shown": 2, "hidden": 5, "essay": 2}.items():
        by_hand(graded, "cy", cell, score)
    gabarito("settle", "hw", "cy", "--points", settled, cwd=graded)
    assert points(graded)["cy"] == stock_totals(graded)["cy"] == settled
    gabarito("settle", "hw", "cy", "--undo", cwd=graded)
    assert points(graded)["cy"] == stock_totals(graded)["cy"] == 9


def test_a_mark_by_hand_reaches_gradebook_and_feedback_and_is_signed(graded):
    assert mark_essay(graded, "cy", 1.5, comment="Say why.").points == 9.5
    assert stock_totals(graded)["cy"] == 9.5
    assert "9.5" in page(graded, "cy") and "Say why." in page(graded, "cy")
    [decision] = record(graded, "cy").decisions
    assert (decision.who, decision.why, decision.change.points) == ("Marker", "read it", 1.5)
    assert abs((datetime.now(UTC) - decision.when).total_seconds()) < 600


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda root: mark_essay(root, "cy", 2),
        lambda root: by_hand(root, "cy", "essay", 2),
        lambda root: hand_in(root, "cy", RIGHT, essay="Another answer."),
    ],
    ids=["a colleague", "the formgrader", "a new hand-in"],
)
def test_a_decision_on_an_outdated_read_changes_nothing(graded, meanwhile):
    seen = record(graded, "cy")
    meanwhile(graded)
    before = marks(graded)["cy"], record(graded, "cy").decisions
    with pytest.raises(Outdated):
        mark_essay(graded, "cy", 0, seen.version(ESSAY))
    with pytest.raises(Outdated):
        decide(open_course(graded), "hw", "cy", Settle(0), who="Marker", why="", seen=seen.version())
    assert (marks(graded)["cy"], record(graded, "cy").decisions) == before


def test_markers_of_different_questions_do_not_disturb_each_other(graded):
    seen = record(graded, "cy").version(ESSAY)
    by_hand(graded, "cy", "shown", 1)
    assert mark_essay(graded, "cy", 2, seen).points == 9


def test_deciding_on_one_student_opens_no_file_of_another(graded, monkeypatch):
    opened = []
    for name in ("stat", "lstat", "scandir"):
        real = getattr(os, name)
        monkeypatch.setattr(os, name, lambda path, *a, real=real, **k: opened.append(str(path)) or real(path, *a, **k))
    mark_essay(graded, "ana", 1)
    assert any("/ana/" in path for path in opened)
    assert not [path for path in opened if {"bo", "cy", "bo.json", "cy.json"} & set(path.split("/"))]


def test_a_clone_gives_the_same_marks_whatever_its_files_dates(graded, gabarito, tmp_path):
    (graded / "course.toml").write_text(POLICY + DUE.replace("12:00", "09:00"))
    mark_essay(graded, "cy", 1)
    gabarito("extend", "hw", "cy", "2027-03-02", "--note", "Ill", "--by", "Dean", cwd=graded)
    gabarito("settle", "hw", "di", "--points", 3, cwd=graded)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"], ["clone", "-q", ".", tmp_path / "clone"]):
        subprocess.run([*git, *command], cwd=graded, check=True)
    for result in (tmp_path / "clone/results/hw").glob("*.json"):
        os.utime(result, (0, 0))
    assert points(tmp_path / "clone") == points(graded) == {"ana": 7.2, "bo": 1.8, "cy": 9, "di": 3}
    assert [(each.who, each.why) for each in record(graded, "cy").decisions][1] == ("Dean", "Ill")


def test_an_upload_during_grading_waits_and_costs_no_mark(graded, run):
    course, stop = open_course(graded), threading.Event()
    versions = [(hand_in(graded, "ana", code) / "p1.ipynb").read_bytes() for code in (HALF_RIGHT, RIGHT)]

    def upload():
        while not stop.wait(0.001):
            versions.reverse()
            store_handin(course, "ana", "hw", {"p1.ipynb": versions[0]}, datetime.now(UTC), "site", bulk=True)

    store_handin(course, "ana", "hw", {"p1.ipynb": versions[0]}, datetime.now(UTC), "site")
    uploader = threading.Thread(target=upload)
    uploader.start()
    try:
        seen = {points(graded)["ana"] for _ in range(40)}
    finally:
        stop.set()
        uploader.join()
    assert seen <= {8, "unmarked"}
    assert run()["students"][0]["status"] == "graded" and page(graded, "ana")


def test_an_assessment_knows_an_extension_from_the_gradebook(graded):
    (graded / "course.toml").write_text(DUE + '[quizzes.q]\nquestions = ["chapter-01"]\ncloses = 2027-04-01T10:00:00')
    sql(graded, "update submitted_assignment set extension = '1970-01-03 00:00:00.000000' where student_id = 'bo'")
    found = {
        each.name: [f"{each.deadline(id):%m-%d}" for id in ("ana", "bo")] for each in assessments(open_course(graded))
    }
    assert found == {"hw": ["03-01", "03-03"], "q": ["04-01", "04-01"]}


def test_students_are_recognised_in_any_letter_case_but_not_by_look_alikes():
    directory = Directory([Student("joão", "", "kim@example.edu"), Student("a", "", "x@x"), Student("b", "", "X@x")])
    assert [directory.find("id", " JOÃO"), directory.find("email", "KIM@example.edu")] == ["joão", "joão"]
    assert [directory.find("email", each) for each in ("\N{KELVIN SIGN}im@example.edu", "x@x", "")] == [None] * 3


def test_a_locked_gradebook_is_announced_and_named_as_the_cause(graded, gabarito, monkeypatch, tmp_path):
    monkeypatch.setattr(gradebook, "QUIET_SECONDS", 0)
    monkeypatch.setattr(gradebook, "BUSY_SECONDS", 0)
    root = copy(graded, tmp_path / "locked")
    (root / "course.toml").write_text("")
    with closing(sqlite3.connect(root / "gradebook.db", isolation_level=None)) as viewer:
        viewer.execute("BEGIN EXCLUSIVE")
        for command in (["grade", "hw"], ["backup", tmp_path / "copy.zip"]):
            told = gabarito(*command, cwd=root, expect=2).err
            assert "Waiting" in told and "Close the program" in told and "upgrade" not in told
    assert not list(tmp_path.glob(".backup-*")) and not (tmp_path / "copy.zip").exists()


@pytest.mark.parametrize("closed", ["submitted/bo", "submitted/bo/hw", "submitted/bo/hw/p1.ipynb"])
def test_a_folder_that_cannot_be_read_holds_its_student_and_stops_a_backup(graded, tmp_path, closed):
    # Without these two capabilities, root obeys permissions too.
    user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []

    def as_user(*arguments):
        return subprocess.run([*user, *GABARITO, *arguments], cwd=graded, capture_output=True, text=True)

    (graded / "course.toml").write_text("")
    (graded / closed).chmod(0)
    report, backup = as_user("grade", "hw", "--json"), as_user("backup", tmp_path / "copy.zip")
    (graded / closed).chmod(0o700)
    statuses = [mark["status"] for mark in json.loads(report.stdout)["students"]]
    assert statuses == ["graded", "needs-review", "unmarked", "missing"]
    assert backup.returncode == 2 and "submitted/bo" in backup.stderr and not (tmp_path / "copy.zip").exists()
    assert points(graded)["bo"] == stock_totals(graded)["bo"] == 2 and page(graded, "bo")


def test_a_checkpoint_does_not_make_a_new_hand_in(graded):
    course = open_course(graded)
    before = read_handin(course, "bo", "hw")
    write_whole(graded / "submitted/bo/hw/.ipynb_checkpoints/p1-checkpoint.ipynb", b"{}")
    after = read_handin(course, "bo", "hw")
    assert (after.digest, list(after.checkpoints)) == (before.digest, [".ipynb_checkpoints/p1-checkpoint.ipynb"])


KILLED_AT_THE_END = """
import os, runpy, sys
def kill(event, arguments):
    if event in ("os.link", "os.rename") and str(arguments[1]).endswith("copy.zip"):
        os.kill(os.getpid(), 9)
sys.addaudithook(kill)
runpy.run_module("grader", run_name="__main__")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the next backup clears it away")
def test_a_backup_that_is_killed_at_its_last_step_leaves_nothing(graded, tmp_path):
    (graded / "course.toml").write_text("")
    command = [sys.executable, "-c", KILLED_AT_THE_END, "backup", tmp_path / "backups/copy.zip"]
    assert subprocess.run(command, cwd=graded).returncode == -9
    assert not list((tmp_path / "backups").iterdir())


def test_a_backup_clears_away_what_a_killed_one_left(graded, gabarito, tmp_path):
    (graded / "course.toml").write_text("")
    (tmp_path / ".backup-killed").mkdir()
    (tmp_path / ".backup-killed/.lock").touch()
    gabarito("backup", tmp_path / "copy.zip", cwd=graded)
    assert not list(tmp_path.glob(".backup-*"))
    gabarito("restore", "copy.zip", "again")
    assert points(tmp_path / "again") == points(graded)


def test_a_hand_in_that_nobody_has_seen_cannot_be_settled(graded, gabarito):
    hand_in(graded, "bo", RIGHT)
    assert "handed in again" in gabarito("settle", "hw", "bo", "--points", 1, cwd=graded, expect=2).err


class TestAReleasedCourse:
    """Its folder has a name that means something in a database's address and in a pattern."""

    @pytest.fixture
    def root(self, ungraded_template, gabarito, tmp_path):
        root = tmp_path / "Can machines learn? [100%25] #1"
        gabarito("init", root)
        enrol(gabarito, root, "ana", "bo")
        with (root / "course.toml").open("a") as settings:
            settings.write('[assignments.hw]\nexercises = ["chapter-01", "explain-weight-sharing"]\n')
        gabarito("release", "hw", cwd=root)
        shutil.copytree(root / "solutions", root / "submitted")
        gabarito("grade", "hw", "--jobs", 1, cwd=root)
        return root

    def exported(self, gabarito, root):
        gabarito("export", "grades", "-o", "marks.csv", cwd=root)
        rows = csv.DictReader((root / "marks.csv").read_text("utf-8-sig").splitlines())
        return {row["id"]: row["hw"] or row["hw status"] for row in rows}

    def next_step(self, gabarito, root):
        return gabarito("status", "--json", cwd=root).json[0]["next"]

    def mark(self, root, student, score):
        cell = "hw", "explain-weight-sharing-answer"
        seen = record(root, student).version(cell)
        decide(open_course(root), "hw", student, MarkByHand(cell, score), who="Marker", why="", seen=seen)

    def test_it_keeps_to_its_folder_and_an_unrelated_exercise_outdates_nothing(self, root, gabarito, tmp_path):
        assert list(tmp_path.iterdir()) == [root]
        gabarito("new", "exercise", "unrelated", cwd=root)
        assert "gabarito export" in self.next_step(gabarito, root)
        gabarito("new", "exercise", "chapter-01", cwd=root)
        assert "before an exercise" in self.next_step(gabarito, root)

    @pytest.mark.parametrize("stored_format", [1, 2])
    def test_marks_by_hand_are_not_lost_quietly_with_the_gradebook(self, root, gabarito, stored_format):
        self.mark(root, "ana", 3)
        assert self.exported(gabarito, root) == {"ana": "4", "bo": "1"}
        for path in root.glob("results/hw/*.json") if stored_format == 1 else ():
            result = {
                key: value for key, value in json.loads(path.read_text()).items() if key not in ("gradebook", "by_hand")
            }
            path.write_text(json.dumps(result | {"format": 1, "tests": "of an earlier version"}))
        (root / "gradebook.db").unlink()
        advice = self.next_step(gabarito, root)
        assert "restore it" in advice and "gabarito release" not in advice
        assert "restore it" in gabarito("release", "hw", cwd=root).err
        for _ in range(2):
            assert self.exported(gabarito, root) == {"ana": "needs-review", "bo": "needs-review"}
            gabarito("grade", "hw", "--jobs", 1, cwd=root)
        assert ("it had 3" in marks(root)["ana"].reason) == (stored_format == 2)
        self.mark(root, "ana", 3)
        assert self.exported(gabarito, root) == {"ana": "4", "bo": "needs-review"}

    def test_a_replaced_secret_is_noticed_until_it_is_accepted(self, root, gabarito):
        (root / ".gabarito-secret").write_text("another secret, long enough")
        assert "secret is not the one" in self.next_step(gabarito, root)
        assert "secret is not the one" in gabarito("release", "hw", cwd=root, expect=2).err
        for command in ("codes", "issue"), ("backup", root.with_suffix(".zip")):
            assert "secret is not the one" in gabarito(*command, cwd=root).err
        gabarito("release", "hw", "--new-secret", cwd=root)
        assert "secret" not in self.next_step(gabarito, root)
