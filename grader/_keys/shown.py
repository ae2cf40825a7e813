"""`keys-shown/<assignment>/<student>.json`: when a student was first given the keys. Nothing can take them back.

An exam's records are under `keys-shown/exams/<exam>/`.
"""

from datetime import datetime
from pathlib import Path

from grader._course.files import is_there, read_record, write_record

FOLDER = "keys-shown"


def record_path(root: Path, assignment: str, student: str) -> Path:
    return root / FOLDER / assignment / f"{student}.json"


def note_shown(root: Path, assignment: str, student: str, now: datetime, handin: str | None = None) -> None:
    """Call before the keys leave. `handin` is the digest of what the student had handed in by then."""
    path = record_path(root, assignment, student)
    if not is_there(path):
        write_record(path, {"at": now.isoformat(), "handin": handin}, durable=True)


def shown_before(root: Path, assignment: str, student: str, handin: str, when: datetime | None) -> datetime | None:
    """When the keys were given, if the hand-in with this digest may be from after that. `when` is its time."""
    path = record_path(root, assignment, student)
    if not is_there(path):
        return None
    record = read_record(path)
    given, earlier = datetime.fromisoformat(record["at"]), record.get("handin")
    later = when > given if when else earlier is not None
    return given if later and handin != earlier else None


def shown_to(root: Path, assignment: str) -> list[str]:
    return sorted(path.stem for path in (root / FOLDER / assignment).glob("*.json"))
