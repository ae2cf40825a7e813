"""The instructor's view of the class."""

from collections import defaultdict
from datetime import timedelta
from urllib.parse import urlencode

import streamlit as st

from grader._homework.stoppages import read_stoppages
from grader._quizzes import setup, statistics
from grader._quizzes.reports import ExamReport, Progress, QuestionReport
from grader._review import students
from quiz_app._marking.reviews import STATUSES
from quiz_app._marking.screen import words as staff_words
from quiz_app._pages import adjust, lms, mistakes, similarity, totals
from quiz_app._pages.staff import remembered_choice, say
from quiz_app._show import cell, figures, heading, html, notice, table, tag
from quiz_app._visit import Visit

STATES = ("not-started", "running", "finished")
SLOWNESS_SHOWN_FOR = timedelta(hours=3)


def page(visit: Visit) -> None:
    quizzes = setup.quizzes(visit.site, visit.who)
    heading(visit.say("menu-dashboard"))
    with st.container():  # always there, so that what follows keeps its place
        for problem in setup.problems(visit.site, visit.who):
            notice(problem, "warn")
        _warn_of_unmarked_uploads(visit)
        slow_at = visit.site.slow_at
        if slow_at and visit.site.now() - slow_at < SLOWNESS_SHOWN_FOR:
            notice(say(visit, "was-slow", date=visit.date(slow_at)), "warn")
        lms.warn(visit)
    exam_views = {
        "overview": _overview,
        "questions": _questions,
        "attempts": adjust.attempts,
        "adjustments": adjust.adjustments_view,
    }
    class_views = {"mistakes": mistakes.view, "similarity": similarity.view}
    if visit.site.course.settings.grades:
        class_views["totals"] = totals.class_view
    # The first is shown at the start.
    names = (*exam_views, "assignments", *class_views) if quizzes else ("assignments", *class_views, *exam_views)
    labels = {name: say(visit, f"view-{name}") for name in names} | lms.label(visit)
    view = remembered_choice(visit, "view", labels, pills=True)
    if view not in ("attempts", "adjustments"):
        st.session_state.pop("changes", None)
    if view in class_views:
        class_views[view](visit, _section(visit))
    elif view == "assignments":
        _assignments(visit)
    elif view == "lms":
        lms.view(visit)
    elif not quizzes:
        notice(say(visit, "no-exams"))
    else:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = remembered_choice(visit, "exam", {name: f"{title} ({name})" for name, title in quizzes.items()})
            # A question is voided, and the record is kept, for the whole class.
            section = None if view == "adjustments" else _section(visit)
            st.button(say(visit, "refresh"))
        exam_views[view](visit, statistics.exam_report(visit.site, visit.who, name, visit.lang, section))


def _warn_of_unmarked_uploads(visit: Visit) -> None:
    """Once for each cause, however many students it stops."""
    stopped: dict[tuple[str, str], list[str]] = defaultdict(list)
    for each in read_stoppages(visit.site.course):
        stopped[each.assignment, each.why].append(each.student)
    for (name, why), ids in stopped.items():
        lines = say(visit, "uploads-not-marked", name=name), ", ".join(ids), why
        notice("\n".join(filter(None, lines)), "warn")


def _assignments(visit: Visit) -> None:
    found = students.summaries(visit.site, visit.who)
    if not found:
        return notice(staff_words("no-assignments", visit.lang))
    rows = [
        (
            tag("a", each.title, href=f"/reviews?{urlencode({'lang': visit.lang, 'name': each.name})}"),
            *(each.counts.get(status, "—" if each.problem else 0) for status in STATUSES),
            "—" if each.mean is None else visit.score(each.mean, each.out_of),
        )
        for each in found
    ]
    statuses = [staff_words(f"status-{status}", visit.lang) for status in STATUSES]
    html(table([staff_words("kind-assignment", visit.lang), *statuses, say(visit, "mean")], rows))


def _section(visit: Visit) -> str | None:
    """The section that staff have narrowed the page to. A class without sections is not asked."""
    sections = visit.site.course.sections
    if not sections:
        return None
    options = {"": say(visit, "all-sections")} | {section: section for section in sections}
    return remembered_choice(visit, "section", options) or None


def _figure(visit: Visit, value: float | None) -> str:
    return "—" if value is None else visit.number(value, ".2f")


