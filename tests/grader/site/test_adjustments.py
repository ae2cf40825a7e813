import shutil
from datetime import timedelta

import pytest

from assignments._errors import InputError
from grader._access.identity import GUEST
from grader._course.folder import Course
from grader._marks import mistakes
from grader._quizzes import adjustments, exams, extra_time, record, setup, statistics
from grader._quizzes.exam_marks import exam_marks
from tests.grader.site.helpers import (
    ANA,
    BIA,
    CLASS,
    NINE,
    TEACHER,
    configure,
    exam_table,
    make_course,
    mark_of,
    outcome,
    reply,
    sit,
)

TIMED = "closes = 2027-03-01T10:00:00\nminutes = 30\n"


def test_voiding_and_overriding_change_the_mark_and_leave_a_record(either_database, site, clock):
    configure(site, exam_table(questions=("product", "f1", "f2", "f3")))
    attempt = sit(site, ANA, right=lambda number: number > 2).id
    assert mark_of(site, ANA).points == 2
    adjustments.void(site, TEACHER, "exam", "f1", "ambiguous\0")
    assert (mark_of(site, ANA).points, mark_of(site, ANA).max_points) == (2.6667, 4)
    adjustments.override(site, TEACHER, attempt, 1, 0.5, "method was right")
    assert mark_of(site, ANA).points == 3.3333
    flags = [(review.points, review.overridden, review.voided) for review in exams.review(site, TEACHER, attempt)]
    assert flags[:2] == [(0.5, True, False), (0, False, True)]
    adjustments.void(site, TEACHER, "exam", "f1", "fine after all", voided=False)
    adjustments.override(site, TEACHER, attempt, 1, None, "wrong student")
    assert mark_of(site, ANA).points == 2
    entries = record.entries(site, TEACHER, "exam")
    assert [entry.action for entry in entries] == ["override", "unvoid", "override", "void"]
    assert (entries[2].actor, entries[2].at, entries[2].student) == ("teacher", clock.now, "ana")
    assert (entries[2].detail, entries[2].reason) == ("attempt 1, question 1 (product): 0 -> 0.5", "method was right")


def test_a_change_that_changes_nothing_is_not_recorded(site):
    configure(site, exam_table())
    attempt = sit(site, ANA).id
    assert not adjustments.void(site, TEACHER, "exam", "f1", "r", voided=False)
    assert not adjustments.override(site, TEACHER, attempt, 1, None, "r")
    assert [adjustments.void(site, TEACHER, "exam", "f1", "r") for _ in range(2)] == [True, False]
    assert [adjustments.override(site, TEACHER, attempt, 1, 0.5, "r") for _ in range(2)] == [True, False]
    assert len(record.entries(site, TEACHER)) == 2


def test_the_second_of_two_instructors_with_one_page_open_is_refused(either_database, site):
    configure(site, exam_table(TIMED))
    attempt, page = sit(site, ANA).id, statistics.exam_report(site, TEACHER, "exam")
    ana, bia = page.progress[:2]
    changes = [
        (adjustments.override, attempt, 1, 0.5, "r", ana.revision),
        (adjustments.void, "exam", "f1", "r", True, page.revision),
        (extra_time.grant, "exam", "bia", 5, "r", bia.revision),
    ]
    for change, *arguments in changes:
        assert outcome(change, site, TEACHER, *arguments) != "outdated"
        assert outcome(change, site, TEACHER, *arguments) == "outdated"
    assert len(record.entries(site, TEACHER)) == 3
    fresh = statistics.exam_report(site, TEACHER, "exam").progress[0]
    assert adjustments.override(site, TEACHER, attempt, 1, 0, "r", fresh.revision)


def test_a_refused_change_changes_nothing(site):
    configure(site, exam_table(TIMED))
    done, running = sit(site, ANA).id, exams.start(site, BIA, "exam").id
    for change, *arguments in [
        (adjustments.override, done, 1, 0, " "),
        (adjustments.override, done, 1, 1.5, "r"),
        (adjustments.override, done, 1, float("nan"), "r"),
        (adjustments.override, done, 0, 0, "r"),
        (adjustments.override, running, 1, 1, "r"),
        (adjustments.void, "exam", "f4", "r"),
        (extra_time.grant, "exam", "ana", 5, "r"),
        (extra_time.grant, "exam", "bia", -5, "r"),
        (extra_time.grant, "exam", "bia", 5, ""),
        (extra_time.grant, "exam", "nobody", 5, "r"),
    ]:
        with pytest.raises(InputError):
            change(site, TEACHER, *arguments)
    assert (mark_of(site, ANA).points, record.entries(site, TEACHER)) == (2, ())
    assert exams.attempt(site, BIA, running).deadline == NINE + timedelta(minutes=30)


@pytest.mark.parametrize("who", [ANA, GUEST])
def test_only_instructors_look_or_change(site, who):
    configure(site, exam_table(TIMED))
    attempt = sit(site, ANA).id
    for function, *arguments in [
        (adjustments.override, attempt, 1, 1, "r"),
        (adjustments.void, "exam", "f1", "r"),
        (extra_time.grant, "exam", "bia", 5, "r"),
        (extra_time.preview, "exam", "bia", 5),
        (record.entries,),
        (setup.quizzes,),
        (setup.problems,),
        (statistics.exam_report, "exam"),
        (mistakes.common_mistakes,),
    ]:
        assert outcome(function, site, who, *arguments) == "instructors-only"


