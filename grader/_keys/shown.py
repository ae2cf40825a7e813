"""`keys-shown/<assignment>/<student>.json`: when a student was first given the keys. Nothing can take them back.

An exam's records are under `keys-shown/exams/<exam>/`.
"""

from datetime import datetime
from pathlib import Path

from grader._course.files import read_record, write_record

FOLDER = "keys-shown"


def record_path(root: Path, assignment: str, student: str) -> Path:
    return root / FOLDER / assignment / f"{student}.json"


def note_shown(root: Path, assignment: str, student: str, now: datetime) -> None:
    """Call before the keys leave."""
    path = record_path(root, assignment, student)
    if not path.exists():
        write_record(path, {"at": now.isoformat()}, durable=True)


def shown_to(root: Path, assignment: str) -> dict[str, datetime]:
    paths = sorted((root / FOLDER / assignment).glob("*.json"))
    return {path.stem: datetime.fromisoformat(read_record(path)["at"]) for path in paths}