def _overview(visit: Visit, report: ExamReport) -> None:
    states: list[str] = [each.state for each in report.progress]
    counts = {say(visit, state): str(states.count(state)) for state in STATES}
    spread = {"mean": report.mean, "median": report.median, "deviation": report.deviation}
    percentages = {say(visit, name): "—" if value is None else f"{value:.0f}%" for name, value in spread.items()}
    figures(counts | percentages | {say(visit, "reliability"): _figure(visit, report.reliability)})
    if report.note:
        notice(f"{say(visit, 'reliability')}: {report.note}")
    if report.percentages:
        heading(say(visit, "scores"), say(visit, "scores-intro"), level=3)
        _histogram(report.histogram)
    if flagged := [(each.name, each.student, each.note) for each in report.progress if each.note]:
        heading(say(visit, "to-review"), say(visit, "to-review-intro"), level=3)
        html(table([say(visit, key) for key in ("name", "id", "why")], flagged))
    quiz = visit.site.course.settings.quizzes[report.name]
    several = quiz.attempts > 1 and not quiz.is_homework
    heading(say(visit, "students"), visit.say(f"keep-{quiz.keep}") if several else "", level=3)
    columns = ["name", "id", "state", "answered", "points", "extra-time", "end"]
    if several:
        columns.insert(3, "attempt")
    if quiz.is_homework:
        columns.remove("extra-time")
    rows = [_student_row(visit, each) for each in report.progress]
    html(table([say(visit, key) for key in columns], [[row.get(key, "") for key in columns] for row in rows]))


def _student_row(visit: Visit, progress: Progress) -> dict[str, str]:
    """All of one attempt: the one that is running, or else the one that counts."""
    row = {"name": progress.name, "id": progress.student, "state": say(visit, progress.state)}
    if progress.extra_minutes:
        row["extra-time"] = visit.duration(progress.extra_minutes)
    if progress.ends:
        row["end"] = visit.date(progress.ends)
    if progress.tries:
        answered = {each.exercise for each in progress.tries if each.checked_at}
        row["answered"] = visit.score(len(answered), len({each.exercise for each in progress.tries}))
        if progress.so_far is not None:
            row["points"] = say(visit, "so-far", score=visit.score(progress.so_far, progress.max_points))
    elif progress.attempts:
        shown = progress.attempts[-1]
        if shown.finished_at:
            shown = next(each for each in progress.attempts if each.counts)
        if shown.finished_at:
            row["end"] = visit.date(shown.finished_at)
        row["attempt"] = say(visit, "attempt-of", number=shown.number, count=len(progress.attempts))
        row["answered"] = visit.score(sum(shown.answered), len(shown.answered))
    if progress.points is not None:
        row["points"] = visit.score(progress.points, progress.max_points)
    return row


def _histogram(counts: tuple[int, ...]) -> None:
    """In plain HTML: a chart would load pandas into the process that is serving the exam."""
    width = 100 // len(counts)
    bars = (
        tag(
            "li",
            tag("b", count or ""),
            tag("span", style=f"height:{8 * count / max(counts):.2f}rem"),
            tag("small", f"{i * width}–{(i + 1) * width}"),
        )
        for i, count in enumerate(counts)
    )
    html(tag("ol", *bars, class_="gb-histogram"))


def _questions(visit: Visit, report: ExamReport) -> None:
    rows = [
        (
            say(visit, "voided-name", exercise=q.exercise) if q.voided else q.exercise,
            q.students,
            _figure(visit, q.difficulty),
            _figure(visit, q.discrimination),
            q.blank,
            q.unreadable,
        )
        for q in report.questions
    ]
    columns = ("question", "students", "difficulty", "discrimination", "blank", "unreadable")
    html(table([say(visit, key) for key in columns], rows))
    st.caption(say(visit, "questions-intro"))
    for question in report.questions:
        if question.note or question.options:
            with st.container(border=True):
                _options(visit, question)


def _options(visit: Visit, question: QuestionReport) -> None:
    st.markdown(f"**{question.title}** `{question.exercise}`")
    if question.note:
        notice(question.note)
    several = len({option.field for option in question.options}) > 1
    fixed = {option.field for option in question.options if option.right}  # elsewhere the key depends on the numbers
    rows = []
    for option in question.options:
        key = "✓" if option.right else ""
        if option.field not in fixed:
            key = say(visit, "varies")
        part = f"`{option.field}` " if several else ""
        rows.append(f"| {option.count} | {key} | {part}{cell(option.text)} |")
    if rows:
        head = " | ".join(say(visit, column) for column in ("students", "key", "answer"))
        st.markdown("\n".join([f"| {head} |", "|--:|:-:|:--|", *rows]))
