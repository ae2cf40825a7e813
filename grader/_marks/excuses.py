"""`excused/<item>.json`: the students in whose total an item does not count, with who decided, when and why."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.locks import locked
from grader._course.roster import Directory, check_reason
from grader._course.stored_list import StoredList
from grader._homework.assignment import enrolled


@dataclass(frozen=True)
class Excuse:
    student: str
    undone: bool
    who: str
    when: datetime
    why: str


_EXCUSES = StoredList("excuses", TypeAdapter(tuple[Excuse, ...]))


def excused(course: Course, item: str) -> set[str]:
    latest = {entry.student: entry for entry in history(course, item)}
    return {student for student, entry in latest.items() if not entry.undone}


def history(course: Course, item: str) -> tuple[Excuse, ...]:
    """Oldest first."""
    return _EXCUSES.read(_path(course, item))


def excuse(course: Course, item: str, typed_id: str, *, undo: bool, who: str, why: str) -> Excuse:
    items = [name for category in course.settings.grades.values() for name in category.items]
    if item not in items:
        listed = ", ".join(items) or "nothing yet; add a table such as [grades.homework] to course.toml"
        raise InputError(f"{item!r} does not count in the course total. [grades] lists: {listed}.")
    students = enrolled(course)
    student = typed_id if typed_id in students else Directory(students.values()).find("id", typed_id)
    if student is None:
        raise InputError(f"No enrolled student has the id {typed_id!r}. `gabarito roster list` shows the ids.")
    if not undo and not why.strip():
        raise InputError('Give the reason for the record, such as --note "medical certificate".')
    check_reason(why)
    entry = Excuse(student, undo, who, datetime.now(UTC).replace(microsecond=0), why)
    path = _path(course, item)
    with locked(path.parent, f"the excuses of {item}"):
        is_excused = student in excused(course, item)
        if undo and not is_excused:
            raise InputError(f"{student} is not excused from {item}. Nothing was changed.")
        if is_excused and not undo:
            raise InputError(f"{student} is already excused from {item}; --undo ends that. Nothing was changed.")
        _EXCUSES.write(path, [*history(course, item), entry])
    return entry


def _path(course: Course, item: str) -> Path:
    return course.root / "excused" / f"{item}.json"
