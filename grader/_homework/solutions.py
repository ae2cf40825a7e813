"""Feedback pages that hold keys. A page on disk may be old, so its keys are checked again before it is sent."""

from collections import defaultdict
from datetime import datetime
from pathlib import Path

from assignments.internal import InputError
from grader._course.files import is_there
from grader._course.folder import Course
from grader._course.handins import read_handin
from grader._course.marks import Mark
from grader._feedback import holds_keys
from grader._keys import Keys, Source, shown, telling
from grader._nbgrader.deadlines import Deadlines


def allowed(keys: Keys, name: str, student: str) -> tuple[bool, tuple[str, ...]]:
    """Whether the student's page may have keys, and which exercises' keys it must leave out even so."""
    source = Source("assignment", name)
    if keys.wait(student, None, source):
        return False, ()
    return True, tuple(exercise for exercise in keys.exercises(source) if keys.wait(student, exercise, source))


def holds_secret_keys(keys: Keys, name: str, student: str, page: bytes) -> bool:
    published, left_out = allowed(keys, name, student)
    return holds_keys(page) and (not published or bool(left_out))


def could_copy_keys(keys: Keys, name: str, student: str) -> bool:
    """Whether they have been given the keys, or have a published page that gives them or is about to."""
    course = keys.course
    if is_there(shown.record_path(course.root, name, student)):
        return True
    page = course.feedback(student, name)
    if not (course.settings.assignment(name).publish_feedback and page.is_file()):
        return False
    return allowed(keys, name, student)[0] or holds_keys(page.read_bytes())


def warnings(keys: Keys, name: str, students: list[str]) -> list[str]:
    """For the instructor: whose keys wait, and who has had them too early."""
    source = Source("assignment", name)
    drafts = sorted(keys.course.bank.drafts.intersection(keys.exercises(source)))
    return [
        *(f"{name} is marked by {exercise}, which is a draft. Finish it, and grade again." for exercise in drafts),
        *_not_due_warnings(keys, source, students),
        *telling.held_by_others(keys, source, students),
        *_keys_on_disk_warnings(keys, name, students),
        *_given_early_warnings(keys, source, students),
        *_instant_feedback_warnings(keys, source),
    ]


def _instant_feedback_warnings(keys: Keys, source: Source) -> list[str]:
    name, settings = source.name, keys.course.settings.assignment(source.name)
    if not settings.instant_feedback:
        return []
    found = [
        f"{name} tells students at once whether their answer to {exercise} is right, and the {other.kind} "
        f"{other.name} asks the same question. Use it in only one of them."
        for exercise, other in keys.shared_with_others(source)
        if not _is_marked_by_hand(keys.course, exercise)
    ]
    if settings.publish_feedback and Deadlines.read(keys.course, name, keys.only).due is None:
        found.append(f"{name} has no `due` date, so the mark of a version past `instant_feedback` is never shown.")
    return found


def _is_marked_by_hand(course: Course, exercise: str) -> bool:
    try:
        return course.bank[exercise].by_hand
    except InputError:
        return False


def _not_due_warnings(keys: Keys, source: Source, students: list[str]) -> list[str]:
    waiting: dict[datetime, list[str]] = defaultdict(list)
    for student in students:
        if (wait := keys.wait(student, None, source)) and wait.until:
            waiting[wait.until].append(student)
    return [
        f"The keys of {source.name} wait for {telling.some_of(ids)}, who may hand in until "
        f"{keys.course.local_time(until)}. Run `gabarito grade {source.name}` after that."
        for until, ids in sorted(waiting.items())
    ]


def left_on_disk(keys: Keys, name: str, students: list[str]) -> list[str]:
    """The students whose page has keys, though these are not published to them now."""
    return [id for id in students if not allowed(keys, name, id)[0] and holds_keys(page_of(keys.course, name, id))]


def _keys_on_disk_warnings(keys: Keys, name: str, students: list[str]) -> list[str]:
    if not (early := left_on_disk(keys, name, students)):
        return []
    return [
        f"The pages of {telling.some_of(early)} in feedback/ hold keys of {name} that they may not see now. "
        f"The site does not show them. Run `gabarito grade {name}` to remove them."
    ]


def page_of(course: Course, name: str, student: str) -> bytes:
    """Empty if there is none. An assignment of several notebooks has the same page under each one's name."""
    found = sorted(course.feedback(student, name).parent.glob("*.html"))
    return found[0].read_bytes() if found else b""


def note_given(course: Course, name: str, student: str, now: datetime) -> None:
    handin = read_handin(course, student, name)
    shown.note_shown(course.root, name, student, now, handin.digest if handin else "")


def held_if_after_keys(course: Course, name: str, mark: Mark, handin: str, handed_in: datetime | None) -> Mark:
    """The site refuses such work, but it can still come by `collect` or be put in submitted/."""
    given = shown.shown_before(course.root, name, mark.student, handin, handed_in)
    if not given:
        return mark
    reason = (
        f"This work came after the student was given the keys on {course.local_time(given)}. "
        f"Settle the mark, or delete {_record_name(course, name, mark.student)} to accept the work."
    )
    return mark.put_on_hold(f"{reason} {mark.reason}".strip())


def _given_early_warnings(keys: Keys, source: Source, students: list[str]) -> list[str]:
    course, name = keys.course, source.name
    return [
        f"{student} was given the keys of {name}, so the site refuses their uploads. "
        f"To allow them, delete {_record_name(course, name, student)}."
        for student in sorted(set(shown.shown_to(course.root, name)).intersection(students))
        if (wait := keys.wait(student, None, source)) and wait.until
    ]


def _record_name(course: Course, name: str, student: str) -> Path:
    return shown.record_path(course.root, name, student).relative_to(course.root)
