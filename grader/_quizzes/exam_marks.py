"""An exam's marks, for the gradebook."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from grader._course.folder import Course
from grader._course.marks import Mark
from grader._course.site_settings import Quiz
from grader._quizzes import attempts
from grader._quizzes.attempts import StoredAttempt
from grader._quizzes.record import say
from grader._store.store import STORE_FILE, URL_VARIABLE, Store
from grader._store.timing import NO_GRANT, Grant, grant_of, granted, window


def exam_marks(course: Course, name: str, now: datetime | None = None) -> list[Mark]:
    quiz, now = course.settings.quizzes[name], now or datetime.now(UTC)
    students = sorted(course.roster)
    if not quiz.online:
        return [Mark(id_, "unmarked", quiz.max_points, reason="This exam is sat on paper.") for id_ in students]
    if not Store.exists(course):
        return [without_store(quiz, id_, window(course, quiz, id_).is_closed(now)) for id_ in students]
    with Store.of(course) as store, store.snapshot() as db:
        by_student, grants = attempts.of_class(db, course, now, name), granted(db, name)
    return [
        mark_of(quiz, student, made)
        if made
        else _not_started(course, quiz, student, grants.get(student, NO_GRANT), now)
        for student, made in sorted(by_student.items())
    ]


def student_mark(db: Connection, course: Course, name: str, student: str, now: datetime) -> Mark:
    quiz = course.settings.quizzes[name]
    if made := attempts.of_student(db, course, now, name, student):
        return mark_of(quiz, student, made)
    return _not_started(course, quiz, student, grant_of(db, name, student), now)


def mark_of(quiz: Quiz, student: str, made: Sequence[StoredAttempt], lang: str = "en") -> Mark:
    counted = attempts.counting(quiz, made) or made[-1]
    mistakes = tuple((item.exercise, name) for item in counted.counted for name in item.auto_mark.mistakes)
    if counted.finished_at is None:
        mistakes = ()  # the answers may still change
    mark = Mark(student, "unmarked", quiz.max_points, provisional=counted.points(quiz), mistakes=mistakes)
    if made[-1].finished_at is None:
        return replace(mark, reason="An attempt is running.")
    if counted.fault:
        return replace(mark, status="needs-review", reason=counted.fault)
    if counted.abandoned:
        return replace(mark, status="needs-review", reason=say("abandoned", lang))
    if counted.waiting:
        return replace(mark, reason=say("written-waiting", lang))
    unread = [str(item.number) for item in counted.counted if item.auto_mark.unreadable and item.override is None]
    reason = say("unread", lang, numbers=", ".join(unread)) if unread else ""
    return replace(mark, status="graded", points=mark.provisional, reason=reason)


def _not_started(course: Course, quiz: Quiz, student: str, granted: Grant, now: datetime) -> Mark:
    """`missing` may be exported as a zero, so it waits until the student's own time is over."""
    if window(course, quiz, student, granted).is_closed(now):
        return Mark(student, "missing", quiz.max_points, reason="No attempt was started.")
    return Mark(student, "unmarked", quiz.max_points, reason="Not started, and the exam has not closed for them.")


def without_store(quiz: Quiz, student: str, is_over: bool) -> Mark:
    """A clone of the course has no store, and that is no evidence that anyone missed an exam or a homework."""
    reason = f"There is no {STORE_FILE} here. Run this on the site's server, or set {URL_VARIABLE}."
    return Mark(student, "needs-review" if is_over else "unmarked", quiz.max_points, reason=reason)
