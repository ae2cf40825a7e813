"""A student's exams: when each is open, and their attempts at it."""

import streamlit as st

from grader._quizzes import exams
from grader._quizzes.views import Attempt, Exam
from quiz_app._show import heading, html, notice, tag
from quiz_app._visit import Visit


def page(visit: Visit) -> None:
    found = exams.exams(visit.site, visit.who)
    heading(visit.say("menu-exams"), "" if found else visit.say("no-exams"))
    for exam in found:
        with st.container(border=True, key=f"exam-{exam.name}"):
            _exam(visit, exam)


def results_text(visit: Visit, exam: Exam) -> str:
    return visit.say("results-at", date=visit.date(exam.results_at)) if exam.results_at else visit.say("results-hidden")


def _exam(visit: Visit, exam: Exam) -> None:
    size = [visit.say("exam-questions", count=exam.questions)]
    size += [visit.say("exam-minutes", minutes=visit.number(exam.minutes))] if exam.minutes else []
    size += [visit.say("exam-attempts", used=len(exam.attempts), allowed=exam.attempts_allowed)]
    window = [visit.say(key, date=visit.date(at)) for key, at in (("opens", exam.opens), ("closes", exam.closes)) if at]
    heading(exam.title, " · ".join([visit.say(f"state-{exam.state}"), *size]), " · ".join(window), level=3)
    for attempt in exam.attempts:
        if attempt.finished_at:
            _finished(visit, exam, attempt)
    if exam.state == "open" and exam.minutes:
        notice(visit.say("clock-warning"))
    label = {"open": "start", "running": "resume"}.get(exam.state)
    if label and st.button(visit.say(label), f"start-{exam.name}", type="primary"):
        _open(exams.start(visit.site, visit.who, exam.name))


def _finished(visit: Visit, exam: Exam, attempt: Attempt) -> None:
    assert attempt.finished_at
    line = visit.say("attempt-finished", number=attempt.number, date=visit.date(attempt.finished_at))
    with st.container(horizontal=True, vertical_alignment="center"):
        if attempt.points is None or attempt.max_points is None:
            html(tag("p", line, " ", results_text(visit, exam)))
            return
        html(tag("p", line, " ", tag("strong", visit.score(attempt.points, attempt.max_points))))
        if st.button(visit.say("see-results"), f"results-{attempt.id}"):
            _open(attempt)


def _open(attempt: Attempt) -> None:
    st.query_params["attempt"] = str(attempt.id)
    st.rerun()
