"""A released assignment as an assessment."""

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property

from grader._course.issued import issued_to
from grader._course.marks import Mark
from grader._homework import solutions, version_marks, zeros
from grader._homework.assignment import Assignment
from grader._homework.staleness import stale
from grader._keys import Keys
from grader._marks.assessment import EXPORT, Assessment
from grader._marks.papers import Paper, notebook_papers
from grader._nbgrader.deadlines import Deadlines, opens_later

CHANGED = "before an exercise, a test, a limit or Gabarito itself changed"


class NotebookAssessment(Assessment):
    kind = "assignment"

    @cached_property
    def _assignment(self) -> Assignment:
        return Assignment.open(self.course, self.name, now=self.now)

    @property
    def title(self) -> str:
        return self._assignment.title

    @cached_property
    def marks(self) -> Mapping[str, Mark]:
        return {mark.student: mark for mark in self._assignment.marks()}

    def mark_of(self, student: str) -> Mark:
        assignment = Assignment.open(self.course, self.name, only=student)
        return assignment.mark(assignment.record(student)).mark

    def deadline(self, student: str) -> datetime | None:
        return Deadlines.read(self.course, self.name, only=student).of(student)

    def deadlines(self) -> Mapping[str, datetime | None]:
        return {student: self._assignment.deadlines.of(student) for student in self.marks}

    def is_published(self, student: str) -> bool:
        return version_marks.is_published(Keys(self.course, self.now, student), self.name, student)

    def reasons_against_zero(self) -> Mapping[str, str]:
        return zeros.reasons_against_zero(self._assignment, self.marks.values(), self.now)

    def reason_against_zero(self, mark: Mark) -> str:
        assignment = Assignment.open(self.course, self.name, only=mark.student)
        return zeros.reasons_against_zero(assignment, [mark], self.now).get(mark.student, "")

    def papers(self) -> list[Paper]:
        return list(notebook_papers(self._assignment))

    def warnings(self) -> list[str]:
        if old := stale(self._assignment).marks:
            cause = f"{len(old)} mark(s) of {self.name} were given {CHANGED}"
            return [f"{cause}. Run `gabarito grade {self.name}`, and export again."]
        return []

    def handed_in(self, student: str) -> datetime | None:
        assignment = Assignment.open(self.course, self.name, only=student)
        return assignment.timing(assignment.record(student)).handed_in

    def key_warnings(self) -> list[str]:
        return solutions.warnings(self._assignment.keys, self.name, self._assignment.students)

    def progress(self) -> tuple[str, str]:
        due = self._assignment.deadlines.due
        state = f"{'due' if self.now <= due else 'was due'} {self.course.local_time(due)}" if due else "released"
        if opens := opens_later(self.course, self.name, "", self.now):
            state = f"opens {self.course.local_time(opens)}"
        return state, self._next_step()

    @property
    def counts(self) -> dict[str, int]:
        """Before it opens, "missing" would only mislead."""
        counts = super().counts
        if opens_later(self.course, self.name, "", self.now):
            counts.pop("missing", None)
        return counts

    def _next_step(self) -> str:
        name, assignment, counts = self.name, self._assignment, self.counts
        if assignment.plan and (late_comers := set(self.course.roster) - set(issued_to(self.course.root, name))):
            return f"gabarito release {name} ({len(late_comers)} without a handout)"
        behind = stale(assignment)
        if behind.marks:
            return f"gabarito grade {name} ({len(behind.marks)} marked {CHANGED})"
        if behind.ungraded:
            return f"gabarito grade {name}"
        if "unmarked" in counts:
            return f"Mark on the site or in the formgrader; `gabarito grade {name}` lists what is left"
        if "needs-review" in counts:
            return f"Read the reasons that `gabarito grade {name}` lists, then `gabarito settle {name} STUDENT`"
        if behind.pages:
            return f"gabarito grade {name} ({len(behind.pages)} with feedback out of date)"
        if opens_later(self.course, name, "", self.now):
            return "Wait until it opens. Students then download it from the site (`gabarito quiz`)"
        deadlines = [assignment.deadlines.of(id) for id, mark in self.marks.items() if mark.status == "missing"]
        if "graded" not in counts or any(deadline and self.now <= deadline for deadline in deadlines):
            return f"gabarito collect {name} PATH, or take uploads with `gabarito quiz`"
        return EXPORT
