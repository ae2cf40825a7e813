"""The dashboard's views of one exam or online homework: how the class did, and how each question did."""

import streamlit as st

from grader._quizzes.reports import ExamReport, Progress, QuestionReport
from quiz_app._pages.staff import say
from quiz_app._show import cell, figures, heading, html, notice, table, tag
from quiz_app._visit import Visit

STATES = ("not-started", "running", "finished")


def _figure(visit: Visit, value: float | None) -> str:
    return "—" if value is None else visit.number(value, ".2f")


def overview(visit: Visit, report: ExamReport) -> None:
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


def questions(visit: Visit, report: ExamReport) -> None:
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
