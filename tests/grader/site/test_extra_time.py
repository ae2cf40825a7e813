"""Granting time and undoing it, as an instructor would during and after an exam."""

from datetime import timedelta

import pytest

from grader._quizzes import adjustments, exams, extra_time, record, statistics
from grader._store import tables
from tests.grader.site.helpers import ANA, BIA, TEACHER, at, configure, exam_table, mark_of, outcome, reply, sit


@pytest.fixture
def timed(site):
    configure(site, exam_table("closes = 2027-03-01T10:00:00\nminutes = 30\n"))
    return site


def grant(site, who, minutes):
    """As the dashboard does it. None undoes. The preview must change nothing, and be what then happens."""
    before = statistics.exam_report(site, TEACHER, "exam")
    previewed = extra_time.preview(site, TEACHER, "exam", who.id, minutes)
    assert statistics.exam_report(site, TEACHER, "exam") == before
    assert extra_time.grant(site, TEACHER, "exam", who.id, minutes, "r", previewed=previewed) == previewed
    return previewed


def test_grants_are_undone_one_at_a_time(either_database, timed):
    attempt = exams.start(timed, ANA, "exam").id
    steps = [grant(timed, ANA, minutes) for minutes in (10, 1500, None)]
    assert [(step.effect, step.minutes, step.ends, step.results_at) for step in steps] == [
        ("extends", 10, at(40), at(70)),
        ("extends", 1500, at(1540), at(1570)),
        ("shortens", 1500, at(40), at(70)),
    ]
    assert exams.attempt(timed, ANA, attempt).deadline == at(40)
    assert grant(timed, ANA, None).results_at == at(60)
    assert exams.attempt(timed, ANA, attempt).deadline == at(30)
    assert outcome(grant, timed, ANA, None) == "nothing-granted"
    assert [entry.action for entry in record.entries(timed, TEACHER)] == ["undo-grant"] * 2 + ["grant-time"] * 2


def test_undoing_keeps_what_was_answered_in_the_granted_time(timed, clock):
    exams.start(timed, ANA, "exam")
    grant(timed, ANA, 1500)
    clock.advance(45)
    attempt = sit(timed, ANA, submit=False).id
    assert grant(timed, ANA, None).effect == "ends-now"
    assert (exams.attempt(timed, ANA, attempt).finished_at, mark_of(timed, ANA).points) == (at(45), 2)


def test_a_grant_from_before_grants_had_a_history_can_be_undone(timed):
    with timed.store.writing("ana") as db:
        db.execute(tables.grants.insert(), {"quiz": "exam", "student": "ana", "minutes": 25})
    assert (grant(timed, ANA, None).minutes, exams.exam(timed, ANA, "exam").minutes) == (25, 30)


@pytest.mark.parametrize("late", [0, 5.3, 3000])
def test_a_latecomer_gets_all_the_minutes_and_the_class_is_mentioned(timed, clock, late):
    done = sit(timed, BIA).id
    clock.advance(60 + late)
    granted = grant(timed, ANA, 10)
    assert (granted.effect, granted.class_results) == ("lets-in", "hidden-again")
    assert (mark_of(timed, ANA).status, outcome(exams.review, timed, BIA, done)) == ("unmarked", "results-hidden")
    assert exams.start(timed, ANA, "exam").deadline == granted.ends == clock.now + timedelta(minutes=10)
    clock.advance(1)
    assert grant(timed, ANA, None).effect == "ends-now"
    assert exams.review(timed, BIA, done)


def test_a_preview_that_the_clock_has_overtaken_is_refused(timed, clock):
    exams.start(timed, ANA, "exam")
    previewed = extra_time.preview(timed, TEACHER, "exam", "ana", 10)
    clock.advance(90)
    assert outcome(extra_time.grant, timed, TEACHER, "exam", "ana", 10, "r", None, previewed) == "outdated"
    assert exams.exam(timed, ANA, "exam").state == "done"


def test_an_override_ends_when_its_answer_changes_after_a_reopening(timed, clock):
    attempt = exams.start(timed, ANA, "exam").id
    clock.advance(60)
    held = exams.attempt(timed, ANA, attempt)
    assert (held.held, held.points) == (True, None)
    adjustments.override(timed, TEACHER, attempt, 1, 0, "walked out")
    adjustments.override(timed, TEACHER, attempt, 2, 0.5, "answered on paper")
    assert grant(timed, ANA, 10).has_overrides
    exams.save(timed, ANA, attempt, 1, reply(exams.question(timed, ANA, attempt, 1, "en")), "en")
    exams.submit(timed, ANA, attempt)
    assert mark_of(timed, ANA).points == 1.5
    assert record.entries(timed, TEACHER)[0].action == "override-dropped"


@pytest.mark.parametrize(("keep", "counts"), [("best", [True, False]), ("last", [False, True])])
def test_student_and_instructor_are_told_which_attempt_counts(site, keep, counts):
    configure(site, exam_table(f'attempts = 2\nkeep = "{keep}"\nresults = "after-attempt"'))
    sit(site, ANA)
    sit(site, ANA, right=lambda number: False)
    for made in (exams.exam(site, ANA, "exam"), statistics.exam_report(site, TEACHER, "exam").progress[0]):
        assert [attempt.counts for attempt in made.attempts] == counts
