"""Students who must not get a zero for missing work: not yet due, never issued, or misplaced."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from grader._course.handins import versions
from grader._course.issued import issued_to
from grader._course.marks import Mark
from grader._course.roster import folded
from grader._homework.assignment import Assignment


def reasons_against_zero(assignment: Assignment, marks: Iterable[Mark], now: datetime) -> dict[str, str]:
    """By student."""
    course, name = assignment.course, assignment.name
    issued = set(issued_to(course.root, name) if assignment.plan else assignment.students)
    top, all_assignments = course.submitted(".", "."), assignment.book.assignment_names()
    notebooks = _notebooks_by_name(top)

    def reason(mark: Mark) -> str:
        student = mark.student
        due = assignment.deadlines.of(student)
        if due and not assignment.deadlines.has_passed(student, now):
            when = course.local_time(due)
            return f"Not due until {when}." if now <= due else f"Due {when}, and still within the grace period."
        if student not in issued:
            return f"Has no handout. Run `gabarito release {name}`."
        if mark.reason:
            return mark.reason
        if versions(course, student, name):
            return f"Handed in, but the submission is no longer there. history/{student}/{name}/ has a copy."
        own_folders = {course.submitted(student, each) for each in all_assignments}
        strays = (path for path in notebooks.get(folded(student), ()) if own_folders.isdisjoint(path.parents))
        return next((f"{path.relative_to(top.parent)} may be theirs, misplaced. Move it." for path in strays), "")

    return {mark.student: why for mark in marks if mark.status == "missing" and (why := reason(mark))}


def _notebooks_by_name(top: Path) -> dict[str, list[Path]]:
    """Under each of the first two names in their path, in any letter case: either may be a student's id."""
    found = defaultdict(list)
    for path in sorted(top.rglob("*.ipynb")):
        if ".ipynb_checkpoints" not in path.parts:
            for part in path.relative_to(top).parts[:2]:
                found[folded(part.removesuffix(".ipynb"))].append(path)
    return found
