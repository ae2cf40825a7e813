"""What each mark adds to the course total, worked by hand."""

from datetime import timedelta

import pytest

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.grade_settings import Category
from grader._course.marks import Mark
from grader._course.roster import Student, write_roster
from grader._marks import totals
from grader._marks.assessments import assessments
from grader._marks.excuses import excuse
from grader._marks.outside import Import, OutsideAssessment
from grader._marks.weighting import CourseItem, standing
from tests.grader.site.helpers import ANA, BIA, NINE, TEACHER, configure, exam_table, make_course

SECOND = timedelta(seconds=1)
CATEGORIES = {
    "homework": Category(items=("a", "b", "c", "d"), weight=40, drop_lowest=2),
    "exams": Category(items=("exam",), weight=60),
}


def total_of(**points):
    """Each item is out of 30. One that is not named is excused."""
    items = {name: CourseItem(name, "excused") for name in ("a", "b", "c", "d", "exam")}
    items |= {name: CourseItem(name, "marked", earned, 30) for name, earned in points.items()}
    return standing(CATEGORIES, items)


@pytest.mark.parametrize(
    ("points", "total", "dropped"),
    [
        ({"a": 24, "b": 0, "c": 30, "d": 15, "exam": 15}, 66, ("b", "d")),  # (80 + 100) / 2 * 0.4 + 50 * 0.6
        ({"a": 24, "b": 3, "exam": 15}, 62, ("b",)),  # the last one stays: 80 * 0.4 + 50 * 0.6
        ({"a": 0, "exam": 30}, 60, ()),
        ({"exam": 10}, 33.33, ()),  # the exam has all the weight
        ({}, None, ()),
    ],
)
def test_the_lowest_are_dropped_and_the_categories_are_weighted(points, total, dropped):
    found = total_of(**points)
    assert (found.total, found.categories[0].name, found.categories[0].dropped) == (total, "homework", dropped)
    assert found.reason == ("" if points else "Every item is excused.")


def test_only_a_final_total_is_exported():
    waiting = standing({"exams": CATEGORIES["exams"]}, {"exam": CourseItem("exam", "marked", 1, 2, "not due.")})
    exported = totals.as_exported({"ana": total_of(exam=0), "bia": waiting, "cy": total_of()})
    assert waiting.so_far == 50
    assert exported.marks == {
        "ana": Mark("ana", "graded", 100, 0),
        "bia": Mark("bia", "unmarked", 100, reason="exam: not due."),
        "cy": Mark("cy", "unmarked", 100, reason="Every item is excused."),
    }


@pytest.mark.parametrize(
    ("mark", "due", "no_zero", "state", "points", "why"),
    [
        (Mark("ana", "graded", 0.5, 0.25), NINE - SECOND, "", "marked", 0.25, ""),
        (Mark("ana", "graded", 2, 1), None, "", "marked", 1, ""),
        (Mark("ana", "graded", 2, 1), NINE, "", "marked", 1, "not due until 2027-03-01 09:00."),
        (Mark("ana", "graded", 0, 0), None, "", "waiting", None, "it is worth no points"),
        (Mark("ana", "missing", 2), NINE - SECOND, "", "missing", 0, ""),
        (Mark("ana", "missing", 2), NINE, "", "waiting", None, "not due"),
        (Mark("ana", "missing", 2), NINE - SECOND, "Never issued.", "waiting", None, "no zero. Never issued."),
        (Mark("ana", "missing", 2), None, "", "waiting", None, "no deadline"),
        (Mark("ana", "unmarked", 2, provisional=1), None, "", "waiting", None, "unmarked."),
        (Mark("ana", "needs-review", 2, provisional=1, reason="Look."), None, "", "held", None, "review. Look."),
    ],
)
def test_work_counts_as_zero_only_if_it_is_missing_and_overdue(tmp_path, mark, due, no_zero, state, points, why):
    [exam] = assessments(Course.open(make_course(tmp_path, exam_table())), NINE)
    item = totals._item(exam, mark, due, no_zero)
    assert (item.name, item.state, item.points) == ("exam", state, points)
    assert why in item.not_final and bool(why) == bool(item.not_final)
    assert points is None or item.out_of == mark.max_points


