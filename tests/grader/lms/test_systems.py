"""Each LMS's own files, through the commands."""

import csv
import io
import json
import shutil
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.handins import versions
from grader._course.marks import Mark
from grader._course.roster import Student, withdraw, write_roster
from grader._lms.fill import fill
from grader._lms.people import read_people
from grader._lms.systems.brightspace import Brightspace
from grader._marks.exported import ExportedMarks
from tests.grader.lms.helpers import work, zipped

BLACKBOARD = [
    ["Last Name", "First Name", "Username", "Student ID", "Availability", "Total [Total Pts: up to 110 Score] |1"],
    ["Lima", "Ana", "a_lima", "ana", "Yes", "9.00"],
    ["Reis", "Bia", "lima", "bia", "Yes", ""],
    ["Zhang", "Wei", "wz", "wei", "Yes", ""],
    ["Lia_PreviewUser", "Lia", "lia_previewuser", "", "Yes", ""],
]
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,old Points Grade <Numeric MaxPoints:5>,\
hw Points Grade <Numeric MaxPoints:100 Weight:10 Category:Work CategoryWeight:40>,End-of-Line Indicator
#00123,#a.lima,Lima,Ana,4,,#
#,#b.reis,Reis,Bia,,,#
"""
MARKS = {"ana": Mark("ana", "graded", 20, 15.5), "bia": Mark("bia", "missing", 20)}
HW = ExportedMarks("hw", "Homework 1: clustering", MARKS, "none", {})


@pytest.fixture
def run(gabarito, course):
    return lambda *arguments, **options: gabarito(*arguments, cwd=course.root, **options)


@pytest.fixture
def collect(run, tmp_path):
    return lambda files: run("collect", "hw", zipped(tmp_path / "download.zip", files), "--json").json


@pytest.fixture
def filled(tmp_path):
    (tmp_path / "course.toml").touch()
    logins = {"ana": {"login": "a_lima", "number": "00123"}, "bia": {"login": "b.reis"}}
    write_roster(tmp_path, [Student(id_, "", f"{id_}@x", ids) for id_, ids in logins.items()])

    def run(content, found=(HW,), chosen=None):
        (tmp_path / "sheet").write_bytes(content.encode() if isinstance(content, str) else content)
        course = Course.open(tmp_path)
        return fill(course, course.roster, found, tmp_path / "sheet", chosen or {})

    return run


def as_blackboard(rows):
    text = io.StringIO()
    csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode("utf-16")


def handed_in(course):
    """By student: the `mark` of the notebook, and its time."""
    found = {}
    for path in course.root.glob("submitted/*/hw/hw.ipynb"):
        when = versions(course, path.parts[-3], "hw")[-1].when
        found[path.parts[-3]] = json.loads(path.read_bytes())["metadata"].get("mark"), when
    return found


def march(day, hour, minute=0):
    return datetime(2027, 3, day, hour, minute, tzinfo=UTC)


@pytest.mark.parametrize(
    ("header", "word"),
    [
        ("标识符,全名,电子邮件地址,状态,成绩,最高分,可以更改成绩,最后修改（提交）,最后修改（成绩）", "参与人"),
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,X,Geändert (Abgabe),Geändert (Note)",
            "Teilnehmer/in",
        ),
        ("Идентификатор,Имя,Почта,Статус,Оценка,Максимум,X,Изменение (ответ),Изменение (оценка)", "Участник"),
        ("Идентификатор,Имя,Почта,Статус,Оценка,Максимум,X,Изменение (оценка),Отзыв", "Участник "),
    ],
)
@pytest.mark.parametrize("old", ["", "100.00"])
def test_a_worksheet_is_recognised_by_its_shape(filled, header, word, old):
    sheet = f"{header}\n{word}2,A,ana@x,-,{{}},100.00,y,-,-\n{word}3,B,bia@x,-,{old},100.00,y,-,-\n"
    content, report = filled(sheet.format(old))
    assert content.decode() == sheet.format("77.5")
    assert "Allow updating records" in report.advice[0] and "fresh worksheet" in report.advice[1]


def test_a_worksheet_whose_columns_were_moved(filled):
    sheet = "Maximum Grade,Grade,Email address,Identifier\n40.00,{},ana@x,Participant 7\n"
    assert filled(sheet.format(""))[0].decode() == sheet.format("31")


def test_a_list_whose_ids_end_in_numbers_is_no_worksheet(tmp_path):
    (tmp_path / "list.csv").write_text(
        "id,name,email,section,hw,hw max\nstudent1,A,a@x,A,,10.00\nstudent2,B,b@x,A,,10.00"
    )
    assert [person.number for person in read_people(tmp_path / "list.csv").people] == ["student1", "student2"]


def test_canvas_gets_only_the_filled_column_and_no_withdrawn_student(filled, tmp_path):
    withdraw(tmp_path, ["bia"], undo=False, who="Lia", why="")
    content, report = filled(
        "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Homework 11 (9),Homework 1 (11),Override Score\n"
        "    Points Possible,,,,,,5.00,10.00,\nAna,41,ana,a,A,note,,,\nBia,42,bia,b,A,,,,\n"
    )
    assert content.decode() == (
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (11)\n"
        "    Points Possible,,,,,10.00\nAna,41,ana,a,A,7.75\n"
    )
    assert report.unknown_rows == ()


def test_a_titles_label_matches_only_a_heading_that_says_no_more(filled):
    assert filled("id,Assignment: Homework 1 (Real)\nana,")[0].endswith(b"ana,15.5")
    assert filled("id,Homework 1,hw\nana,,")[0].endswith(b"ana,,15.5")
    with pytest.raises(InputError, match="no column"):
        filled("id,Homework 1: regression,Clustering\nana,,")
    with pytest.raises(InputError, match="could take several"):
        filled("id,Homework 1\nana,", (HW, replace(HW, name="b", title="Homework 1: trees")))


@pytest.mark.parametrize(
    ("heading", "mark"),
    [
        ("hw [Total Pts: 100 Score] |12345", "77.5"),
        ("hw [Total Pts: 1,000 Score] |12345", "775"),
        ("hw [Total de pontos: 2,5 Pontuação] |12345", "1,94"),
    ],
)
def test_blackboards_gradebook_is_filled_by_user_name(filled, heading, mark):
    rows = [["Username", "som [Total Pts: 5 Score] |7", heading], ["a_lima", "", "Needs Grading"], ["b.reis", "", ""]]
    content, report = filled(as_blackboard(rows))
    assert content == as_blackboard([["Username", heading], ["a_lima", mark], ["b.reis", ""]])
    assert report.columns[0].replaced == ()


def test_a_blackboard_column_that_is_not_in_points_is_refused(filled):
    with pytest.raises(InputError, match="does not take points"):
        filled("Username,hw [Total Pts: 20 Percentage] |3\na_lima,")


@pytest.mark.parametrize("title", ["hw", "hw_1_2027"])
def test_blackboards_zip_is_matched_by_user_name_with_times(run, collect, course, title):
    (course.root / "gc.xls").write_bytes(as_blackboard(BLACKBOARD))
    assert "test student" in run("roster", "import", "gc.xls").out
    files = {
        f"{title}_a_lima_attempt_2027-03-05-10-00-00_z.ipynb": work(course, "ana", "first"),
        f"{title}_a_lima_attempt_2027-03-05-10-00-00.txt": b"Current Grade: Needs Grading",
        f"{title}_a_lima_attempt_2027-03-05-11-00-00_a.ipynb": work(course, "ana", "second"),
        f"{title}_a_lima_attempt_2027-03-05-11-00-00.txt": b"Current Grade: Needs Grading",
        f"{title}_a_lima_attempt_2027-03-07-09-00-00_sorry.pdf": b"%PDF",
        f"{title}_lima_尝试_2027-03-06-10-00-00_x_501_assignsubmission_file_hw.ipynb": work(course, "ana", "copy"),
        f"{title}_stranger_attempt_2027-03-05-10-00-00_hw.ipynb": work(course, "wei", "not from wei"),
    }
    report = collect(files)
    assert handed_in(course) == {"ana": ("second", march(5, 14)), "bia": ("copy", march(6, 13))}
    assert "issued to ana" in report["collected"][1]["notes"][0]
    assert "another Blackboard user" in report["unplaced"][0]["reason"]
    files[f"{title}_a_lima_attempt_2027-03-05-11-00-00.txt"] = b"Current Grade: 100"
    assert {each["outcome"] for each in collect(files)["collected"]} == {"unchanged"}


def test_brightspaces_export_is_imported_and_filled(filled, gabarito, tmp_path):
    assert filled(BRIGHTSPACE)[0].decode().splitlines()[1:] == [
        "#00123,#a.lima,Lima,Ana,77.5,#",
        "#,#b.reis,Reis,Bia,,#",
    ]
    (tmp_path / "roster.json").unlink()
    added = gabarito("roster", "import", shutil.copy(tmp_path / "sheet", tmp_path / "d2l.csv"), "--json").json["added"]
    assert {each["id"]: each["name"] for each in added} == {"00123": "Ana Lima", "b.reis": "Bia Reis"}


def test_brightspaces_zip(run, collect, course):
    (course.root / "class.csv").write_text("id,name\nana,Ana Lima\nbia,Ana Reis\nwei,张伟")
    run("roster", "import", "class.csv")
    report = collect(
        {
            "index.html": b"<html>",
            "11-805 - Ana Lima - Mar 5, 2027 105 PM - hw - final.ipynb": work(course, "ana", "second"),
            "11-805 - Ana Lima - Mar 5, 2027 1005 AM - z.ipynb": work(course, "ana", "first"),
            "12-805 - Ana Reis - Mar 6, 2027 1200 AM/hw.ipynb": work(course, "ana", "copy"),
            "13-805 - wei 伟 张 - 5 March, 2027 2359/hw.ipynb": work(course, "wei", "own"),
            "14-805 - Zoe Park - Mar 6, 2027 900 AM/hw.ipynb": work(course, "wei", "not from wei"),
            "15-805 - Ana Lima - Mar 7, 2027 900 AM/hw.ipynb": work(course, "bia", "a namesake's"),
        }
    )
    assert handed_in(course) == {
        "ana": ("second", march(5, 16, 5)),
        "bia": ("copy", march(6, 3)),
        "wei": ("own", march(6, 2, 59)),
    }
    assert sorted(each["file"][:2] for each in report["unplaced"]) == ["14", "15"]


def test_a_brightspace_time_that_would_need_a_guess_is_not_used():
    named = Brightspace().read_file_name("1-2 - Ana Lima - 05.03.2027 1000 - hw.ipynb", is_folder=False)
    assert (named.own_name, named.when) == ("hw.ipynb", None)


@pytest.mark.parametrize(
    ("language", "name", "encoding"),
    [
        ("pt", "João", "cp1252"),
        ("en", "João", "cp1252"),
        ("pt", "CONCEIÇÃO", "cp1252"),
        ("zh", "陈静", "gbk"),
        ("zh", "João", "utf-8"),
    ],
)
def test_the_courses_language_decides_the_encoding_of_a_short_list(gabarito, tmp_path, language, name, encoding):
    (tmp_path / "course.toml").write_text(f'language = "{language}"')
    (tmp_path / "class.csv").write_bytes(f"id,name\n1,{name}\n".encode(encoding))
    assert gabarito("roster", "import", "class.csv", "--json").json["added"][0]["name"] == name
