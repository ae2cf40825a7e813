"""Giving one student a later deadline in an online homework."""

from datetime import UTC, datetime

from assignments.internal import InputError
from grader._course.editing import set_setting
from grader._course.folder import Course
from grader._quizzes import record
from grader._quizzes.homework.standing import knows_key
from grader._quizzes.reports import AuditEntry
from grader._store.store import Store


def extend(course: Course, name: str, student: str, until: datetime, *, who: str, why: str) -> list[str]:
    """Returns the questions that stay closed, because the student has asked for their keys."""
    quiz = course.settings.quizzes[name]
    if student not in course.roster:
        raise InputError(f"{student} is not on the roster. `gabarito roster list` shows who is.")
    _, due = quiz.dates(course.section_of(student))
    if due is None:
        raise InputError(f"{name} has no deadline to extend. Set `due` under [quizzes.{name}] in course.toml.")
    if course.moment(until) < course.moment(due):
        raise InputError(f"That is before the deadline without an extension, {course.local_time(course.moment(due))}.")
    reason = record.checked_reason(why) if why.strip() else ""
    entry = AuditEntry(datetime.now(UTC), who, "extend", name, student, course.local_time(course.moment(until)), reason)
    # An empty store, made here in a clone of the course, would turn everyone's work into `missing`.
    if Store.exists(course):
        with Store.of(course) as store, store.writing(student) as db:
            record.add(db, entry)
    set_setting(course, ("quizzes", name, "extensions"), student, until)
    return [each for each in quiz.exercises if knows_key(course, name, each, student)]
