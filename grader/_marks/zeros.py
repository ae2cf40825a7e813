"""An assessment's marks as they are exported, with zeros where the instructor asked for them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from grader._course.marks import Mark
from grader._marks.assessment import Assessment

Zeros = Literal["none", "missing", "all"]


@dataclass(frozen=True)
class ExportedMarks:
    name: str
    title: str
    marks: Mapping[str, Mark]  # by student
    zeros: Zeros
    no_zero: Mapping[str, str]  # by student: why their missing work stays blank

    @classmethod
    def of(cls, assessment: Assessment, zeros: Zeros) -> "ExportedMarks":
        no_zero = assessment.reasons_against_zero() if zeros == "missing" else {}
        return cls(assessment.name, assessment.title, assessment.marks, zeros, no_zero)

    def points(self, mark: Mark) -> float | None:
        if mark.status == "graded":
            return mark.points
        missed = self.zeros == "missing" and mark.status == "missing" and mark.student not in self.no_zero
        return 0.0 if missed or self.zeros == "all" else None
