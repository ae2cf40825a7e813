"""A finished attempt with its marks, keys and solutions."""

import re
from collections.abc import Sequence

import streamlit as st

from grader._quizzes import exams
from grader._quizzes.views import Attempt, Exam, Review
from quiz_app import _fields
from quiz_app._show import heading, html, notice, tag
from quiz_app._visit import Visit


def page(visit: Visit) -> None:
    named = st.query_params["results"]
    attempt = exams.attempt(visit.site, visit.who, int(named) if re.fullmatch(r"[0-9]{1,9}", named) else 0)
    exam = exams.exam(visit.site, visit.who, attempt.quiz)
    html(tag("a", f"← {visit.say('all-exams')}", href=f"/exams?lang={visit.lang}", class_="gb-link"))
    heading(exam.title)
    if attempt.finished_at is None or attempt.points is None or attempt.max_points is None:
        notice(why_none(visit, exam, attempt))
        return
    ended = visit.say("attempt-finished", number=attempt.number, date=visit.date(attempt.finished_at))
    counts = visit.say("this-counts" if attempt.counts else "another-counts") if len(exam.attempts) > 1 else ""
    heading(visit.say("final-score", score=visit.score(attempt.points, attempt.max_points)), ended, counts, level=3)
    # Seeing a key ends the chance of more time, so neither a reload nor a reconnection may do that.
    if not exam.attempts[-1].sealed:
        question = st.empty()
        with question.container():
            notice(visit.say("opening-is-final"), "warn")
            if not st.button(visit.say("open-results"), "open-results", type="primary"):
                return
        question.empty()
    reviews(visit, attempt, exams.review(visit.site, visit.who, attempt.id, visit.lang))


def why_none(visit: Visit, exam: Exam, attempt: Attempt) -> str:
    """Why an attempt shows no score."""
    if attempt.held:
        return visit.say("held" if attempt.counts else "another-counts")
    if exam.results_at and exam.results_at > visit.site.now():
        return visit.say("results-at", date=visit.date(exam.results_at))
    return visit.say("results-hidden")


def reviews(visit: Visit, attempt: Attempt, reviewed: Sequence[Review]) -> None:
    for number, review in enumerate(reviewed, 1):
        with st.container(border=True):
            _fields.prompt(review.question, f"{number}. {review.question.title}")
            if review.withheld:
                notice(visit.say("voided" if review.voided else "result-withheld"))
                continue
            _fields.review(visit, review, f"attempt-{attempt.id}-{number}")
            points = visit.say("points", score=visit.score(review.points, review.question.max_points))
            if review.waiting:
                points = visit.say("written-waiting")
            remark = visit.say("overridden") if review.overridden else ""
            notice(visit.say("voided") if review.voided else f"{points} {remark}")
            if review.comment:
                notice(visit.say("markers-comment", comment=review.comment))
