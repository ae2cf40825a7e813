"""An assessment's marks as they are exported, with zeros where the instructor asked for them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from grader._course.marks import Mark
from grader._marks.assessment import Assessment
from grader._marks.excuses import excused

Zeros = Literal["none", "missing", "all"]


@dataclass(frozen=True)
class ExportedMarks:
    name: str
    title: str
    marks: Mapping[str, Mark]  # by student
    zeros: Zeros
    no_zero: Mapping[str, str]  # by student: why their missing work stays blank
    excused: frozenset[str] = frozenset()  # students who get no zero, whatever `zeros` says

    @classmethod
    def of(cls, assessment: Assessment, zeros: Zeros) -> "ExportedMarks":
        no_zero = assessment.reasons_against_zero() if zeros == "missing" else {}
        left_out = frozenset(excused(assessment.course, assessment.name))
        return cls(assessment.name, assessment.title, assessment.marks, zeros, no_zero, left_out)

    def points(self, mark: Mark) -> float | None:
        if mark.status == "graded":
            return mark.points
        if mark.student in self.excused:
            return None
        missed = self.zeros == "missing" and mark.status == "missing" and mark.student not in self.no_zero
        return 0.0 if missed or self.zeros == "all" else None

    def status(self, mark: Mark) -> str:
        return "excused" if mark.student in self.excused else mark.status
