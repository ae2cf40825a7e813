"""Why marking on upload has stopped. The worker writes it down, and the site, which is another process, shows it."""

from collections.abc import Mapping
from pathlib import Path

from grader._course.files import read_record, write_record
from grader._course.folder import Course


def read_stoppages(course: Course) -> dict[str, str]:
    """By assignment."""
    try:
        reasons: dict[str, str] = read_record(_path(course))["reasons"]
    except FileNotFoundError:
        return {}
    return {name: why for name, why in reasons.items() if course.settings.assignment(name).instant_feedback}


def write_stoppages(course: Course, reasons: Mapping[str, str]) -> None:
    if reasons:
        write_record(_path(course), {"reasons": dict(reasons)})
    else:
        _path(course).unlink(missing_ok=True)


def _path(course: Course) -> Path:
    return course.root / "results" / ".stoppages.json"
