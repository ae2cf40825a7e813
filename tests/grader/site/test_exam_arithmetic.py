"""An exam's clock and marks, with every expected value worked out by hand."""

from dataclasses import replace
from pathlib import Path

import pytest

from grader._course.folder import Course
from grader._course.marks import Mark
from grader._course.roster import write_roster
from grader._course.settings import Settings
from grader._course.site_settings import Quiz
from grader._quizzes import adjustments, attempts, exams, extra_time
from grader._quizzes.attempts import StoredAttempt
from grader._quizzes.exam_marks import exam_marks, mark_of, student_mark
from grader._quizzes.items import AutoMark, Item
from grader._quizzes.views import Attempt
from grader._store import tables
from grader._store.timing import Grant, Window, granted, last_close, window
from tests.grader.site.helpers import ANA, BIA, NINE, TEACHER, at, configure, exam_table, make_course, reply, sit

QUIZ = Quiz(questions=("a", "b"), pools=({"questions": ("c",), "points": 3},))
UTC_COURSE = Course(Path("no such folder"), Settings())


def item(points, worth=1, number=1, voided=False, override=None, answers="{}", **findings):
    made = Item(None, voided, number, "a", "", worth, "", answers, None, None, override)
    vars(made)["auto_mark"] = AutoMark(points, **findings)  # as if already marked
    return made


def attempt(*items, submitted=True, finished=True):
    return StoredAttempt(1, "exam", "ana", 1, NINE, None, NINE if finished else None, finished, submitted, items)


BLANK, BROKEN = item(0, answers=None), item(0, fault="Mend it.")
TIMED_OUT = attempt(BLANK, submitted=False)


@pytest.mark.parametrize(
    ("items", "points"),
    [
        ([item(1), item(0), item(1.5, 3)], 2.5),
        ([item(1), item(0, voided=True), item(1.5, 3)], 3.125),
        ([item(1, override=0), item(0, override=0.5), item(3, 3)], 3.5),
        ([item(1), item(0, fault="Mend it.", voided=True), item(0, 2)], 1.6667),
        ([item(1), item(0, fault="Mend it.", override=0)], 2.5),
        ([BLANK], 0),
    ],
)
def test_the_questions_that_count_make_up_the_whole(items, points):
    assert mark_of(QUIZ, "ana", [attempt(*items)]) == Mark("ana", "graded", 5, points, points)


@pytest.mark.parametrize(
    ("attempts", "best", "last"),
    [
        ([attempt(item(0.2)), attempt(item(0.8)), attempt(item(0.4))], 4, 2),
        ([attempt(item(0)), attempt(item(0.2))], 1, 1),
        ([attempt(item(1)), attempt(item(0.2), submitted=False)], 5, 1),
        ([attempt(item(1)), attempt(item(0), finished=False)], "unmarked", "unmarked"),
        ([attempt(item(1), finished=False)], "unmarked", "unmarked"),
        ([attempt(item(1), BROKEN)], "needs-review", "needs-review"),
        ([attempt(BROKEN), attempt(item(1))], "needs-review", 5),
        ([attempt(item(1, voided=True))], "needs-review", "needs-review"),
        ([TIMED_OUT, attempt(item(0))], 0, 0),
        ([attempt(item(1)), TIMED_OUT], 5, "needs-review"),
        ([attempt(BLANK, item(0, answers=None, override=0), submitted=False)], 0, 0),
    ],
)
def test_which_attempt_gives_the_mark(attempts, best, last):
    marks = [mark_of(QUIZ.model_copy(update={"keep": keep}), "ana", attempts) for keep in ("best", "last")]
    assert [mark.status if mark.points is None else mark.points for mark in marks] == [best, last]


def test_an_unreadable_answer_is_pointed_out_until_it_is_overridden():
    items = [item(0, number=n, unreadable=n > 1, override=1 if n == 3 else None) for n in (1, 2, 3, 4)]
    assert mark_of(QUIZ, "ana", [attempt(*items)]).reason.endswith("in question 2, 4.")


def test_a_window_holds_its_opening_but_not_its_closing():
    hour, always = Window(at(0), at(60), None), Window(None, None, None)
    assert [(hour.is_upcoming(at(m)), hour.is_closed(at(m))) for m in (-1, 0, 60)] == [(1, 0), (0, 0), (0, 1)]
    assert not always.is_upcoming(NINE) and not always.is_closed(NINE)


