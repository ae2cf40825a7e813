"""Marks from outside, such as a paper exam's, as an assessment. `outside/<name>.json` keeps every import."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter

from grader._course.folder import Course
from grader._course.grade_settings import Outside
from grader._course.marks import Mark
from grader._course.stored_list import StoredList
from grader._homework.assignment import enrolled
from grader._marks.assessment import EXPORT, Assessment

_Points = Annotated[float, Field(ge=0, allow_inf_nan=False)]


@dataclass(frozen=True)
class Import:
    who: str
    when: datetime
    file: str
    out_of: Annotated[_Points, Field(gt=0)]
    replaces: bool  # whether the earlier imports stop counting
    points: dict[str, _Points | None]  # by student; None for one who was absent


_IMPORTS = StoredList("imports", TypeAdapter(tuple[Import, ...]))


def imported_names(course: Course) -> list[str]:
    return sorted(path.stem for path in (course.root / "outside").glob("[!.]*.json"))


class OutsideAssessment(Assessment):
    kind = "outside marks"
    has_deadlines = False

    @property
    def path(self) -> Path:
        return self.course.root / "outside" / f"{self.name}.json"

    @cached_property
    def imports(self) -> tuple[Import, ...]:
        """Oldest first."""
        return _IMPORTS.read(self.path)

    def add(self, new: Import) -> None:
        _IMPORTS.write(self.path, [*self.imports, new])

    @cached_property
    def points(self) -> dict[str, float | None]:
        points: dict[str, float | None] = {}
        for each in self.imports:
            if each.replaces:
                points.clear()
            points.update(each.points)
        return points

    @property
    def out_of(self) -> float | None:
        quiz = self.course.settings.quizzes.get(self.name)
        if self.imports:
            return self.imports[-1].out_of
        return quiz.max_points if quiz else None

    @property
    def _settings(self) -> Outside:
        return self.course.settings.outside.get(self.name, Outside())

    @property
    def title(self) -> str:
        quiz = self.course.settings.quizzes.get(self.name)
        return self._settings.title or (quiz.title if quiz else None) or self.name

    @cached_property
    def marks(self) -> Mapping[str, Mark]:
        return {student: self.mark_of(student) for student in sorted(enrolled(self.course))}

    def mark_of(self, student: str) -> Mark:
        out_of = self.out_of or 0.0
        if student not in self.points:
            return Mark(student, "unmarked", out_of, reason="No mark has been imported.")
        if (points := self.points[student]) is None:
            return Mark(student, "missing", out_of, reason="Absent.")
        return Mark(student, "graded", out_of, points, points)

    def deadline(self, student: str) -> datetime | None:
        return None

    def is_published(self, student: str) -> bool:
        return self._settings.publish

    def key_warnings(self) -> list[str]:
        return []

    def progress(self) -> tuple[str, str]:
        state = f"imported {self.course.local_time(self.imports[-1].when)}" if self.imports else "not imported"
        return state, f"gabarito marks import {self.name} FILE" if "unmarked" in self.counts else EXPORT
