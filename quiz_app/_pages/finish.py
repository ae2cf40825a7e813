"""The end of an attempt: the last look before handing in, the receipt, and the results."""

from collections.abc import Callable, Sequence

import streamlit as st

from grader._quizzes import exams
from grader._quizzes.views import Attempt, Field, Question, Review
from quiz_app import _fields
from quiz_app._pages.exams import results_text
from quiz_app._show import cell, heading, notice
from quiz_app._visit import Visit


def summary(visit: Visit, attempt: Attempt, back: Callable[[], None]) -> None:
    numbers = range(1, len(attempt.answered) + 1)
    questions = [exams.question(visit.site, visit.who, attempt.id, number, visit.lang) for number in numbers]
    states = [_state(question) for question in questions]
    heading(visit.say("summary"), visit.say("summary-intro"), level=3)
    rows = [f"| {visit.say('column-question')} | {visit.say('column-state')} | {visit.say('your-answer')} |", "|-|-|-|"]
    for number, question, state in zip(numbers, questions, states, strict=True):
        label = visit.say(f"answer-{state}")
        label = f":green[{label}]" if state == "complete" else f":red[**{label}**]"
        rows.append(f"| {number} | {label} | {cell('; '.join(filter(None, map(_given, question.fields))))} |")
    st.markdown("\n".join(rows))
    if open_ones := [str(number) for number, state in zip(numbers, states, strict=True) if state != "complete"]:
        notice(visit.say("summary-warning", numbers=", ".join(open_ones)), "warn")
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        st.button(visit.say("previous"), "back", on_click=back)
        if st.button(visit.say("hand-in"), "hand-in", type="primary"):
            exams.submit(visit.site, visit.who, attempt.id)
            st.rerun()


def _state(question: Question) -> str:
    given = [bool(field.answer.strip()) for field in question.fields]
    if any(field.problem for field in question.fields):
        return "unreadable"
    return "missing" if not any(given) else "complete" if all(given) else "partial"


def _given(field: Field) -> str:
    """The option, or how the text was read. The text itself never goes through Markdown."""
    return next((option.text for option in field.options if option.id == field.answer), field.read_as)


def finished(visit: Visit, attempt: Attempt, unsaved: str) -> None:
    assert attempt.finished_at
    exam = exams.exam(visit.site, visit.who, attempt.quiz)
    heading(exam.title, visit.say("attempt-finished", number=attempt.number, date=visit.date(attempt.finished_at)))
    if unsaved:
        notice(unsaved, "bad")
    timed_out = attempt.deadline is not None and attempt.finished_at >= attempt.deadline
    count = visit.say("answered-count", done=sum(attempt.answered), total=len(attempt.answered))
    notice(f"{visit.say('time-is-up' if timed_out else 'handed-in')} ({count})", "warn" if timed_out else "good")
    if attempt.points is None or attempt.max_points is None:
        notice(results_text(visit, exam))
        return
    heading(visit.say("final-score", score=visit.score(attempt.points, attempt.max_points)), level=3)
    reviews(visit, attempt, exams.review(visit.site, visit.who, attempt.id, visit.lang))


def reviews(visit: Visit, attempt: Attempt, reviewed: Sequence[Review]) -> None:
    for number, review in enumerate(reviewed, 1):
        with st.container(border=True):
            _fields.prompt(review.question, f"{number}. {review.question.title}")
            _fields.review(visit, review, f"attempt-{attempt.id}-{number}")
            points = visit.say("points", score=visit.score(review.points, review.question.max_points))
            remark = visit.say("overridden") if review.overridden else ""
            notice(visit.say("voided") if review.voided else f"{points} {remark}")
