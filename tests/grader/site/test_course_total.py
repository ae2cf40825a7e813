"""Every expected total here was worked out by hand, and the working stands beside it."""

import csv
import json
import random
from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest
from openpyxl import Workbook

from grader._access.site import Site
from grader._admin.create import create_course
from grader._admin.simulation import simulated_notebook
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.grade_settings import Category
from grader._course.issued import read_issued
from grader._course.roster import Student, write_roster
from grader._marks import totals
from grader._marks.weighting import CourseItem, standing
from grader._quizzes import exams
from tests.grader.site.helpers import ANA, BIA, TEACHER, configure, exam_table, refused, sit

GRADES = """
[grades.homework]
items = ["a", "b", "c"]
weight = 40
drop_lowest = 1

[grades.exams]
items = ["paper"]
weight = 60

[quizzes.paper]
questions = ["rnn-parameter-count", "som-update"]
online = false
"""
SHEETS = {  # out of 10, 20, 50 and the paper's 2
    "a": (10, "ana,9\nbia,5\ncy,10"),
    "b": (20, "ana,12\nbia,absent\ncy,"),
    "c": (50, "ana,40\nbia,35\ncy,50"),
    "paper": (None, "ana,1.5\nbia,2\ncy,1"),
}


@pytest.fixture
def root(tmp_path):
    create_course(tmp_path)
    students = [
        Student("ana", "Ana", section="A"),
        Student("bia", "Bia", section="B"),
        Student("cy", "Cy", section="B"),
    ]
    write_roster(tmp_path, students)
    write_whole(tmp_path / "course.toml", GRADES)
    return tmp_path


@pytest.fixture
def bring(gabarito, root):
    def import_sheet(name, text, *options, expect=0):
        write_whole(root / "sheet.csv", text)
        return gabarito("marks", "import", name, "sheet.csv", *options, expect=expect)

    return import_sheet


@pytest.fixture
def marked(root, bring):
    for name, (out_of, rows) in SHEETS.items():
        bring(name, f"id,mark\n{rows}\n", *(["--out-of", out_of] if out_of else []))
    return root


@pytest.fixture
def export(gabarito, root):
    def rows(*options):
        gabarito("export", "grades", "-o", "grades.csv", *options)
        return {row["id"]: row for row in csv.DictReader((root / "grades.csv").read_text("utf-8-sig").splitlines())}

    return rows


def totals_of(rows):
    return {student: row["total"] for student, row in rows.items()}


def test_totals_worked_by_hand(marked, export):
    # ana: 90, (60), 80 -> 85 * 0.4 + 75 * 0.6 = 79.  bia: 50, (0), 70 -> 60 * 0.4 + 100 * 0.6 = 84.
    rows = export()
    assert totals_of(rows) == {"ana": "79", "bia": "84", "cy": ""}
    assert rows["cy"]["total reason"] == "b: unmarked. No mark has been imported." and not rows["ana"]["total reason"]
    assert totals_of(export("--zeros-all")) == totals_of(rows)
    assert "total" not in export("--only", "a")["ana"]


def test_a_third_of_a_point_does_not_leave_a_total_just_below_the_pass_mark():
    categories = {"homework": Category(items=["a"], weight=40), "exams": Category(items=["b"], weight=60)}
    items = {"a": CourseItem("a", "marked", 5, 10), "b": CourseItem("b", "marked", 1.3333, 2)}
    assert standing(categories, items).total == 60  # 50 * 0.4 + 66 2/3 * 0.6


def test_an_excuse_is_recorded_leaves_the_drop_and_can_be_undone(marked, export, gabarito):
    gabarito("excuse", "b", "BIA", "--note", "ill", "--by", "Rita")
    gabarito("excuse", "b", "cy", "--note", "joined late")
    gabarito("excuse", "paper", "ana", "--note", "ill")
    # ana: homework alone, 85.  bia: (50), 70 -> 28 + 60 = 88.  cy: 100 * 0.4 + 50 * 0.6 = 70.
    rows = export("--zeros-all")
    assert totals_of(rows) == {"ana": "85", "bia": "88", "cy": "70"}
    assert (rows["bia"]["b"], rows["bia"]["b status"]) == ("", "excused")
    gabarito("excuse", "b", "bia", "--undo")
    assert export()["bia"]["total"] == "84"
    first, _, undone = json.loads((marked / "excused/b.json").read_text())["excuses"]
    assert (first["student"], first["who"], first["why"], undone["undone"]) == ("bia", "Rita", "ill", True)
    assert datetime.fromisoformat(first["when"]).tzinfo
    for arguments, cause in [
        (("b", "bia"), "Give the reason"),
        (("b", "bia", "--undo"), "not excused"),
        (("b", "cy", "--note", "x"), "already"),
        (("../b", "bia", "--note", "x"), "does not count"),
        (("b", "nobody", "--note", "x"), "No enrolled student"),
    ]:
        assert cause in gabarito("excuse", *arguments, expect=2).err


