"""Withdrawals and sections, from the commands to the marks."""

import csv
import json
import shutil
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from assignments.internal import InputError
from grader._access import codes
from grader._access.identity import GUEST
from grader._access.refusals import Refused
from grader._access.sessions import cookie_name, identify, open_session
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.handins import store_handin
from grader._homework.assignment import Assignment
from grader._keys import Keys, Source
from grader._nbgrader.deadlines import Deadlines
from tests.grader.lms.helpers import work

LIST = "id,name,Turma\nana,Ana,A\nbia,Bia,B\nwei,Wei,\n"
DUE = datetime(2027, 3, 6, 2, 59, tzinfo=UTC)


@pytest.fixture
def run(gabarito, course):
    (course.root / "class.csv").write_text(LIST)
    gabarito("roster", "import", "class.csv", cwd=course.root)
    return lambda *arguments, **options: gabarito(*arguments, cwd=course.root, **options)


@pytest.fixture
def exported(run, course):
    def marks(*options):
        run("export", "grades", "--only", "hw", "-o", "marks.csv", *options)
        rows = csv.DictReader((course.root / "marks.csv").read_text("utf-8-sig").splitlines())
        return {row["id"]: row["hw"] and float(row["hw"]) / float(row["hw max"]) for row in rows}

    return marks


def hand_in(course, student, when=None):
    store_handin(course, student, "hw", {"hw.ipynb": work(course, student)}, when, "file")


def configure(course, text):
    path = course.root / "course.toml"
    path.write_text(path.read_text() + text)
    return Course.open(course.root)


def test_a_withdrawn_student_leaves_the_exports_and_comes_back_with_their_mark(run, course, exported):
    hand_in(course, "ana")
    run("grade", "hw")
    run("roster", "withdraw", "ANA", "--by", "Lia", "--note", "left in week 3")
    assert list(exported("--zeros-all")) == ["bia", "wei"]
    assert [row["student"] for row in run("grade", "hw", "--json").json["students"]] == ["bia", "wei"]
    run("export", "handouts", "hw", "-o", "handouts.zip")
    assert zipfile.ZipFile(course.root / "handouts.zip").namelist() == ["bia/hw.ipynb", "wei/hw.ipynb"]
    assert "is withdrawn" in run("settle", "hw", "ana", "--points", "0", expect=2).err
    assert "left in week 3" in run("roster", "list", "--withdrawn").out

    (student,) = run("roster", "withdraw", "ana", "--undo", "--by", "Rui", "--json").json
    assert [(each["undone"], each["who"]) for each in student["withdrawals"]] == [(False, "Lia"), (True, "Rui")]
    assert exported() == {"ana": 1, "bia": "", "wei": ""}


def test_withdrawing_everyone_does_not_fall_back_on_the_gradebooks_students(run, exported):
    run("roster", "withdraw", "ana", "bia", "wei")
    assert exported() == {}


def test_one_wrong_id_withdraws_nobody(run):
    assert "'nobody'" in run("roster", "withdraw", "ana", "nobody", expect=2).err
    assert "not withdrawn" in run("roster", "withdraw", "ana", "--undo", expect=2).err


def test_an_import_lists_who_left_and_brings_nobody_back(run, course):
    run("roster", "withdraw", "ana")
    (course.root / "class.csv").write_text("id,name\nana,Ana\nbia,Bia\n")
    report = run("roster", "import", "class.csv", "--json").json
    assert (report["added"], report["absent"], report["withdrawn"]) == ([], ["wei"], ["ana"])
    assert {each["id"]: each["section"] for each in run("roster", "list", "--json").json} == {"bia": "B", "wei": ""}


def test_a_withdrawn_student_is_signed_out_and_keeps_their_code(run, course):
    with Site(course.root) as site:
        code = codes.issue(site)["ana"]
        cookies = {cookie_name(site): open_session(site, codes.sign_in(site, code, "here"))}
    run("roster", "withdraw", "ana")
    with Site(course.root) as site:
        assert identify(site, cookies) == GUEST
        with pytest.raises(Refused):
            codes.sign_in(site, code, "here")
    run("roster", "withdraw", "ana", "--undo")
    with Site(course.root) as site:
        assert codes.sign_in(site, code, "here").id == "ana"


def test_a_roster_of_format_1_opens_and_is_saved_as_2(run, course):
    path = course.root / "roster.json"
    shutil.copy(Path(__file__).parents[1] / "stored/v1/roster.json", path)
    before = json.loads(path.read_bytes())["students"]
    run("roster", "withdraw", before[0]["id"])
    after = json.loads(path.read_bytes())
    assert after["format"] == 2
    assert all(old.items() <= new.items() for old, new in zip(before, after["students"], strict=True))


def test_exports_narrow_to_a_section(run, course, exported):
    hand_in(course, "ana")
    assert list(exported("--section", "b")) == ["bia"]
    assert run("export", "handouts", "hw", "-o", "a.zip", "--section", "A", "--json").json["students"] == ["ana"]
    assert "sections are: A, B" in run("export", "grades", "-o", "x.csv", "--section", "C", expect=2).err


def test_a_section_has_its_own_deadline_earlier_or_later(run, course, exported):
    plain = (course.root / "course.toml").read_text()
    configure(
        course,
        "[assignments.hw.sections]\na.due = 2027-03-03T23:59:00\nB.due = 2027-03-08T23:59:00\nC.due = 2027-03-01",
    )
    for student in ("ana", "bia", "wei"):
        hand_in(course, student, DUE + timedelta(hours=1))
    assert "section 'C'" in run("grade", "hw").err
    assert "section 'C'" in run("status").out and "section 'C'" in run("export", "grades", "-o", "x.csv").err
    assert exported() == pytest.approx({"ana": 0.7, "bia": 1, "wei": 0.9})
    posted = Assignment.open(Course.open(course.root), "hw")
    assert [posted.record(id_).rows.extension for id_ in ("ana", "bia")] == [timedelta(days=-2), timedelta(days=3)]

    run("extend", "hw", "ana", "2027-03-04T23:59")  # before the class's deadline, and after her section's
    assert "before" in run("extend", "hw", "bia", "2027-03-07", expect=2).err
    assert exported()["ana"] == pytest.approx(0.8)

    (course.root / "course.toml").write_text(plain)
    assert {Deadlines.read(Course.open(course.root), "hw", id_).of(id_) for id_ in ("ana", "bia", "wei")} == {DUE}


def test_an_early_sections_solutions_wait_for_the_last_section(run, course):
    path = course.root / "course.toml"
    more = "publish_solutions = true\nsections.A.due = 2027-03-01\nsections.B.due = 2027-03-08T23:59:00\nlate ="
    path.write_text(path.read_text().replace("late =", more))

    def wait(days):
        keys = Keys(Course.open(course.root), DUE + timedelta(days=days), only="ana")
        return keys.wait("ana", None, Source("assignment", "hw"))

    assert wait(1).until == DUE + timedelta(days=3)
    assert wait(4) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[assignments.other.sections.A]\ndue = 2027-03-01", "for the class too"),
        ('[quizzes.q]\nquestions = ["x"]\nsections.A.closes = 2027-03-01', "for the class too"),
        ('[quizzes.q]\nquestions = ["x"]\ncloses = 2027-03-01\nsections.A.opens = 2027-03-02', "in section A"),
    ],
)
def test_section_dates_that_make_no_sense(course, text, cause):
    with pytest.raises(InputError, match=cause):
        configure(course, text)
