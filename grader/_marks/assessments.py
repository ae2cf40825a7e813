"""Every assignment and online exam of a course, with its marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.marks import Mark

Zeros = Literal["none", "missing", "all"]


@dataclass(frozen=True)
class Assessment:
    name: str
    title: str | None
    marks: Mapping[str, Mark]  # by student
    zeros: Zeros
    spared: Mapping[str, str]  # why a student's missing work is no zero

    def points(self, mark: Mark) -> float | None:
        if mark.status == "graded":
            return mark.points
        return 0.0 if self.zeros == "all" or (self.zeros == mark.status and mark.student not in self.spared) else None


def assessments(course: Course, only: Sequence[str], zeros: Zeros) -> list[Assessment]:
    """Released assignments, then the exams that are taken online."""
    from grader._homework.overview import assignment_marks, assignment_names
    from grader._marks.zeros import spared_a_zero

    assignments = assignment_names(course)
    exams = {name: quiz for name, quiz in course.settings.quizzes.items() if quiz.online}
    names = [*assignments, *exams]
    if both := exams.keys() & assignments:
        raise InputError(f"{min(both)} names both an assignment and a quiz. Rename the quiz in course.toml.")
    if unknown := [name for name in only if name not in names]:
        raise InputError(f"{unknown[0]} has no marks. This course has: {', '.join(names) or 'nothing released'}.")
    if not names:
        raise InputError("There are no marks to export. Run `gabarito release ASSIGNMENT` first.")
    found = []
    for name in dict.fromkeys(only or names):
        if name in exams:
            from grader._quizzes.exam_marks import exam_marks

            title, marks, spared = exams[name].title, exam_marks(course, name), {}
        else:
            title, marks = course.settings.assignment(name).title, assignment_marks(course, name)
            spared = spared_a_zero(course, name, marks, datetime.now(UTC)) if zeros == "missing" else {}
        found.append(Assessment(name, title, {mark.student: mark for mark in marks}, zeros, spared))
    return found
