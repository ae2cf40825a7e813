"""The dashboard's view of one student's attempts, where an instructor may override a question's points."""

import streamlit as st

from grader._quizzes import adjustments, exams
from grader._quizzes.reports import ExamReport, Progress
from grader._quizzes.views import Attempt
from quiz_app._pages import results, staff
from quiz_app._pages.staff import Changes, say, student_label
from quiz_app._show import heading, html, notice, table
from quiz_app._visit import Visit


def view(visit: Visit, report: ExamReport) -> None:
    started = {each.student: each for each in report.progress if each.attempts}
    if not started:
        notice(say(visit, "nobody-started"))
        return
    progress = started[
        staff.remembered_choice(visit, "student", {id_: student_label(each) for id_, each in started.items()})
    ]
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
    heading(student_label(progress), times, score, counts, progress.note if attempt.counts else "", level=3)


def _tries(visit: Visit, progress: Progress) -> None:
    score = "" if progress.so_far is None else visit.score(progress.so_far, progress.max_points)
    if score and progress.points is None:
        score = say(visit, "so-far", score=score)
    heading(student_label(progress), score, progress.note, level=3)
    rows = []
    for each in progress.tries:
        when = say(visit, "not-checked", typed="; ".join(each.draft) or "—")
        if each.checked_at:
            when = visit.date(each.checked_at)
        late = f"-{visit.number(100 * each.share_lost)}%" if each.share_lost else ""
        points = "" if each.points is None else visit.score(each.points, each.worth)
        rows.append((each.exercise, each.number, when, late, points, "✓" if each.counts else ""))
    html(table([say(visit, key) for key in ("question", "try", "when", "late-loss", "points", "best-try")], rows))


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
