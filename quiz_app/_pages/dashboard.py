"""The instructor's view of the class, in English."""

from dataclasses import replace

import streamlit as st

from grader._marks import mistakes
from grader._quizzes import setup, statistics
from grader._quizzes.reports import ExamReport, QuestionReport
from quiz_app._pages import adjust
from quiz_app._show import cell, figures, heading, html, notice, prose, table, tag
from quiz_app._visit import Visit

STATES = {"not-started": "Not started", "running": "In progress", "finished": "Finished"}


def page(visit: Visit) -> None:
    quizzes = setup.quizzes(visit.site, visit.who)
    heading("Dashboard")
    for problem in setup.problems(visit.site, visit.who):
        notice(problem, "warn")
    views = {
        "Overview": _overview,
        "Questions": _questions,
        "Attempts": adjust.attempts,
        "Adjustments": adjust.adjustments_view,
    }
    view = st.pills(
        "View",
        [*views, "Mistakes"],
        default="Overview",
        required=True,
        key="view",
        label_visibility="collapsed",
        wrap=True,
    )
    if view not in views:
        _mistakes(visit)
    elif not quizzes:
        notice("This course has no exams yet. Add a [quizzes.NAME] table to course.toml.")
    else:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox(
                "Exam", list(quizzes), format_func=lambda n: f"{quizzes[n]} ({n})", key="exam", persist_state="page"
            )
            st.button("Refresh")
        views[view](replace(visit, lang="en"), statistics.exam_report(visit.site, visit.who, name))


def _figure(value: float | None, form: str = "{:.2f}") -> str:
    return "—" if value is None else form.format(value)


def _overview(visit: Visit, report: ExamReport) -> None:
    states: list[str] = [each.state for each in report.progress]
    counts = {label: str(states.count(state)) for state, label in STATES.items()}
    spread = {"Mean": report.mean, "Median": report.median, "Std. deviation": report.deviation}
    percentages = {name: _figure(value, "{:.0f}%") for name, value in spread.items()}
    figures(counts | percentages | {"Reliability (α)": _figure(report.reliability)})
    if report.note:
        notice(f"Reliability: {report.note}")
    if report.percentages:
        heading("Scores", "Students who finished, by percentage of the points.", level=3)
        _histogram(report.histogram)
    if flagged := [(each.name, each.student, each.note) for each in report.progress if each.note]:
        heading("To review", "Open the student under Attempts.", level=3)
        html(table(["Name", "Id", "Why"], flagged))
    heading("Students", level=3)
    rows = [
        (
            each.name,
            each.student,
            STATES[each.state],
            f"{sum(each.attempts[-1].answered)}\N{NBSP}/\N{NBSP}{len(each.attempts[-1].answered)}"
            if each.attempts
            else "",
            "" if each.points is None else visit.score(each.points, each.max_points),
            f"{each.extra_minutes:g} min" if each.extra_minutes else "",
        )
        for each in report.progress
    ]
    html(table(["Name", "Id", "State", "Answered", "Points", "Extra time"], rows))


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
            q.exercise + " (void)" * q.voided,
            q.students,
            _figure(q.difficulty),
            _figure(q.discrimination),
            q.blank,
            q.unreadable,
        )
        for q in report.questions
    ]
    html(table(["Question", "Students", "Difficulty", "Discrimination", "Blank", "Unreadable"], rows))
    st.caption(
        "Difficulty is the mean share of the points earned, so high means easy. Discrimination is the correlation "
        "between a question and the rest of the exam: look again at a question near or below zero."
    )
    for question in report.questions:
        if question.note or question.options:
            with st.container(border=True):
                _options(question)


def _options(question: QuestionReport) -> None:
    st.markdown(f"**{question.title}** `{question.exercise}`")
    if question.note:
        notice(question.note)
    several = len({option.field for option in question.options}) > 1
    fixed = {option.field for option in question.options if option.right}  # elsewhere the key depends on the numbers
    rows = [
        f"| {o.count} | {'✓' * o.right if o.field in fixed else 'varies'} | {f'`{o.field}` ' * several}{cell(o.text)} |"
        for o in question.options
    ]
    if rows:
        st.markdown("\n".join(["| Students | Key | Answer |", "|--:|:-:|:--|", *rows]))


def _mistakes(visit: Visit) -> None:
    found = mistakes.common_mistakes(visit.site, visit.who, visit.lang)
    if not found:
        notice("No mistakes are on record yet. They come from exams, practice and graded notebooks.")
    for each in found:
        with st.container(border=True):
            where = f"Exams: {each.in_exams} · Practice: {each.in_practice} · Notebooks: {each.in_notebooks}"
            heading(f"{each.exercise}: {each.mistake}", f"Students: {each.students} · {where}", level=3)
            st.markdown(prose(each.description))
    if len(found) == mistakes.SHOWN:
        notice(f"These are the {mistakes.SHOWN} most common.")
