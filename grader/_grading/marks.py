"""Marks as they stand now, for exports and pages. Nothing is run and nothing is written."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from grader._course.folder import Course
from grader._course.issued import issued_to, released
from grader._course.marks import Mark
from grader._course.roster import Student
from grader._course.settings import Settings
from grader._grading.gradebook import NO_ENTRY, Gradebook
from grader._grading.layout import Layout
from grader._grading.ledger import Ledger

SIGNS_OF_NBGRADER = ("nbgrader_config.py", "nbgrader_config.json", "gradebook.db", "submitted")


def open_course(root: Path | None = None) -> Course:
    """Like `Course.open`, but a plain nbgrader course, which has no `course.toml`, gets the default settings."""
    root = (root or Path.cwd()).resolve()
    if not (root / "course.toml").exists() and any((root / sign).exists() for sign in SIGNS_OF_NBGRADER):
        return Course(root, Settings())
    return Course.open(root)


def assignment_names(course: Course) -> list[str]:
    """Those that have been released."""
    return sorted({*Gradebook(Layout.of(course)).assignment_names(), *released(course.root)})


def enrolled(course: Course) -> dict[str, Student]:
    """The roster, or in a course without one the gradebook's students."""
    return course.roster or Gradebook(Layout.of(course)).students()


def assignment_marks(course: Course, name: str) -> list[Mark]:
    """Everyone who is enrolled or has handed in, by id, with today's manual marks and late policy."""
    ledger = Ledger.read(course, name)
    return [ledger.standing(ledger.case(student)).mark for student in ledger.students]


def spared_a_zero(course: Course, name: str, marks: Iterable[Mark], now: datetime) -> dict[str, str]:
    """The students whose work is missing but who have not failed to hand it in, each with the reason."""
    ledger = Ledger.read(course, name)
    issued = set(issued_to(course.root, name) if name in released(course.root) else ledger.students)

    def reason(mark: Mark) -> str:
        due = ledger.deadlines.of(mark.student, ledger.entries.get(mark.student, NO_ENTRY))
        if due and now <= due:
            return f"Not due until {due.astimezone(course.zone):%Y-%m-%d %H:%M}."
        return mark.reason if mark.student in issued else f"Has no handout. Run `gabarito release {name}`."

    return {mark.student: why for mark in marks if mark.status == "missing" and (why := reason(mark))}
