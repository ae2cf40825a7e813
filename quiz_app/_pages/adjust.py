"""One student's attempts, and what an instructor may change: marks, questions and time."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from assignments.answers import parse_number
from assignments.internal import InputError
from grader._quizzes import adjustments, exams
from grader._quizzes.reports import ExamReport, Progress
from grader._quizzes.views import Attempt
from quiz_app._pages import finish
from quiz_app._show import heading, html, notice, table
from quiz_app._visit import Visit


def attempts(visit: Visit, report: ExamReport) -> None:
    started = {each.student: each for each in report.progress if each.attempts}
    if not started:
        notice("Nobody has started this exam.")
        return
    _outcome()
    student = st.selectbox("Student", list(started), format_func=lambda s: _name(started[s]), key=f"of-{report.name}")
    numbered = {each.number: each for each in started[student].attempts}
    number = st.selectbox("Attempt", sorted(numbered, reverse=True)) if len(numbered) > 1 else min(numbered)
    attempt = numbered[number]
    reviewed = exams.review(visit.site, visit.who, attempt.id, None)
    end = f"finished {visit.date(attempt.finished_at)}" if attempt.finished_at else "still in progress"
    score = "" if attempt.points is None else f"Points: {visit.score(attempt.points, attempt.max_points or 0)}"
    heading(_name(started[student]), f"Started {visit.date(attempt.started_at)}, {end}", score, level=3)
    with st.expander("Override a mark"):
        _override(visit, attempt, [review.exercise for review in reviewed])
    finish.reviews(visit, attempt, reviewed)


def adjustments_view(visit: Visit, report: ExamReport) -> None:
    _outcome()
    _grant_time(visit, report)
    _void(visit, report)
    heading("Record", level=3)
    entries = adjustments.audit(visit.site, visit.who, report.name)
    rows = [(visit.date(e.at), e.actor, e.action, e.student, e.detail, e.reason) for e in entries]
    if rows:
        html(table(["When", "Who", "Action", "Student", "Detail", "Reason"], rows))
    else:
        notice("Nothing has been changed.")


def _name(progress: Progress) -> str:
    return f"{progress.name} ({progress.student})"


def _form_key(name: str) -> str:
    """A change that went through leaves empty forms, so a second click cannot repeat it."""
    return f"{name}-{st.session_state.get('changes', 0)}"


def _override(visit: Visit, attempt: Attempt, exercises: list[str]) -> None:
    with st.form(_form_key(f"override-{attempt.id}"), border=False):
        numbers = range(1, len(exercises) + 1)
        number = st.selectbox("Question", numbers, format_func=lambda n: f"{n}. {exercises[n - 1]}")
        points, reason = st.text_input("Points"), st.text_input("Reason")
        change = partial(adjustments.override, visit.site, visit.who, attempt.id, number)
        with st.container(horizontal=True):
            if st.form_submit_button("Override", type="primary"):
                _apply(lambda: change(_number("Points", points), reason), f"Question {number} has a new mark.")
            if st.form_submit_button("Remove the override"):
                _apply(lambda: change(None, reason), f"Question {number} is marked automatically again.")


def _grant_time(visit: Visit, report: ExamReport) -> None:
    names = {each.student: _name(each) for each in report.progress}
    with st.form(_form_key("grant")):
        heading("Grant time", level=3)
        student = st.selectbox("Student", list(names), None, names.__getitem__)
        minutes, reason = st.text_input("Minutes"), st.text_input("Reason", key=_form_key("grant-reason"))
        if st.form_submit_button("Grant", type="primary"):
            if student is None:
                notice("Choose a student.", "bad")
                return
            grant = partial(adjustments.grant_time, visit.site, visit.who, report.name, student)
            _apply(lambda: grant(_number("Minutes", minutes), reason), f"{names[student]} has been granted the time.")


def _void(visit: Visit, report: ExamReport) -> None:
    names = {each.exercise: each.exercise + " (void)" * each.voided for each in report.questions}
    with st.form(_form_key("void")):
        heading("Void a question", level=3)
        exercise = st.selectbox("Question", list(names), None, names.__getitem__)
        reason = st.text_input("Reason", key=_form_key("void-reason"))
        with st.container(horizontal=True):
            void, restore = st.form_submit_button("Void", type="primary"), st.form_submit_button("Restore")
        if (void or restore) and exercise is None:
            notice("Choose a question.", "bad")
        elif exercise and (void or restore):
            change = partial(adjustments.void, visit.site, visit.who, report.name, exercise, reason, voided=void)
            _apply(change, f"{exercise} is void." if void else f"{exercise} counts again.")


def _number(label: str, text: str) -> float:
    """From a text input, since `st.number_input` reads 1,5 as 15."""
    try:
        return parse_number(text, "en")
    except InputError as error:
        raise InputError(f"{label}: {error}") from None


def _apply(change: Callable[[], object], confirmation: str) -> None:
    try:
        change()
    except InputError as error:
        notice(str(error), "bad")
        return
    st.session_state.update(confirmation=confirmation, changes=st.session_state.get("changes", 0) + 1)
    st.rerun()


def _outcome() -> None:
    if confirmation := st.session_state.pop("confirmation", None):
        notice(confirmation, "good")
