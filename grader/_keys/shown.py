"""When a student was first given keys, which nothing can take back: `keys-shown/<folder>/<student>.json`.

The folder is an assignment's name, or one that `exam_folder` or `homework_folder` gives.
"""

from datetime import datetime
from pathlib import Path

from grader._course.files import is_there, read_record, write_record

FOLDER = "keys-shown"


def exam_folder(name: str) -> str:
    return f"exams/{name}"


def homework_folder(name: str, exercise: str) -> str:
    return f"homework/{name}/{exercise}"


def record_path(root: Path, folder: str, student: str) -> Path:
    return root / FOLDER / folder / f"{student}.json"


def was_shown(root: Path, folder: str, student: str) -> bool:
    return is_there(record_path(root, folder, student))


def note_shown(root: Path, folder: str, student: str, now: datetime, handin: str | None = None) -> None:
    """Call before the keys leave. `handin` is the digest of what the student had handed in by then."""
    path = record_path(root, folder, student)
    if not is_there(path):
        write_record(path, {"at": now.isoformat(), "handin": handin}, durable=True)


def shown_before(root: Path, folder: str, student: str, handin: str, when: datetime | None) -> datetime | None:
    """When the keys were given, if the hand-in with this digest may be from after that. `when` is its time."""
    path = record_path(root, folder, student)
    if not is_there(path):
        return None
    record = read_record(path)
    given, earlier = datetime.fromisoformat(record["at"]), record.get("handin")
    later = when > given if when else earlier is not None
    return given if later and handin != earlier else None


def shown_to(root: Path, folder: str) -> list[str]:
    return sorted(path.stem for path in (root / FOLDER / folder).glob("*.json"))
