"""When a student may take an exam. Deadlines are worked out from today's settings, so time can be added mid-exam."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, func, select

from grader._course.folder import Course
from grader._course.site_settings import Quiz
from grader._store.tables import attempts, grants

_LATEST_REOPENING = select(func.max(attempts.c.granted_until)).where(
    attempts.c.quiz == bindparam("quiz"), attempts.c.sealed_at.is_(None)
)


@dataclass(frozen=True)
class Grant:
    """The time that staff have given one student."""

    minutes: float = 0
    closes: datetime | None = None  # set for a student who was let in after the exam had closed


NO_GRANT = Grant()


@dataclass(frozen=True)
class Window:
    """One student's times. Their extra time is added both to the limit and to the closing time."""

    opens: datetime | None
    closes: datetime | None
    minutes: float | None

    def is_upcoming(self, now: datetime) -> bool:
        return self.opens is not None and now < self.opens

    def is_closed(self, now: datetime) -> bool:
        return self.closes is not None and now >= self.closes

    def deadline(self, started_at: datetime, granted_until: datetime | None) -> datetime | None:
        limit = started_at + timedelta(minutes=self.minutes) if self.minutes else None
        regular = min((end for end in (limit, self.closes) if end), default=None)
        return max(regular, granted_until) if regular and granted_until else regular


def window(course: Course, quiz: Quiz, student: str, granted: Grant = NO_GRANT) -> Window:
    extra = quiz.extra_minutes.get(student, 0) + granted.minutes
    opens, closes = quiz.dates(course.section_of(student))
    closes = quiz.extensions.get(student, closes)
    if closes:
        closes = course.moment(closes) + timedelta(minutes=extra)
        closes = max(closes, granted.closes or closes)
    return Window(
        opens=opens and course.moment(opens),
        closes=closes,
        minutes=quiz.minutes and quiz.minutes + extra,
    )


def last_close(course: Course, quiz: Quiz, grants: Mapping[str, Grant], reopened: datetime | None) -> datetime | None:
    """When nobody in the class can be answering any more, if that time ever comes."""
    if quiz.closes is None:
        return None
    with_more_time = {*quiz.extra_minutes, *quiz.extensions, *grants}
    closings = [window(course, quiz, student, grants.get(student, NO_GRANT)).closes for student in with_more_time]
    closings += [course.moment(dates.closes) for dates in quiz.sections.values() if dates.closes]
    return max([course.moment(quiz.closes), *filter(None, [*closings, reopened])])


def granted(db: Connection, quiz: str, student: str | None = None) -> dict[str, Grant]:
    query = select(grants).where(grants.c.quiz == quiz)
    rows = db.execute(query.filter_by(student=student) if student else query)
    return {row.student: Grant(row.minutes, row.closes) for row in rows}


def grant_of(db: Connection, quiz: str, student: str) -> Grant:
    return granted(db, quiz, student).get(student, NO_GRANT)


def stored_last_close(db: Connection | None, course: Course, name: str) -> datetime | None:
    """`last_close`, with the time that staff have granted. With no store there is none."""
    quiz = course.settings.quizzes[name]
    if db is None:
        return last_close(course, quiz, {}, None)
    return last_close(course, quiz, granted(db, name), db.scalar(_LATEST_REOPENING, {"quiz": name}))


def results_at(db: Connection | None, course: Course, name: str) -> datetime | None:
    """When the whole class may see its results, if there is such a time."""
    results = course.settings.quizzes[name].results
    if isinstance(results, datetime):
        return course.moment(results)
    return stored_last_close(db, course, name) if results == "after-close" else None


def results_due(quiz: Quiz, at: datetime | None, now: datetime) -> bool:
    """For a student who has finished an attempt, given `results_at`."""
    return quiz.results == "after-attempt" or (at is not None and now >= at)
