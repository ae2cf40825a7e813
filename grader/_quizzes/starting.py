"""The questions of a new attempt. A class arrives over minutes but presses Start at once, so they are drawn early."""

import json
import logging
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from assignments.internal import InputError
from assignments.internal.exercises import Bank, blamed
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.folder import Course
from grader._quizzes import draw
from grader._quizzes.items import blank_question
from grader._quizzes.views import Exam, Question

Rows = list[dict[str, Any]]


def item_rows(course: Course, name: str, student: str, number: int) -> Rows:
    """For the table `items`. They are the same whether or not they were prepared."""
    try:
        return _prepared(course.bank).pop((name, student, number), None) or _draw(course, name, student, number)
    except InputError as error:
        logging.getLogger("gabarito").error("Exam %s cannot start: %s", name, error)
        raise Refused("exam-broken") from error


def prepare(site: Site, student: str, exams: Sequence[Exam], lang: str) -> list[Question]:
    """Draws the exam that the student has most likely come for. Nothing is stored, and nothing may be shown yet."""
    course, now = site.course, site.now()
    waiting = [exam for exam in exams if exam.state in ("upcoming", "open") and not exam.attempts]
    scheduled = [exam for exam in waiting if exam.opens or exam.minutes]
    if not scheduled:
        return []
    name = min(scheduled, key=lambda exam: (exam.opens is None, abs((exam.opens or now) - now))).name
    prepared, key = _prepared(course.bank), (name, student, 1)
    try:
        rows = prepared[key] = prepared.get(key) or _draw(course, *key)
        questions = []
        for row in rows:
            with blamed(course.bank[row["exercise"]]):
                questions.append(blank_question(course.bank, row["variant"], lang))
    except InputError:
        return []  # Start reports it
    return questions


@lru_cache(maxsize=1)
def _prepared(bank: Bank) -> dict[tuple[str, str, int], Rows]:
    """Any edit to the course gives it a new bank, which discards these."""
    return {}


def _draw(course: Course, name: str, student: str, number: int) -> Rows:
    if faults := draw.faults(course, course.settings.quizzes[name]):
        raise InputError(faults[0])
    return [
        {
            "number": position,
            "exercise": question.exercise,
            "slot": question.slot,
            "worth": question.points,
            "variant": json.dumps(question.variant.stored()),
        }
        for position, question in enumerate(draw.draw_questions(course, name, student, number), 1)
    ]
