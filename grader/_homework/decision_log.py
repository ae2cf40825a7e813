"""`decisions/<assignment>/<student>.json`: what staff decided about a student, with who, when and why."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from assignments.internal import invalid
from grader._course.files import is_there, read_record
from grader._course.stored_list import StoredList

OLD_FILE = "settled.json"  # where version 0.1 kept the whole course's settlements. It is read, and never written.

# Why an answer got its points: a person marked it or an identical one, a rubric changed, or its student asked.
Cause = Literal["marked", "identical", "rubric", "request"]


@dataclass(frozen=True)
class Settle:
    """The final mark, with no late penalty; or `accept` a classmate's notebook. With neither, it undoes both."""

    points: Annotated[float | None, Field(ge=0, allow_inf_nan=False)] = None
    accept: bool = False
    action: Literal["settle"] = "settle"


@dataclass(frozen=True)
class Extend:
    until: datetime  # as typed: without a zone, it is in the course's
    action: Literal["extend"] = "extend"


@dataclass(frozen=True)
class MarkByHand:
    """One cell's points. None gives the cell back to its automatic score, and a `comment` of None keeps the old one."""

    cell: tuple[str, str]
    points: float | None
    comment: str | None = None
    ticks: tuple[str, ...] = ()  # the rubric items that the points come from
    extra: float = 0.0  # typed points that were added to those items'
    cause: Cause = "marked"
    action: Literal["mark"] = "mark"


Change = Settle | Extend | MarkByHand


@dataclass(frozen=True)
class Decision:
    change: Annotated[Change, Field(discriminator="action")]
    handin: str  # the digest of the hand-in at the time
    who: str = ""
    when: datetime | None = None
    why: str = ""


@dataclass(frozen=True)
class _OldSettlement:
    submission: str
    points: Annotated[float | None, Field(ge=0, allow_inf_nan=False)] = None
    accept: bool = False
    note: str = ""


_DECISIONS = StoredList("decisions", TypeAdapter(tuple[Decision, ...]))
_OLD_SETTLEMENTS = TypeAdapter(dict[str, dict[str, _OldSettlement]])


class DecisionLog:
    def __init__(self, root: Path, assignment: str) -> None:
        self._folder = root / "decisions" / assignment
        self._old = _read_old_file(root / OLD_FILE).get(assignment, {})

    def of(self, student: str) -> tuple[Decision, ...]:
        """Oldest first."""
        path = self._folder / f"{student}.json"
        if is_there(path):
            return _DECISIONS.read(path)
        if old := self._old.get(student):
            return (Decision(Settle(old.points, old.accept), old.submission, why=old.note),)
        return ()

    def add(self, student: str, decision: Decision) -> None:
        _DECISIONS.write(self._folder / f"{student}.json", [*self.of(student), decision])


def _read_old_file(path: Path) -> dict[str, dict[str, _OldSettlement]]:
    try:
        return _OLD_SETTLEMENTS.validate_python(read_record(path).get("assignments")) if is_there(path) else {}
    except ValidationError as error:
        raise invalid(path, error) from error
