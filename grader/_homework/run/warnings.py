"""Signs, seen while grading a class, that the course is not set up as its instructor meant."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from grader._homework.assignment import Assignment
from grader._nbgrader.gradebook import AssignmentRows, CellKey

SUSPICIOUS = 5  # a test that this many students fail, and nobody passes, may be broken


@dataclass
class FailedTests:
    zeros: Counter[CellKey] = field(default_factory=Counter)
    passed: set[CellKey] = field(default_factory=set)

    def count(self, scores: Mapping[CellKey, float | None]) -> None:
        self.zeros.update(cell for cell, points in scores.items() if points == 0)
        self.passed.update(cell for cell, points in scores.items() if points)

    def warnings(self, listing: AssignmentRows) -> list[str]:
        tests = {cell for cell, worth in listing.max_points.items() if worth and cell not in listing.commented}
        return [
            f"Nobody earned a point in {cell[1]} ({cell[0]}.ipynb). Check that it can be passed here."
            for cell, count in self.zeros.items()
            if count >= SUSPICIOUS and cell in tests and cell not in self.passed
        ]


def stray_settings(assignment: Assignment) -> list[str]:
    """Settings that do nothing, and so are probably misspelt."""
    name, settings = assignment.name, assignment.course.settings
    found = assignment.course.unused_dates(name, assignment.students)
    if settings.assignment(name).extensions and not assignment.deadlines.due:
        found.append(f"course.toml has extensions for {name}, but no `due` date.")
    twins = [other for other in settings.assignments if other != name and other.lower() == name.lower()]
    return found + [f"[assignments.{other}] does not apply to {name}." for other in twins]
