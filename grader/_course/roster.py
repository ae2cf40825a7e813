"""Who is enrolled, kept in `roster.json`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from assignments.internal import InputError
from grader._course.files import is_there, read_record, write_whole
from grader._course.locks import locked

FORMAT = 2  # format 1 had no sections and no withdrawals
MAX_ID_BYTES = 128
MAX_REASON = 10_000


@dataclass(frozen=True)
class Withdrawal:
    """A record that staff withdrew a student, or undid that."""

    undone: bool
    who: str
    when: str  # an ISO time
    why: str = ""


@dataclass(frozen=True)
class Student:
    """`id` names their folders. `lms_ids` may hold a `number`, a `login`, and a `canvas`, `moodle` or `lti` id."""

    id: str
    name: str
    email: str = ""
    lms_ids: dict[str, str] = field(default_factory=dict)
    section: str = ""
    withdrawals: tuple[Withdrawal, ...] = ()  # oldest first

    @property
    def is_withdrawn(self) -> bool:
        return bool(self.withdrawals) and not self.withdrawals[-1].undone


class Directory:
    """The one way to recognise a student: by an identifier, never by name. One that two students share finds neither.

    The kinds of identifier are `id`, `email` and the keys of `Student.lms_ids`.
    """

    def __init__(self, students: Iterable[Student]) -> None:
        self._owners: dict[tuple[str, str], set[str]] = defaultdict(set)
        for student in students:
            for kind, value in (("id", student.id), ("email", student.email), *student.lms_ids.items()):
                if value:
                    self._owners[kind, folded(value)].add(student.id)

    def find(self, kind: str, value: str) -> str | None:
        owners = self._owners.get((kind, folded(value)), ())
        return next(iter(owners)) if len(owners) == 1 else None

    def first(self, *identifiers: tuple[str, str]) -> str | None:
        """The student of the first (kind, value) that finds one."""
        return next(filter(None, (self.find(kind, value) for kind, value in identifiers)), None)


def folded(identifier: str) -> str:
    """Without letter case. Look-alikes stay apart: plain `lower()` would turn the Kelvin sign into someone's "k"."""
    letters = (letter.lower() if letter.lower().upper() == letter else letter for letter in identifier.strip())
    return "".join(letters)


def id_problem(student_id: str) -> str | None:
    """Why the id cannot name a folder on Linux, macOS and Windows alike, if it cannot."""
    if not student_id:
        return "the id is empty. Give the student one, or remove the row."
    if (
        not re.fullmatch(r"\w[\w.@+' -]*(?<![. ])", student_id)
        or re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", student_id, re.IGNORECASE)
        or len(student_id.encode()) > MAX_ID_BYTES
    ):
        return (
            f"the id {student_id!r} cannot be a folder name. Use up to {MAX_ID_BYTES} letters and digits, "
            "with . @ + - or _ between them."
        )
    return None


def no_such_student(typed_id: str) -> InputError:
    return InputError(f"No student has the id {typed_id!r}. `gabarito roster list` shows the ids.")


def check_reason(why: str) -> None:
    """For the reason that staff give for a change."""
    if len(why) > MAX_REASON:
        raise InputError(f"The reason is over {MAX_REASON:,} characters. Shorten it.")


def read_roster(root: Path) -> dict[str, Student]:
    """Everyone, withdrawn students included."""
    path = root / "roster.json"
    if not is_there(path):
        return {}
    students = {}
    for row in read_record(path, FORMAT, oldest=1)["students"]:
        withdrawals = tuple(Withdrawal(**each) for each in row.pop("withdrawals", ()))
        students[row["id"]] = Student(**row, withdrawals=withdrawals)
    return students


def write_roster(root: Path, students: Iterable[Student]) -> None:
    record = {"format": FORMAT, "students": [asdict(student) for student in students]}
    write_whole(root / "roster.json", json.dumps(record, ensure_ascii=False, indent=1) + "\n")


@contextmanager
def editing_roster(root: Path) -> Iterator[dict[str, Student]]:
    """Everyone, by id, to be changed in place. It is saved if it changed, and other editors wait meanwhile."""
    with locked(root / "results", "roster.json"):
        before = read_roster(root)
        students = dict(before)
        yield students
        if students != before:
            write_roster(root, students.values())


def withdraw(root: Path, ids: Iterable[str], *, undo: bool, who: str, why: str) -> list[Student]:
    """Withdraws all of these students, or with `undo` takes them back. If one is refused, nothing changes."""
    check_reason(why)
    record = Withdrawal(undo, who, datetime.now(UTC).isoformat(timespec="seconds"), why)
    with editing_roster(root) as students:
        directory, changed = Directory(students.values()), {}
        for typed in ids:
            student = students.get(directory.find("id", typed) or typed)
            if student is None:
                raise no_such_student(typed)
            if undo and not student.is_withdrawn:
                raise InputError(f"{student.id} is not withdrawn. Nothing was changed.")
            if student.is_withdrawn and not undo:
                raise InputError(f"{student.id} is already withdrawn; --undo takes them back. Nothing was changed.")
            changed[student.id] = replace(student, withdrawals=(*student.withdrawals, record))
        students.update(changed)
    return list(changed.values())
