"""One student's attempts, and what an instructor may change: marks, questions and time."""

from functools import partial

import streamlit as st

from assignments.internal import InputError
from grader._quizzes import adjustments, exams, extra_time, record
from grader._quizzes.extra_time import GrantOutcome
from grader._quizzes.reports import ExamReport, Progress
from grader._quizzes.views import Attempt
from quiz_app._pages import results, staff
from quiz_app._pages.staff import Changes, say
from quiz_app._show import heading, html, notice, table
from quiz_app._visit import Visit


def attempts(visit: Visit, report: ExamReport) -> None:
    started = {each.student: each for each in report.progress if each.attempts}
    if not started:
        notice(say(visit, "nobody-started"))
        return
    progress = started[staff.remembered_choice(visit, "student", {id_: _name(each) for id_, each in started.items()})]
    if progress.tries:
        _tries(visit, progress)
    attempt = _chosen_attempt(visit, progress)
    reviewed = exams.review(visit.site, visit.who, attempt.id, None)
    if not progress.tries:
        _attempt_heading(visit, progress, attempt)
    changes = Changes.on(f"attempt/{attempt.id}")
    with st.expander(say(visit, "override-title")):
        _override(visit, changes, progress, attempt, [review.exercise for review in reviewed])
    results.reviews(visit, attempt, reviewed)


def _attempt_heading(visit: Visit, progress: Progress, attempt: Attempt) -> None:
    times = say(visit, "started", date=visit.date(attempt.started_at))
    if attempt.finished_at:
        times += " " + say(visit, "ended", date=visit.date(attempt.finished_at))
    elif attempt.deadline:
        times += " " + say(visit, "will-end", date=visit.date(attempt.deadline))
    score = ""
    if attempt.points is not None:
        score = visit.say("points", score=visit.score(attempt.points, attempt.max_points or 0))
    counts = ""
    if len(progress.attempts) > 1 and attempt.finished_at:
        counts = visit.say("this-counts" if attempt.counts else "another-counts")
    heading(_name(progress), times, score, counts, progress.note if attempt.counts else "", level=3)


def _tries(visit: Visit, progress: Progress) -> None:
    score = "" if progress.so_far is None else visit.score(progress.so_far, progress.max_points)
    if score and progress.points is None:
        score = say(visit, "so-far", score=score)
    heading(_name(progress), score, progress.note, level=3)
    rows = []
    for each in progress.tries:
        when = say(visit, "not-checked", typed="; ".join(each.draft) or "—")
        if each.checked_at:
            when = visit.date(each.checked_at)
        late = f"-{visit.number(100 * each.share_lost)}%" if each.share_lost else ""
        points = "" if each.points is None else visit.score(each.points, each.worth)
        rows.append((each.exercise, each.number, when, late, points, "✓" if each.counts else ""))
    html(table([say(visit, key) for key in ("question", "try", "when", "late-loss", "points", "best-try")], rows))


def adjustments_view(visit: Visit, report: ExamReport) -> None:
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


def _name(progress: Progress) -> str:
    return f"{progress.name} ({progress.student})"


def _chosen_attempt(visit: Visit, progress: Progress) -> Attempt:
    """At first, the one that counts."""
    made = progress.attempts
    if len(made) == 1:
        return made[0]
    counting = next((i for i, each in enumerate(made) if each.counts), len(made) - 1)
    numbers, label = [each.number for each in made], say(visit, "try" if progress.tries else "attempt")
    return made[numbers.index(st.selectbox(label, numbers, counting, key=f"attempt-of-{made[0].id}"))]


def _override(visit: Visit, changes: Changes, progress: Progress, attempt: Attempt, exercises: list[str]) -> None:
    seen = changes.shown_before(progress.student, progress.revision)
    with st.form(changes.form_key(f"override-{attempt.id}"), border=False):
        numbers = range(1, len(exercises) + 1)
        number = st.selectbox(say(visit, "question"), numbers, format_func=lambda n: f"{n}. {exercises[n - 1]}")
        typed, reason = st.text_input(say(visit, "points")), st.text_input(say(visit, "reason"))
        with st.container(horizontal=True):
            setting = st.form_submit_button(say(visit, "override"), type="primary")
            removing = st.form_submit_button(say(visit, "remove-override"))

    def change() -> str:
        points = staff.number(visit, say(visit, "points"), typed) if setting else None
        if not adjustments.override(visit.site, visit.who, attempt.id, number, points, reason, seen):
            return say(visit, "no-change")
        return say(visit, "overridden" if setting else "override-removed", number=number)

    if setting or removing:
        changes.make(visit, "override", change)
    changes.show_outcome("override")


def _grant_time(visit: Visit, changes: Changes, report: ExamReport) -> None:
    """In two steps: the first says what would happen, and the second does it."""
    students = {each.student: each for each in report.progress}
    heading(say(visit, "grant-title"), level=3)
    with st.form(changes.form_key("grant"), border=False):
        student = st.selectbox(
            say(visit, "student"), list(students), None, lambda id_: _name(students[id_]), placeholder=""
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
    words = partial(say, visit, name=_name(progress), time=visit.duration(outcome.minutes))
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
