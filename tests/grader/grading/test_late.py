import tomllib
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assignments._errors import InputError
from grader._course.late import DAY, share_lost
from grader._course.late_policy import LatePolicy
from grader._course.timestamps import read_timestamp
from tests.grader.grading.helpers import DUE, by_hand, marks, page, points, sql, stock_totals

POLICY = "[late]\npercent_per_day = 10\n"


def stamp(root, student, text):
    (root / "submitted" / student / "hw/timestamp.txt").write_text(text)


@pytest.mark.parametrize(
    ("seconds", "share"),
    [(0, 0), (900, 0), (901, 0.1), (DAY, 0.1), (DAY + 1, 0.2), (3 * DAY, 0.3), (3 * DAY + 1, 1)],
)
def test_share_lost(seconds, share):
    assert share_lost(LatePolicy(percent_per_day=10, grace_minutes=15, cutoff_days=3), seconds) == pytest.approx(share)


@given(
    st.builds(
        LatePolicy,
        percent_per_day=st.floats(0, 100),
        grace_minutes=st.floats(0, 5000),
        cutoff_days=st.none() | st.floats(0, 9),
    ),
    st.floats(0, 1e6),
    st.floats(0, 1e6),
)
def test_later_never_costs_less(policy, seconds, more):
    assert 0 <= share_lost(policy, seconds) <= share_lost(policy, seconds + more) <= 1


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-01 15:00:00.000000 UTC",
        "2027-03-01 15:00:00\r\n",
        "2027-03-01T15:00:00Z",
        "2027-03-01 12:00:00.000000 America/Sao_Paulo",
        "2027-03-01 12:00:00.000000 -03",
        "2027-03-01 23:00:00 +0800",
        "2027-03-01 07:00:00.000000 PST",
        "2027-03-01 17:00:00.000000 CEST",
        "2027-03-01 15:00:00 utc",
    ],
)
def test_timestamps(text):
    assert read_timestamp(text.encode()) == datetime(2027, 3, 1, 15, tzinfo=UTC)


@pytest.mark.parametrize("text", ["01/03/2027 15:00", "yesterday", "2027-03-01 15:00:00 CST", "2027-13-01 15:00:00"])
def test_an_ambiguous_timestamp_is_never_guessed(text):
    with pytest.raises(InputError, match=r"timestamp\.txt reads"):
        read_timestamp(text.encode())


def test_a_policy_set_after_grading_applies_at_once_and_a_dry_run_shows_it(graded, run):
    stamp(graded, "ana", "2027-03-02 13:00:00 UTC")
    (graded / "course.toml").write_text(POLICY + DUE)
    assert (points(graded)["ana"], points(graded)["bo"]) == (6.4, 2)
    assert [(c["student"], c["before"], c["after"]) for c in run("--dry-run")["changes"]] == [("ana", 8, 6.4)]
    assert stock_totals(graded)["ana"] == 8
    assert run()["graded"] == 0
    assert stock_totals(graded)["ana"] == 6.4
    assert "6.4" in page(graded, "ana")
    assert run("--dry-run")["changes"] == []


def test_the_penalty_follows_manual_marks_and_the_course_zone(graded):
    (graded / "course.toml").write_text('timezone = "Asia/Shanghai"\n' + POLICY + DUE)  # due at 04:00 UTC
    by_hand(graded, "cy", "essay", 2)
    assert points(graded)["cy"] == 9


def test_extend_keeps_comments_lifts_the_penalty_and_can_be_deleted(graded, run, gabarito):
    settings = "# Agreed in class\n" + POLICY + DUE + "\n[limits]  # nothing yet\n"
    (graded / "course.toml").write_text(settings)
    stamp(graded, "ana", "2027-03-03 13:00:00 UTC")
    run()
    assert stock_totals(graded)["ana"] == 5.6
    gabarito("extend", "hw", "ana", "2027-03-03", cwd=graded)
    gabarito("extend", "hw", "di", "2027-03-04 18:00", cwd=graded)  # who has handed in nothing
    text = (graded / "course.toml").read_text()
    assert "# Agreed in class" in text and "# nothing yet" in text
    assert str(tomllib.loads(text)["assignments"]["hw"]["extensions"]["di"]) == "2027-03-04 18:00:00"
    assert points(graded)["ana"] == stock_totals(graded)["ana"] == 8
    assert sql(graded, "select extension from submitted_assignment where student_id = 'ana'") == [
        ("1970-01-03 11:59:59.000000",)
    ]
    assert [change["difference"] for change in run("--dry-run")["changes"]] == [2.4]
    (graded / "course.toml").write_text(settings)
    assert points(graded)["ana"] == 5.6
    (graded / "course.toml").write_text(POLICY)
    run()
    assert points(graded)["ana"] == stock_totals(graded)["ana"] == 8
    assert sql(graded, "select duedate from assignment") == [(None,)]


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "assignments.hw.publish_solutions = false\n",
        "[assignments]\nhw = {publish_solutions = false}\n",
        "[assignments.hw]\nextensions = {bo = 2027-03-09}\n",
        "[assignments.hw]\n[limits]\n[assignments.other]\n[assignments.hw.extensions]\nana = 2027-03-09\n",
    ],
)
def test_extend_edits_any_spelling_of_the_tables(graded, gabarito, settings):
    sql(graded, "update assignment set duedate = '2027-03-01 09:00:00.000000'")
    if settings:
        (graded / "course.toml").write_text(settings)
    gabarito("extend", "hw", "ana", "2027-03-05T08:00-03:00", cwd=graded)
    written = tomllib.loads((graded / "course.toml").read_text())["assignments"]["hw"]["extensions"]["ana"]
    assert written == datetime(2027, 3, 5, 11, tzinfo=UTC)


def test_nbgraders_own_deadline_extension_and_plugin(graded, run):
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{graded}/gradebook.db") as book:
        book.update_or_create_assignment("hw", duedate="2027-03-01 09:00:00 UTC")
        book.grant_extension("hw", "bo", hours=2)
    (graded / "nbgrader_config.py").write_text("c.LateSubmissionPlugin.penalty_method = 'zero'")
    run()
    assert (points(graded)["ana"], points(graded)["bo"]) == (0, 2)
    assert stock_totals(graded) == {"ana": 0, "bo": 2, "cy": 0}
    assert marks(graded)["ana"].reason == "1 h late."


def test_an_unreadable_time_holds_the_mark_only_where_it_matters(graded):
    stamp(graded, "ana", "last Tuesday")
    assert points(graded)["ana"] == 8
    (graded / "course.toml").write_text(POLICY + DUE)
    assert points(graded)["ana"] == "needs-review"


def test_a_misspelt_extension_is_reported(graded, run):
    (graded / "course.toml").write_text(DUE + "extensions = {anna = 2027-03-09}")
    assert "'anna'" in run()["warnings"][0]
    (graded / "course.toml").write_text(DUE.replace("hw", "HW"))
    assert "[assignments.HW]" in run()["warnings"][0]
