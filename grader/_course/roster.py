"""Who is enrolled, kept in `roster.json`."""

import json
import re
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
