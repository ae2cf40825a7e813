"""Whose work is missing though they have not failed to hand it in, so that `--zeros` must leave it blank."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path

from grader._course.folder import Course
from grader._course.handins import versions
from grader._course.issued import issued_to, released
from grader._course.marks import Mark
from grader._homework.ledger import Ledger
from grader._nbgrader.gradebook import NO_ENTRY


def spared_a_zero(course: Course, name: str, marks: Iterable[Mark], now: datetime) -> dict[str, str]:
    """Each such student, with the reason."""
    ledger = Ledger.read(course, name)
    issued = set(issued_to(course.root, name) if name in released(course.root) else ledger.students)
    grace = timedelta(minutes=course.settings.late_policy(name).grace_minutes)
    top, assignments = ledger.layout.folder("submitted", ".", "."), ledger.book.assignment_names()
    notebooks = _notebooks_by_name(top)

    def reason(mark: Mark) -> str:
        student = mark.student
        due = ledger.deadlines.of(student, ledger.entries.get(student, NO_ENTRY))
        if due and now - grace <= due:
            when = f"{due.astimezone(course.zone):%Y-%m-%d %H:%M}"
            return f"Not due until {when}." if now <= due else f"Due {when}, and still within the grace period."
        if student not in issued:
            return f"Has no handout. Run `gabarito release {name}`."
        if mark.reason:
            return mark.reason
        if versions(course, student, name):
            return f"Handed in, but the submission is no longer there. history/{student}/{name}/ has a copy."
        homes = {ledger.layout.folder("submitted", student, each) for each in assignments}
        strays = (path for path in notebooks.get(student.casefold(), ()) if homes.isdisjoint(path.parents))
        return next((f"{path.relative_to(top.parent)} may be theirs, misplaced. Move it." for path in strays), "")

    return {mark.student: why for mark in marks if mark.status == "missing" and (why := reason(mark))}


def _notebooks_by_name(top: Path) -> dict[str, list[Path]]:
    """Under each of the first two names in their path, in any letter case: either may be a student's id."""
    found = defaultdict(list)
    for path in sorted(top.rglob("*.ipynb")):
        if ".ipynb_checkpoints" not in path.parts:
            for part in path.relative_to(top).parts[:2]:
                found[part.removesuffix(".ipynb").casefold()].append(path)
    return found
