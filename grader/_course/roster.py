"""Who is enrolled, kept in `roster.json`."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from grader._course.files import read_record, write_whole


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    email: str = ""
    lms_ids: dict[str, str] = field(default_factory=dict)


def read_roster(root: Path) -> dict[str, Student]:
    path = root / "roster.json"
    if not path.exists():
        return {}
    return {row["id"]: Student(**row) for row in read_record(path)["students"]}


def write_roster(root: Path, students: Iterable[Student]) -> None:
    record = {"format": 1, "students": [asdict(student) for student in students]}
    write_whole(root / "roster.json", json.dumps(record, ensure_ascii=False, indent=1) + "\n")