def test_granted_time_extends_reopens_and_delays_everyones_results(either_database, site, clock):
    configure(site, exam_table(TIMED))
    attempt, other = exams.start(site, ANA, "exam").id, sit(site, BIA, submit=False).id
    extra_time.grant(site, TEACHER, "exam", "ana", 10, "power cut")
    assert exams.attempt(site, ANA, attempt).deadline == NINE + timedelta(minutes=40)
    clock.advance(180)
    assert mark_of(site, ANA).status == "needs-review"
    extra_time.grant(site, TEACHER, "exam", "ana", 20, "network down")
    assert exams.start(site, ANA, "exam").deadline == clock.now + timedelta(minutes=20)
    sit(site, ANA, submit=False)
    assert outcome(exams.review, site, BIA, other) == "results-hidden"
    clock.advance(20)
    assert mark_of(site, ANA).points == 2
    exams.review(site, BIA, other)
    with pytest.raises(InputError, match="seen its key"):
        extra_time.grant(site, TEACHER, "exam", "bia", 20, "r")
    configure(site, exam_table("closes = 2027-03-09"))
    assert outcome(exams.save, site, BIA, other, 1, {"x": "1"}, "en") == "time-up"


def test_more_time_never_reopens_an_earlier_attempt(site, clock):
    configure(site, exam_table("minutes = 10\nattempts = 2"))
    first = exams.start(site, ANA, "exam").id
    clock.advance(11)
    exams.start(site, ANA, "exam")
    extra_time.grant(site, TEACHER, "exam", "ana", 30, "r")
    assert outcome(exams.save, site, ANA, first, 1, {"x": "1"}, "en") == "time-up"


def test_a_zero_needs_evidence(site, clock):
    configure(site, exam_table(TIMED))
    silent = exams.start(site, ANA, "exam").id
    exams.submit(site, BIA, exams.start(site, BIA, "exam").id)
    clock.advance(30)
    assert [(mark_of(site, who).status, mark_of(site, who).points) for who in (ANA, BIA)] == [
        ("needs-review", None),
        ("graded", 0),
    ]
    adjustments.override(site, TEACHER, silent, 1, 0, "walked out")
    assert (mark_of(site, ANA).status, mark_of(site, ANA).points) == ("graded", 0)
    for exercise in ("product", "f1"):
        adjustments.void(site, TEACHER, "exam", exercise, "r")
    assert mark_of(site, BIA).status == "needs-review"


def test_a_folder_without_the_store_does_not_call_the_class_absent(tmp_path):
    course = Course.open(make_course(tmp_path, exam_table(TIMED)))
    assert {mark.status for mark in exam_marks(course, "exam", NINE + timedelta(days=1))} == {"needs-review"}
    assert not (tmp_path / "gabarito.db").exists()


@pytest.mark.parametrize("damage", ["removed", "broken prompt"])
def test_a_question_that_cannot_be_shown_is_no_zero_and_blocks_nothing(site, monkeypatch, damage):
    monkeypatch.setattr("grader._access.site.EXERCISES_CHECK_SECONDS", 0)
    configure(site, exam_table())
    attempt = exams.start(site, CLASS[0], "exam").id
    words = site.root / "exercises/product/en.md"
    words.write_text(words.read_text().replace("<< a >>", "<< typo >>"))
    if damage == "removed":
        shutil.rmtree(words.parent)
    gone, kept = (exams.question(site, CLASS[0], attempt, number, "en") for number in (1, 2))
    assert gone.fields == () and "cannot be shown" in gone.prompt
    exams.save(site, CLASS[0], attempt, 2, reply(kept), "en")
    exams.submit(site, CLASS[0], attempt)
    assert (mark_of(site, CLASS[0]).status, mark_of(site, CLASS[0]).points) == ("needs-review", None)
    assert [review.points for review in exams.review(site, TEACHER, attempt)] == [0, 1]
    assert "product" in statistics.exam_report(site, TEACHER, "exam").progress[2].note


def test_fixing_an_exercise_fixes_its_marks_and_losing_one_holds_them(site, monkeypatch):
    monkeypatch.setattr("grader._access.site.EXERCISES_CHECK_SECONDS", 0)
    configure(site, exam_table())
    attempt = sit(site, CLASS[0], right=lambda number: number == 1).id
    assert mark_of(site, CLASS[0]).points == 1
    logic = site.root / "exercises/f1/question.toml"
    logic.write_text(logic.read_text().replace('right = "red"', 'right = "green"'))
    assert mark_of(site, CLASS[0]).points == 2
    shutil.rmtree(site.root / "exercises/product")
    assert (mark_of(site, CLASS[0]).status, mark_of(site, CLASS[0]).points) == ("needs-review", None)
    assert (
        len(exams.review(site, TEACHER, attempt)) == len(statistics.exam_report(site, TEACHER, "exam").questions) == 2
    )
    adjustments.void(site, TEACHER, "exam", "product", "deleted")
    assert mark_of(site, CLASS[0]).points == 2
