"""A student's exams: when each is open, and their attempts at it. The address may name one attempt, or its results."""

import random
from datetime import datetime

import streamlit as st
from markupsafe import Markup

from grader._access.identity import student_id
from grader._quizzes import exams, starting
from grader._quizzes.views import Attempt, Exam
from grader._site.attempt_json import render_ahead
from quiz_app._pages import attempt as attempt_page
from quiz_app._pages import results
from quiz_app._show import heading, html, notice_tag, tag
from quiz_app._visit import Visit

RELOAD_SPREAD = 20  # seconds, so that a class's lists do not all reload at the same instant


def page(visit: Visit) -> None:
    student = student_id(visit.site, visit.who)
    if "results" in st.query_params:
        results.page(visit)
        return
    attempt_page.host(visit)
    if "attempt" not in st.query_params:
        with st.container(key="exam-list"):
            found = exams.exams(visit.site, visit.who)
            heading(visit.say("menu-exams"), "" if found else visit.say("no-exams"))
            if found:
                html(*(_exam(visit, exam) for exam in found))
        render_ahead(starting.prepare(visit.site, student, found, visit.lang))


def _exam(visit: Visit, exam: Exam) -> Markup:
    """`static/attempt/page.js` acts on whatever has `data-seconds`, once those have passed."""
    until_open = _seconds_until(visit, exam.opens) if exam.state == "upcoming" else 0
    state = tag("span", visit.say(f"state-{exam.state}"))
    if exam.state == "upcoming":
        state = tag("span", state, data_seconds=until_open, data_next=visit.say("state-open"))
    facts = [state, visit.say("exam-questions", count=exam.questions)]
    if exam.minutes:
        facts.append(visit.say("exam-limit", time=visit.duration(exam.minutes)))
    facts.append(visit.say("exam-attempts", used=len(exam.attempts), allowed=exam.attempts_allowed))
    if exam.attempts_allowed > 1:
        facts.append(visit.say(f"keep-{exam.keep}"))
    dates = [visit.say(key, date=visit.date(at)) for key, at in (("opens", exam.opens), ("closes", exam.closes)) if at]
    parts = [
        tag("h3", exam.title, class_="gb-heading"),
        *(tag("p", Markup(" · ").join(line), class_="gb-detail") for line in (facts, dates) if line),
        *(_finished(visit, exam, attempt) for attempt in exam.attempts if attempt.finished_at),
    ]
    if exam.state in ("upcoming", "open") and exam.minutes:
        parts.append(notice_tag(_clock_warning(visit, exam, exam.minutes)))
    if exam.state in ("upcoming", "open", "running"):
        label = visit.say("resume" if exam.state == "running" else "start")
        action = {"data_action": "start", "value": exam.name, "data_seconds": until_open, "disabled": ""}
        if exam.state == "running":  # not "start", which would spend an attempt if this one has ended meanwhile
            action |= {"data_action": "resume", "value": exam.attempts[-1].id}
        parts.append(tag("p", tag("button", label, type="button", class_="gb-button gb-primary", **action)))
    if change := _next_change(visit, exam):
        wait = _seconds_until(visit, change) + random.uniform(1, RELOAD_SPREAD)
        parts.append(tag("span", class_="gb-outdated", data_seconds=round(wait), hidden=""))
    return tag("section", *parts, class_="gb-exam", data_exam=exam.name)


def _clock_warning(visit: Visit, exam: Exam, minutes: float) -> str:
    warning = visit.say("clock-warning")
    if exam.closes and _seconds_until(visit, exam.closes) < 60 * minutes:
        return f"{warning} {visit.say('closes-first', date=visit.date(exam.closes))}"
    return warning


def _finished(visit: Visit, exam: Exam, attempt: Attempt) -> Markup:
    assert attempt.finished_at
    line = visit.say("attempt-finished", number=attempt.number, date=visit.date(attempt.finished_at))
    if attempt.points is None or attempt.max_points is None:
        return tag("p", line, " ", results.why_none(visit, exam, attempt))
    score = tag("strong", visit.score(attempt.points, attempt.max_points))
    counts = visit.say("this-counts") if attempt.counts and len(exam.attempts) > 1 else ""
    link = tag("a", visit.say("see-results"), href=f"/exams?lang={visit.lang}&results={attempt.id}", class_="gb-button")
    return tag("p", tag("span", line, " ", score, " ", counts), link, class_="gb-row")


def _next_change(visit: Visit, exam: Exam) -> datetime | None:
    """When, other than by opening, what the list says of this exam goes out of date."""
    moments = [exam.closes]
    if exam.attempts:
        moments += [exam.results_at, exam.attempts[-1].deadline if exam.state == "running" else None]
    return min((moment for moment in moments if moment and moment > visit.site.now()), default=None)


def _seconds_until(visit: Visit, moment: datetime | None) -> float:
    return (moment - visit.site.now()).total_seconds() if moment else 0