def test_a_section_and_withdrawals_narrow_the_table(marked, export, gabarito):
    gabarito("roster", "withdraw", "cy")
    assert totals_of(export("--section", "B")) == {"bia": "84"}
    with Site(marked) as site:
        assert {id_: row.total for id_, row in totals.class_table(site, TEACHER).items()} == {"ana": 79, "bia": 84}
        assert list(totals.class_table(site, TEACHER, "a")) == ["ana"]
        with refused("instructors-only"):
            totals.class_table(site, ANA)
        with refused("students-only"):
            totals.own_marks(site, TEACHER)


def test_the_total_fills_a_chosen_column_of_a_sheet(marked, gabarito):
    write_whole(marked / "lms.csv", "id,name,Final\nana,Ana,\nbia,Bia,\ncy,Cy,\n")
    gabarito("export", "grades", "--into", "lms.csv", "-o", "out.csv", "--column", "total=Final", "--zeros-all")
    assert (marked / "out.csv").read_text().split()[1:] == ["ana,Ana,79", "bia,Bia,84", "cy,Cy,"]


def test_nothing_on_a_students_page_depends_on_an_unpublished_mark(marked, bring):
    write_whole(marked / "course.toml", GRADES + "[outside.a]\npublish = true\n[outside.c]\npublish = true\n")
    with Site(marked) as site:
        before = totals.own_marks(site, ANA)
        assert (before.standing.so_far, before.standing.total) == (90, None)  # 90 and (80), with no exam yet
        for rows in ("ana,0", "ana,absent", "bia,1"):
            for name in ("b", "paper", "unlisted"):
                bring(name, f"id,mark\n{rows}\n", "--replace", "--out-of", 7)
            assert totals.own_marks(site, ANA) == before


def test_an_exam_counts_once_it_has_closed_and_shows_once_it_is_published(site, clock):
    grades = '[grades.exams]\nitems = ["exam"]\nweight = 100\n'
    configure(site, grades + exam_table("closes = 2027-03-01T10:00:00\nresults = 2027-03-05"))
    sit(site, ANA, right=lambda number: number == 1)
    table = totals.class_table(site, TEACHER)
    assert (table["ana"].so_far, table["ana"].total, table["bia"].so_far) == (50, None, None)
    assert table["bia"].reason == "exam: not due until 2027-03-01 10:00."
    clock.advance(61)
    assert [totals.class_table(site, TEACHER)[id_].total for id_ in ("ana", "bia")] == [50, 0]
    assert [totals.own_marks(site, who).standing.so_far for who in (ANA, BIA)] == [None, None]
    clock.advance(5 * 24 * 60)
    assert totals.own_marks(site, ANA).standing.total == 50


def test_held_work_is_told_apart_from_work_that_has_no_mark_yet(site, clock):
    configure(site, '[grades.exams]\nitems = ["exam"]\nweight = 100\n' + exam_table("minutes = 10"))
    exams.start(site, ANA, "exam")
    clock.advance(11)  # the time runs out with nothing saved
    table = totals.class_table(site, TEACHER)
    assert [(table[id_].items[0].state, table[id_].total) for id_ in ("ana", "bia")] == [
        ("held", None),
        ("waiting", None),
    ]