@pytest.mark.parametrize(
    ("closes", "minutes", "granted_until", "deadline"),
    [
        (60, 30, None, 40),
        (35, 30, None, 35),
        (60, None, None, 60),
        (None, 30, None, 40),
        (60, 30, 90, 90),
        (60, 30, 20, 40),
        (None, None, 20, None),
    ],
)
def test_an_attempt_ends_at_the_first_limit_unless_time_was_granted(closes, minutes, granted_until, deadline):
    assert Window(None, at(closes), minutes).deadline(at(10), at(granted_until)) == at(deadline)


TIMED = QUIZ.model_copy(
    update={
        "opens": at(0),
        "closes": at(60),
        "minutes": 30,
        "extra_minutes": {"ana": 15},
        "extensions": {"bia": at(70)},
    }
)


def test_extra_time_lengthens_the_limit_and_the_closing():
    assert window(UTC_COURSE, TIMED, "ana", Grant(5)) == Window(at(0), at(80), 50)
    assert window(UTC_COURSE, TIMED, "bia", Grant(5)) == Window(at(0), at(75), 35)
    assert window(UTC_COURSE, TIMED, "cy", Grant(0)) == Window(at(0), at(60), 30)
    assert window(UTC_COURSE, QUIZ, "ana", Grant(5)) == Window(None, None, None)


@pytest.mark.parametrize(
    ("grants", "reopened", "last"),
    [({}, None, 75), ({"bia": Grant(9)}, 61, 79), ({"cy": Grant(30)}, None, 90), ({}, 99, 99)],
)
def test_the_class_has_finished_when_its_last_student_has(grants, reopened, last):
    assert last_close(UTC_COURSE, TIMED, grants, at(reopened)) == at(last)
    assert last_close(UTC_COURSE, QUIZ, grants, at(reopened)) is None


def test_a_student_is_missing_only_once_their_own_time_is_over(site):
    configure(site, exam_table("closes = 2027-03-01 10:00:00\nextra_minutes = {ana = 15}"))

    def first_two(minutes):
        return [replace(mark, reason="") for mark in exam_marks(site.course, "exam", at(minutes))[:2]]

    assert first_two(60) == [Mark("ana", "unmarked", 2), Mark("bia", "missing", 2)]
    assert first_two(75) == [Mark("ana", "missing", 2), Mark("bia", "missing", 2)]


def test_marks_from_the_store_follow_the_clock_grants_and_voids(site):
    configure(site, exam_table("closes = 2027-03-01 10:00:00\nminutes = 30"))
    sit(site, ANA, right=lambda number: number == 1, submit=False)
    for student in (ANA, BIA):
        extra_time.grant(site, TEACHER, "exam", student.id, 10, "Power cut")

    def first_two(minutes):
        marks = exam_marks(site.course, "exam", at(minutes))[:2]
        return [mark.status if mark.points is None else mark.points for mark in marks]

    assert [first_two(minutes) for minutes in (39, 40, 69, 70)] == [
        ["unmarked", "unmarked"],
        [1, "unmarked"],
        [1, "unmarked"],
        [1, "missing"],
    ]
    assert exam_marks(site.course, "exam", at(40))[0].mistakes == (("f1", "green"),)
    adjustments.void(site, TEACHER, "exam", "f1", "Ambiguous")
    assert first_two(40)[0] == 2
    with site.store.snapshot() as db:
        assert (granted(db, "exam", "ana"), attempts.voided(db, "exam")) == ({"ana": Grant(10)}, {"f1"})


def test_an_attempt_has_its_students_own_time_and_can_be_reopened(site, clock):
    configure(site, exam_table("minutes = 30\nextra_minutes = {ana = 15}"))
    begun = exams.start(site, ANA, "exam")
    assert begun == Attempt(begun.id, "exam", "ana", 1, NINE, at(45), None, (False, False), None, None)
    clock.advance(100)
    extra_time.grant(site, TEACHER, "exam", "ana", 5, "Power cut")
    exams.save(site, ANA, begun.id, 1, reply(exams.question(site, ANA, begun.id, 1, "en")), "en")
    assert [exam_marks(site.course, "exam", at(minutes))[0].points for minutes in (104, 105)] == [None, 1]


def test_time_granted_before_the_start_is_that_students_alone(site):
    configure(site, exam_table("minutes = 30"))
    extra_time.grant(site, TEACHER, "exam", "ana", 5, "Needs")
    assert [exams.start(site, who, "exam").deadline for who in (ANA, BIA)] == [at(35), at(30)]