GRADES = """
[grades.all]
items = ["lab", "talk", "hw", "oral"]
weight = 100

[assignments.hw]
title = "Homework"
exercises = ["product"]

[outside]
lab = { publish = true, title = "Laboratory" }
talk = { publish = true }
oral = {}
extra = { publish = true }
secret = {}
"""


def test_a_student_sees_published_marks_and_excuses_and_staff_see_all(site):
    configure(site, GRADES)
    for name, points in {"lab": 8, "talk": 2, "oral": 5, "extra": 1, "secret": 3}.items():
        OutsideAssessment(site.course, name, NINE).add(
            Import("Rita", NINE, "", 10, False, {"ana": points, "bia": None})
        )
    for name in ("talk", "hw"):
        excuse(site.course, name, "ana", undo=False, who="Rita", why="ill")

    def states(total):
        return [(item.name, item.state, item.points, item.not_final) for item in total.items]

    ana, bia, table = totals.own_marks(site, ANA), totals.own_marks(site, BIA), totals.class_table(site, TEACHER)
    known = [("lab", "marked", 8, ""), ("talk", "excused", None, ""), ("hw", "excused", None, "")]
    assert states(ana.standing) == [*known, ("oral", "unpublished", None, "not published.")]
    assert states(table["ana"]) == [*known, ("oral", "marked", 5, "")]
    assert (ana.standing.so_far, ana.standing.total, table["ana"].total) == (80, None, 65)  # (80 + 50) / 2
    assert ana.others == (CourseItem("extra", "marked", 1, 10),) and bia.others == ()
    assert ana.titles == {"lab": "Laboratory", "talk": "talk", "hw": "Homework", "oral": "oral", "extra": "extra"}
    absent = [("lab", "missing", 0, ""), ("talk", "missing", 0, "")]
    assert states(bia.standing)[:3] == [*absent, ("hw", "unpublished", None, "not published.")]
    assert states(table["bia"])[:3] == [*absent, ("hw", "waiting", None, "not released yet.")]


def test_an_item_with_no_marks_yet_keeps_the_total_blank_and_an_unknown_one_is_refused(tmp_path):
    def reason(item, table=""):
        course = Course.open(make_course(tmp_path, f'[grades.all]\nitems = ["{item}"]\nweight = 100\n{table}'))
        return totals.class_totals(course, NINE, assessments(course, NINE))["ana"].reason

    assert reason("oral", "[outside.oral]") == "oral: unmarked. No mark has been imported."
    assert reason("hw", "[assignments.hw]") == "hw: not released yet."
    with pytest.raises(InputError, match=r"lists 'orall'.*oral"):
        reason("orall", "[outside.oral]")


def test_a_missed_exam_becomes_a_zero_when_the_students_own_time_is_over(site, clock):
    times = "closes = 2027-03-01T10:00:00\nextra_minutes.bia = 30"
    configure(site, '[grades.all]\nitems = ["exam"]\nweight = 100\n' + exam_table(times))
    clock.advance(61)
    table = totals.class_table(site, TEACHER)
    assert (table["ana"].total, table["bia"].reason) == (0, "exam: not due until 2027-03-01 10:30.")
    clock.advance(30)
    assert totals.own_marks(site, BIA).standing.total == 0


def test_a_student_whom_an_exam_does_not_list_gets_no_total(tmp_path):
    root = make_course(tmp_path, '[grades.all]\nitems = ["exam"]\nweight = 100\n' + exam_table())
    [exam] = assessments(Course.open(root), NINE)
    assert "ana" in exam.marks
    write_roster(root, [Student("cy", "Cy")])
    found = totals.class_totals(Course.open(root), NINE, [exam])["cy"]
    assert (found.total, found.items) == (None, [CourseItem("exam", "waiting", not_final="not on the roster.")])


def test_a_students_own_extension_keeps_their_total_open(site):
    homework = '[quizzes.hw]\nmode = "homework"\nquestions = ["f1"]\ndue = 2027-02-01\n'
    configure(site, f'[grades.all]\nitems = ["hw"]\nweight = 100\n{homework}extensions.bia = 2027-03-02T10:00:00')
    ana, bia = (totals.own_marks(site, who).standing for who in (ANA, BIA))
    assert (ana.total, bia.total, bia.reason) == (0, None, "hw: not due until 2027-03-02 10:00.")
