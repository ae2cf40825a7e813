"""A run as JUnit XML: one test for each student, so that a CI page lists who lost points and who needs review."""

from pathlib import Path
from typing import Literal

from grader._ci.junit import Case, junit_xml
from grader._course.files import write_whole
from grader._course.marks import Mark
from grader._homework.run.report import GradingReport
from grader.cli._class_table import in_a_line


def write_junit(path: Path, report: GradingReport) -> None:
    write_whole(path, junit_xml(report.assignment, [_case(mark) for mark in report.marks]))


def _case(mark: Mark) -> Case:
    figures = {name: getattr(mark, name) for name in ("status", "points", "max_points", "penalty")}
    return Case(
        name=mark.student,
        kind=_kind(mark),
        message=in_a_line(mark),
        details="\n".join(": ".join(pair) for pair in mark.mistakes),
        properties={name: str(value) for name, value in figures.items() if value is not None},
    )


def _kind(mark: Mark) -> Literal["failure", "error", "skipped"] | None:
    if mark.points is None:
        return "error" if mark.status == "needs-review" else "skipped"
    return "failure" if mark.points < mark.max_points else None
