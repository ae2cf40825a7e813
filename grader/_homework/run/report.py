"""What a run tells the instructor."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from grader._course.marks import Mark, Status


@dataclass(frozen=True)
class MarkChange:
    """The points are provisional where the status is not `graded`."""

    student: str
    before: float | None
    after: float | None
    difference: float | None
    status_before: Status
    status_after: Status

    @classmethod
    def between(cls, old: Mark, new: Mark) -> "MarkChange | None":
        before, after = old.so_far, new.so_far
        difference = None if before is None or after is None else round(after - before, 6)
        if old.status == new.status and (before == after or difference == 0):
            return None
        return cls(new.student, before, after, difference, old.status, new.status)


@dataclass(frozen=True)
class GradingReport:
    assignment: str
    marks: list[Mark]
    names: Mapping[str, str]
    graded: int  # submissions that were run
    skipped: int  # submissions that were unchanged
    changes: list[MarkChange]
    warnings: list[str]
    dry_run: bool
    sandboxed: bool

    def as_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("assignment", "dry_run", "sandboxed", "graded", "skipped")},
            "students": [{**asdict(mark), "name": self.names.get(mark.student, "")} for mark in self.marks],
            "changes": [asdict(change) for change in self.changes],
            "warnings": self.warnings,
        }
