"""The dashboard's view for granting time and voiding questions, with the record of all changes."""

from functools import partial

import streamlit as st

from assignments.internal import InputError
from grader._quizzes import adjustments, extra_time, record
from grader._quizzes.extra_time import GrantOutcome
from grader._quizzes.reports import ExamReport
from quiz_app._pages import staff
from quiz_app._pages.staff import Changes, say, student_label
from quiz_app._show import heading, html, notice, table
from quiz_app._visit import Visit


def view(visit: Visit, report: ExamReport) -> None:
    changes = Changes.on(f"adjustments/{report.name}")
    with st.container(border=True):
        if visit.site.course.settings.quizzes[report.name].is_homework:
            notice(record.say("use-extend", visit.lang, quiz=report.name))
        else:
            _grant_time(visit, changes, report)
    with st.container(border=True):
        _void(visit, changes, report)
    heading(say(visit, "record"), level=3)
    rows = [
        (visit.date(e.at), e.actor, say(visit, f"action-{e.action}"), e.student, e.detail, e.reason)
        for e in record.entries(visit.site, visit.who, report.name)
    ]
    if rows:
        html(table([say(visit, key) for key in ("when", "who", "action", "student", "detail", "reason")], rows))
    else:
        notice(say(visit, "empty-record"))


def _grant_time(visit: Visit, changes: Changes, report: ExamReport) -> None:
    """In two steps: the first says what would happen, and the second does it."""
    students = {each.student: each for each in report.progress}
    heading(say(visit, "grant-title"), level=3)
    with st.form(changes.form_key("grant"), border=False):
        student = st.selectbox(
            say(visit, "student"), list(students), None, lambda id_: student_label(students[id_]), placeholder=""
        )
        typed = st.text_input(say(visit, "minutes"))
        reason = st.text_input(say(visit, "reason"), key=changes.form_key("grant-reason"))
        with st.container(horizontal=True):
            granting = st.form_submit_button(say(visit, "grant"), type="primary")
            undoing = st.form_submit_button(say(visit, "undo-grant"))
    if granting or undoing:
        changes.previewed, changes.outcomes = None, {}
        if student is None:
            notice(say(visit, "choose-student"), "bad")
            return
        try:
            minutes = staff.number(visit, say(visit, "minutes"), typed) if granting else None
            record.checked_reason(reason)
            outcome = extra_time.preview(visit.site, visit.who, report.name, student, minutes)
        except InputError as error:
            notice(staff.error_text(visit, error), "bad")
            return
        changes.previewed = staff.PreviewedGrant(students[student], minutes, reason, outcome)
    if changes.previewed:
        _confirm_grant(visit, changes, report.name, changes.previewed)
    changes.show_outcome("grant")


def _confirm_grant(visit: Visit, changes: Changes, quiz: str, previewed: staff.PreviewedGrant) -> None:
    progress, minutes, outcome = previewed.progress, previewed.minutes, previewed.outcome
    kind = "undo" if minutes is None else "grant"
    words = partial(say, visit, name=student_label(progress), time=visit.duration(outcome.minutes))
    notice(f"{words(f'will-{kind}')}\n{_effects(visit, outcome)}", "warn")

    def change() -> str:
        done = extra_time.grant(
            visit.site, visit.who, quiz, progress.student, minutes, previewed.reason, progress.revision, outcome
        )
        return f"{words(f'did-{kind}')}\n{_effects(visit, done)}"

    with st.container(horizontal=True):
        confirmed = st.button(say(visit, "confirm"), changes.form_key("confirm"), type="primary")
        cancelled = st.button(say(visit, "cancel"))
    if confirmed or cancelled:
        changes.previewed = None
        if confirmed:
            changes.make(visit, "grant", change)
        st.rerun()


def _effects(visit: Visit, outcome: GrantOutcome) -> str:
    lines = []
    if outcome.effect in ("extends", "reopens", "lets-in", "shortens") and outcome.ends:
        lines.append(say(visit, f"effect-{outcome.effect}", date=visit.date(outcome.ends)))
    elif outcome.effect in ("ends-now", "already-ended"):
        lines.append(say(visit, f"effect-{outcome.effect}"))
    else:
        if outcome.limit:
            lines.append(say(visit, "effect-limit", time=visit.duration(outcome.limit)))
        if outcome.ends:
            lines.append(say(visit, "effect-closes", date=visit.date(outcome.ends)))
    if outcome.effect in ("reopens", "lets-in"):
        lines.append(say(visit, "effect-tell-them"))
    if outcome.effect == "reopens" and outcome.has_overrides:
        lines.append(say(visit, "effect-overrides"))
    if outcome.class_results != "unchanged" and outcome.results_at:
        lines.append(say(visit, f"results-{outcome.class_results}", date=visit.date(outcome.results_at)))
    return "\n".join(lines)


def _void(visit: Visit, changes: Changes, report: ExamReport) -> None:
    seen = changes.shown_before(record.WHOLE_CLASS, report.revision)
    voided = [each.exercise for each in report.questions if each.voided]
    with st.form(changes.form_key("void"), border=False):
        heading(say(visit, "void-title"), say(visit, "now-void", names=", ".join(voided)) if voided else "", level=3)
        exercise = st.selectbox(
            say(visit, "question"), [each.exercise for each in report.questions], None, placeholder=""
        )
        reason = st.text_input(say(visit, "reason"), key=changes.form_key("void-reason"))
        with st.container(horizontal=True):
            voiding = st.form_submit_button(say(visit, "void"), type="primary")
            restoring = st.form_submit_button(say(visit, "restore"))

    def change() -> str:
        if exercise is None:
            raise InputError(say(visit, "choose-question"))
        if not adjustments.void(visit.site, visit.who, report.name, exercise, reason, voiding, seen):
            return say(visit, "no-change")
        return say(visit, "is-void" if voiding else "counts-again", exercise=exercise)

    if voiding or restoring:
        changes.make(visit, "void", change)
    changes.show_outcome("void")