def test_an_attempt_is_found_however_many_came_before_it(site):
    configure(site, exam_table("attempts = 2"))
    exams.start(site, ANA, "exam")
    with site.store.writing("ana") as db:
        row = db.execute(tables.attempts.select()).one()
        db.execute(tables.attempts.insert(), {**row._asdict(), "id": 2**31 - 1, "number": 2})
        assert attempts.by_id(db, site.course, NINE, 2**31 - 1).number == 2


def test_a_student_who_has_left_the_roster_keeps_their_mark(site):
    configure(site, exam_table())
    sit(site, ANA)
    write_roster(site.root, [site.course.roster["bia"]])
    assert exam_marks(Course.open(site.root), "exam", NINE)[0] == Mark("ana", "graded", 2, 2, 2)


def test_an_attempt_shows_its_points_only_once_they_may_be_seen():
    views = [attempt(item(1), BLANK).view(QUIZ, marked) for marked in (True, False)]
    assert [(view.answered, view.points) for view in views] == [((True, False), 2.5), ((True, False), None)]


@pytest.mark.parametrize(
    ("extra", "minutes", "status"),
    [
        ("", 59, "unmarked"),
        ("extra_minutes = {ana = 1}", 60, "unmarked"),
        ("", 60, "needs-review"),
        ("online = false", 60, "unmarked"),
    ],
)
def test_without_a_store_nobody_is_missing(tmp_path, extra, minutes, status):
    course = Course.open(make_course(tmp_path, exam_table(f"closes = 2027-03-01 10:00:00\n{extra}")))
    assert replace(exam_marks(course, "exam", at(minutes))[0], reason="") == Mark("ana", status, 2)


def test_a_section_has_its_own_closing_and_the_class_waits_for_it(site):
    write_roster(site.root, [replace(site.course.roster["ana"], section="Evening"), site.course.roster["bia"]])
    configure(site, exam_table("closes = 2027-03-01 10:00:00\nsections.Evening.closes = 2027-03-01 11:00:00"))
    course, quiz = site.course, site.course.settings.quizzes["exam"]
    assert [window(course, quiz, student).closes for student in ("ana", "bia")] == [at(120), at(60)]
    assert last_close(course, quiz, {}, None) == at(120)


def test_one_students_mark_is_the_one_in_the_class_list(site, clock):
    configure(site, exam_table("closes = 2027-03-01 10:00:00"))
    sit(site, ANA, submit=False)
    clock.advance(100)
    extra_time.grant(site, TEACHER, "exam", "bia", 10, "Ill")
    for minutes, statuses in ((109, ["graded", "unmarked"]), (110, ["graded", "missing"])):
        with site.store.snapshot() as db:
            marks = [student_mark(db, site.course, "exam", student, at(minutes)) for student in ("ana", "bia")]
        assert marks == exam_marks(site.course, "exam", at(minutes))[:2]
        assert [mark.status for mark in marks] == statuses


def test_a_student_let_in_after_the_close_has_the_time_that_was_granted(site, clock):
    configure(site, exam_table("closes = 2027-03-01 10:00:00"))
    clock.advance(100)
    extra_time.grant(site, TEACHER, "exam", "bia", 10, "Ill")
    assert exams.start(site, BIA, "exam").deadline == at(110)


def test_only_ended_attempts_that_are_not_held_show_points_and_one_counts():
    made = [attempt(item(0.2)), attempt(item(0.8)), TIMED_OUT, attempt(item(1), finished=False)]
    shown = [(view.points, view.held, view.counts) for view in attempts.views(QUIZ, made, marked=True)]
    assert shown == [(1, False, False), (4, False, True), (None, True, False), (None, False, False)]
    assert {(view.points, view.counts) for view in attempts.views(QUIZ, made, marked=False)} == {(None, False)}
    assert attempt(BROKEN).view(QUIZ, marked=True).held


def test_an_attempt_begun_in_another_mode_needs_review(site):
    configure(site, '[quizzes.exam]\nmode = "exam"\nquestions = ["product"]')
    sit(site, ANA)
    with site.store.writing("ana") as db:
        db.execute(tables.attempts.update().values(mode="homework"))
    mark = exam_marks(site.course, "exam", NINE)[0]
    assert mark.status == "needs-review" and 'mode = "homework"' in mark.reason