def test_a_missing_notebook_is_a_zero_only_where_nothing_speaks_against_it(root, gabarito, export):
    def set_up(lines):
        assignment = '[assignments.hw]\nexercises = ["rnn-parameter-count"]\npublish_feedback = true\n'
        write_whole(root / "course.toml", f'[grades.all]\nitems = ["hw"]\nweight = 100\n{assignment}{lines}')

    set_up("")
    assert export()["ana"]["total reason"] == "hw: not released yet."
    gabarito("release", "hw")
    notebook = simulated_notebook(Course.open(root), read_issued(root, "hw", "ana"), "right")
    write_whole(root / "submitted/ana/hw/hw.ipynb", json.dumps(notebook))
    rows = export()
    assert "unmarked" in rows["ana"]["total reason"] and "no deadline" in rows["bia"]["total reason"]
    gabarito("settle", "hw", "ana", "--points", float(rows["ana"]["hw max"]) / 4)
    tomorrow = datetime.now(UTC).date() + timedelta(days=1)
    set_up(f"due = 2020-01-01\nextensions = {{ cy = {tomorrow} }}")
    assert totals_of(export()) == {"ana": "25", "bia": "0", "cy": ""}
    write_whole(root / "submitted/bia/hw.ipynb", "{}")
    assert "given no zero" in export()["bia"]["total reason"]
    with Site(root) as site:
        assert [totals.own_marks(site, who).standing.so_far for who in (ANA, BIA)] == [25, None]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("weight = 60", "weight = 50", "add up to 90 (homework 40 + exams 50)"),
        ("weight = 60", "weight = nan", "grades.exams.weight"),
        ('["paper"]', '["papr"]', "[grades.exams] lists 'papr'"),
        ('["paper"]', '["a"]', "'a' is listed twice"),
        ('["paper"]', '["total"]', "cannot be called 'total'"),
        ("drop_lowest = 1", "drop_lowest = 3", "leaves none"),
        ("drop_lowest = 1", "drop = 1", "check its spelling"),
    ],
)
def test_a_slip_in_the_settings_is_named(marked, gabarito, old, new, cause):
    write_whole(marked / "course.toml", GRADES.replace(old, new))
    assert cause in gabarito("export", "grades", "-o", "grades.csv", expect=2).err
    status = gabarito("status", expect=None)
    assert cause in status.out + status.err


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("id,mark\nana,11", "row 2: 11 is not between 0 and 10"),
        ("id,mark\nana,-1", "not between"),
        ("id,mark\nbia,1\nana,85%", "row 3: '85%' is not a mark"),
        ("id,mark\nana,nan", "not a mark"),
        ("id,mark\nana,7,5", "more cells than headings"),
        ("id,mark\nana,1\nANA,2", "another mark"),
        ("id,q1,q2\nana,1,2", "--column"),
        ("id,mark,score\nana,1,2", "--column"),
        ("id,mark\nzed,1", "no mark"),
    ],
)
def test_a_doubtful_sheet_changes_nothing(marked, bring, sheet, cause):
    before = (marked / "outside/a.json").read_bytes()
    assert cause in bring("a", sheet, expect=2).err
    assert (marked / "outside/a.json").read_bytes() == before


def test_a_later_import_adds_and_reports_what_it_changed(marked, bring, gabarito, export):
    done = bring("b", "Prova 2\n\nmatrícula;Nota\nana;\nbia;7,5\ncy;faltou\nzed;3\n", "--json").json
    assert (done["changed"], done["unknown_rows"]) == (["bia: absent -> 7.5"], ["row 7 (zed)"])
    assert [row["b"] for row in export().values()] == ["12", "7.5", ""]
    assert "--replace" in bring("b", "id,mark\nana,1", "--out-of", 30, expect=2).err
    assert "--out-of" in bring("new", "id,mark\nana,1", expect=2).err
    assert "cannot name" in bring("../x", "id,mark\nana,1", expect=2).err
    assert "could be 1.25 or 1250" in bring("new", "id,mark\nana,1.250", "--out-of", 2000, expect=2).err
    book = Workbook()
    for row in (["学号", "成绩"], ["ana", 0.1 + 0.2], ["bia", "缺考"]):
        book.active.append(row)
    book.save(marked / "marks.xlsx")
    done = gabarito("marks", "import", "b", "marks.xlsx", "--replace", "--json").json
    assert (done["points"], done["without_mark"]) == ({"ana": pytest.approx(0.3), "bia": None}, ["cy"])


def test_the_arithmetic_agrees_with_exact_fractions():
    rng = random.Random(0)
    for _ in range(200):
        categories, items, expected = {}, {}, Fraction(0)
        for name, weight in (("x", 15), ("y", 25), ("z", 60)):
            scores = {f"{name}{n}": (rng.randint(0, 30), rng.randint(20, 40)) for n in range(rng.randint(1, 6))}
            drops = rng.randrange(len(scores))
            categories[name] = Category(items=tuple(scores), weight=weight, drop_lowest=drops)
            items |= {item: CourseItem(item, "marked", *score) for item, score in scores.items()}
            kept = sorted(Fraction(*score) for score in scores.values())[drops:]
            expected += weight * sum(kept) / len(kept)
        assert standing(categories, items).total == pytest.approx(float(expected), abs=0.00501)


def test_ids_that_lost_their_leading_zeros_are_recognised_unless_in_doubt(root, bring):
    write_roster(root, [Student(id_, "Simulated") for id_ in ("007", "008", "09", "009", "0010")])
    done = bring("a", "id,name,mark\n7,,1\n8,Someone else,2\n9,,3\n10,simulated,4\n", "--out-of", 5, "--json").json
    assert done["points"] == {"007": 1, "0010": 4} and len(done["unknown_rows"]) == 2
    assert "gabarito excuse" in bring("a", "id,mark\n007,EX\n", expect=2).err
