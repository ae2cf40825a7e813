"""Marks as they stand now, for exports and pages. Nothing is run and nothing is written."""

from pathlib import Path

from grader._course.folder import Course
from grader._course.issued import released
from grader._course.marks import Mark
from grader._course.paths import Layout
from grader._course.roster import Student
from grader._course.settings import Settings
from grader._homework.ledger import Ledger
from grader._nbgrader.gradebook import Gradebook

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
