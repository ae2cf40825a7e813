"""Why marking on upload has stopped. The worker writes it down, and the site, which is another process, shows it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from grader._course.files import read_record, write_record
from grader._course.folder import Course


@dataclass(frozen=True)
class Stoppage:
    assignment: str
    why: str
    student: str = ""  # empty if nobody's hand-in is being marked


def read_stoppages(course: Course) -> list[Stoppage]:
    try:
        found = [Stoppage(**row) for row in read_record(_path(course))["stoppages"]]
    except FileNotFoundError:
        return []
    return [each for each in found if course.settings.assignment(each.assignment).instant_feedback]


def is_stopped(course: Course, name: str, student: str) -> bool:
    return any(each.assignment == name and each.student in ("", student) for each in read_stoppages(course))


def write_stoppages(course: Course, stoppages: Sequence[Stoppage]) -> None:
    if stoppages:
        write_record(_path(course), {"stoppages": [asdict(each) for each in stoppages]})
    else:
        _path(course).unlink(missing_ok=True)


def _path(course: Course) -> Path:
    return course.root / "results" / ".stoppages.json"
