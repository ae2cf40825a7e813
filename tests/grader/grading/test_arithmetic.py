"""From scores to a recorded mark, with every expected value worked out by hand."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from assignments._errors import InputError
from grader._course.late import DAY, earns_points_for, penalty_rule, share_lost
from grader._course.late_policy import LatePolicy
from grader._course.marks import Mark, question_points
from grader._course.nbconfig import Config
from grader._course.settings import Settings
from grader._course.timestamps import ABBREVIATIONS, read_timestamp
from grader._feedback import duration
from grader._homework.calculation import CalculatedMark, Timing, calculate_mark, settled_mark
from grader._judge.job import Note, Outcome, Score
from grader._nbgrader.gradebook import NO_ROWS

A, B, ESSAY = ("one", "a"), ("one", "b"), ("two", "essay")
WORTH = {A: 2, B: 3, ESSAY: 5}
DUE = datetime(2027, 3, 1, tzinfo=UTC)
HOUR_LATE = Timing(DUE + timedelta(hours=1), DUE)


def entry(manual=None, extra=None, flagged=()):
    rows = {
        cell: SimpleNamespace(manual_score=(manual or {}).get(cell), extra_credit=(extra or {}).get(cell))
        for cell in WORTH
    }
    return replace(NO_ROWS, grades=rows, flagged=set(flagged))


def outcome(*points, status="graded", **more):
    scores = (Score(*cell, WORTH[cell], earned, cell == ESSAY) for cell, earned in zip(WORTH, points, strict=False))
    return Outcome(status, scores=tuple(scores), **more)


def weighed(result, timing=None, rule=None, outdated=None, **rows):
    return calculate_mark("ana", result, entry(**rows), WORTH, timing or Timing(), rule, outdated or {})


def tenth(student, points, seconds):
    assert (student, seconds) == ("ana", 3600)
    return points / 10


def test_a_manual_mark_replaces_extra_credit_adds_and_each_notebook_pays_its_penalty():
    standing = weighed(outcome(2, 1.5, None), HOUR_LATE, tenth, manual={A: 0, ESSAY: 4}, extra={B: 1})
    mark = Mark("ana", "graded", 10, points=5.85, penalty=0.65, reason="1 h late.")
    assert standing == CalculatedMark(mark, HOUR_LATE, {"one": 0.25, "two": 0.4}, {A: 2, B: 1.5, ESSAY: None})


def test_sums_lose_float_noise_and_nothing_else():
    assert weighed(outcome(0.1, 0.2, 0.00004)).mark.points == 0.30004
    assert weighed(outcome(0, 0, 0), extra={A: -1}).mark.points == 0
    assert weighed(Outcome("graded", scores=(Score(*A, 0.1, 0), Score(*B, 0.2, 0)))).mark.max_points == 0.3


@pytest.mark.parametrize(("asked", "points"), [(None, 6), (-1, 6), (0, 6), (0.25, 5.5), (2, 3), (99, 0)])
def test_a_plugin_takes_between_nothing_and_what_each_notebook_earned(asked, points):
    assert weighed(outcome(2, 3, 1), HOUR_LATE, lambda *_: asked).mark.points == points


@pytest.mark.parametrize(("seconds", "points"), [(-3600, 10), (0, 10), (0.5, 0)])
def test_only_work_after_the_deadline_is_late(seconds, points):
    timing = Timing(DUE + timedelta(seconds=seconds), DUE)
    assert weighed(outcome(2, 3, 5), timing, lambda *_: 99).mark.points == points


@pytest.mark.parametrize(
    ("timing", "rule", "points", "reason"),
    [
        (Timing(None, DUE, "Unreadable."), tenth, None, "Unreadable."),
        (Timing(None, DUE, "Unreadable."), None, 10, ""),
        (Timing(None, None, "Unreadable."), tenth, 10, ""),
        (Timing(None, DUE), tenth, 10, "No time of hand-in is known, so not late."),
        (Timing(DUE, DUE), tenth, 10, ""),
        (Timing(DUE, None), tenth, 10, ""),
        (HOUR_LATE, None, 10, "1 h late."),
    ],
)
def test_an_unknown_time_holds_a_mark_only_if_it_could_cost_points(timing, rule, points, reason):
    mark = weighed(outcome(2, 3, 5), timing, rule).mark
    assert (mark.status, mark.points, mark.reason) == ("graded" if points else "needs-review", points, reason)


def test_a_cell_without_a_score_is_never_a_zero():
    waiting = Mark("ana", "unmarked", 10, provisional=5, reason="To mark by hand: essay.")
    assert weighed(outcome(2, 3, None)).mark == waiting
    unread = outcome(status="needs-review", reasons=(Note("class-copy", {"file": "hw.ipynb"}),))
    assert weighed(unread).mark == Mark("ana", "needs-review", 10, reason=unread.reason)
    lost = outcome(None, 3, 5, status="needs-review", reasons=(Note("answer-not-found", {"cells": "a"}),))
    assert weighed(lost).mark == Mark("ana", "needs-review", 10, provisional=8, reason=lost.reason)
    assert weighed(lost, manual={A: 1}).mark.points == 9


@pytest.mark.parametrize(("manual", "flagged", "points"), [(4, [ESSAY], None), (4, [], 9), (3, [ESSAY], 8)])
def test_a_mark_given_to_an_earlier_answer_waits_until_it_is_changed_or_confirmed(manual, flagged, points):
    mark = weighed(outcome(2, 3, None), outdated={ESSAY: 4}, manual={ESSAY: manual}, flagged=flagged).mark
    assert (mark.status, mark.points) == ("graded" if points else "unmarked", points)


def test_a_settled_mark_is_spread_over_the_cells_that_nobody_marked():
    def posted(points, rows):
        found = settled_mark("ana", points, "", WORTH, rows, Timing())
        return found.scores, found.penalties

    assert posted(7, entry({ESSAY: 4}, {A: 0.5})) == ({A: 1, B: 1.5, ESSAY: 0}, {})
    assert posted(5, entry({A: 1})) == ({A: 0, B: 1.5, ESSAY: 2.5}, {})
    assert posted(10, entry(WORTH)) == (dict.fromkeys(WORTH, 0), {})
    assert posted(1, entry({ESSAY: 4})) == (dict.fromkeys(WORTH, 0), {"one": 3})
    assert posted(10, entry({ESSAY: 4})) == ({A: 2, B: 3, ESSAY: 0}, {"one": -1})


def test_a_penalty_stops_at_the_whole_mark():
    assert [share_lost(LatePolicy(percent_per_day=40), days * DAY) for days in (0, 2, 3)] == [0, 0.8, 1]


@pytest.mark.parametrize(
    ("policy", "span"),
    [
        ({}, None),
        ({"grace_minutes": 15}, None),
        ({"percent_per_day": 25}, timedelta(days=3)),  # the fourth day loses 100%
        ({"percent_per_day": 30}, timedelta(days=3)),  # the third loses 90%
        ({"percent_per_day": 1}, timedelta(days=99)),
        ({"percent_per_day": 1e-9}, timedelta(days=9999)),
        ({"percent_per_day": 100, "grace_minutes": 15}, timedelta(minutes=15)),
        ({"percent_per_day": 25, "cutoff_days": 1.5}, timedelta(days=1.5)),
        ({"percent_per_day": 25, "cutoff_days": 9}, timedelta(days=3)),
        ({"cutoff_days": 0}, timedelta(0)),
    ],
)
def test_how_long_late_work_earns_points(policy, span):
    assert earns_points_for(LatePolicy(**policy)) == span


def test_a_mark_on_hold_keeps_its_points_but_not_as_final():
    held = Mark("ana", "graded", 10, points=7).put_on_hold("Look.")
    assert held == Mark("ana", "needs-review", 10, points=None, provisional=7, reason="Look.")


def test_a_mark_by_hand_of_zero_replaces_the_automatic_one():
    assert [question_points(2, by_hand) for by_hand in (None, 0, 1.5)] == [2, 0, 1.5]


class Hourly:
    def __init__(self, config):
        self.excused = config["excused"]

    def late_submission_penalty(self, student, points, seconds):
        return None if student in self.excused else min(points, seconds / 3600)


ZERO = {("LateSubmissionPlugin", "penalty_method"): "zero"}
HOURLY = {("AssignLatePenalties", "plugin_class"): Hourly}
COURSE_POLICY = {"late": {"percent_per_day": 25}}


@pytest.mark.parametrize(
    ("settings", "nbgraders", "penalties"),
    [
        ({}, {}, None),
        ({}, ZERO, [8, 8]),
        ({}, ZERO | HOURLY, [3, None]),
        (COURSE_POLICY, HOURLY, [2, 2]),
        (COURSE_POLICY | {"assignments": {"hw": {"late": {"percent_per_day": 50}}}}, {}, [4, 4]),
        (COURSE_POLICY | {"assignments": {"hw": {"late": {}}}}, ZERO, [0, 0]),
    ],
)
def test_the_most_specific_late_policy_applies(tmp_path, settings, nbgraders, penalties):
    course = SimpleNamespace(root=tmp_path, settings=Settings.model_validate(settings))
    rule = penalty_rule(course, "hw", Config(nbgraders, {"excused": ["bo"]}))
    assert (rule and [rule(student, 8, 3 * 3600) for student in ("ana", "bo")]) == penalties


def test_a_plugin_is_found_in_the_course_folder_and_its_failure_is_no_mark(tmp_path):
    source = "class Rule:\n    def __init__(self, config): pass\n"
    source += "    def late_submission_penalty(self, student, points, seconds): return 1 / points\n"
    (tmp_path / "reciprocal_penalty.py").write_text(source)
    config = Config({("AssignLatePenalties", "plugin_class"): "reciprocal_penalty.Rule"})
    rule = penalty_rule(SimpleNamespace(root=tmp_path, settings=Settings()), "hw", config)
    assert rule("ana", 4, 60) == 0.25
    with pytest.raises(InputError, match="ZeroDivisionError"):
        rule("ana", 0, 60)


def test_each_abbreviation_has_the_offset_that_the_time_zone_database_gives_it():
    places = "UTC Europe/London Europe/Lisbon Europe/Paris Europe/Athens Asia/Hong_Kong Asia/Tokyo Asia/Seoul"
    places += " America/New_York America/Chicago America/Denver America/Los_Angeles Australia/Sydney"
    moments = [datetime(2027, month, 1, tzinfo=ZoneInfo(place)) for place in places.split() for month in (1, 7)]
    named = {moment.tzname(): moment for moment in moments}
    named["BRT"] = datetime(2027, 1, 1, tzinfo=ZoneInfo("America/Sao_Paulo"))
    for name in ABBREVIATIONS:
        assert read_timestamp(f"{named[name]:%F %T} {name}".encode()) == named[name]


def test_lateness_is_told_in_minutes_begun():
    told = [duration(seconds, "en") for seconds in (1, 61, 3600, DAY + 3 * 3600 + 59 * 60)]
    assert told == ["1 min", "2 min", "1 h", "1 d 3 h 59 min"]
