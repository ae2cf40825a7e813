"""Who is enrolled, kept in `roster.json`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from grader._course.files import read_record, write_whole

MAX_ID_BYTES = 128


@dataclass(frozen=True)
class Student:
    """`id` names the student's folders. `lms_ids` may hold a `number`, a `login`, a `canvas` and a `moodle` id."""

    id: str
    name: str
    email: str = ""
    lms_ids: dict[str, str] = field(default_factory=dict)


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


def read_roster(root: Path) -> dict[str, Student]:
    path = root / "roster.json"
    if not path.exists():
        return {}
    return {row["id"]: Student(**row) for row in read_record(path)["students"]}


def write_roster(root: Path, students: Iterable[Student]) -> None:
    record = {"format": 1, "students": [asdict(student) for student in students]}
    write_whole(root / "roster.json", json.dumps(record, ensure_ascii=False, indent=1) + "\n")
