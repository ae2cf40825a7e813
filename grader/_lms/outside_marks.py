"""Importing marks that were given elsewhere, from a sheet with a row for each student."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.grade_settings import TOTAL
from grader._course.locks import locked
from grader._course.roster import Directory
from grader._course.toml_tables import is_name
from grader._homework.assignment import assignment_names, enrolled
from grader._lms.columns import marks_column
from grader._lms.people import ClassList, ShortenedIds, owner_of_row, read_people
from grader._lms.sheets import Sheet
from grader._lms.text import letters_and_digits, read_number
from grader._marks.outside import Import, OutsideAssessment, imported_names

ABSENT = {"absent", "missing", "ausente", "faltou", "falta", "缺考", "缺席"}
EXCUSED = {"ex", "excused", "exempt"}
NO_MARK = {"", "-", "–", "—"}
MAX_POINTS = 1e6


@dataclass(frozen=True)
class Imported:
    name: str
    heading: str
    out_of: float
    points: dict[str, float | None]  # by student; None for one who was absent
    changed: list[str]
    unknown_rows: list[str]
    without_mark: list[str]  # enrolled students who still have none


def import_marks(
    course: Course, name: str, path: Path, *, heading: str | None, out_of: float | None, replace: bool, who: str
) -> Imported:
    """Adds to the earlier imports, or with `replace` takes their place. If one row is refused, nothing changes."""
    _check_name(course, name)
    class_list = read_people(path, course.settings.language)
    now = datetime.now(UTC).replace(microsecond=0)
    before = OutsideAssessment(course, name, now)
    column = marks_column(class_list, name, before.title, heading)
    with locked(before.path.parent, f"the marks of {name}"):
        out_of = _maximum(before, out_of, replace)
        points, unknown_rows = _read_rows(course, class_list, column, out_of)
        if not points:
            raise InputError(
                f"{path} has no mark under {class_list.sheet.headings[column]!r} for any student of the roster. "
                "Check its ids against `gabarito roster list`, and the column."
            )
        before.add(Import(who, now, path.name, out_of, replace, points))
    after = points if replace else before.points | points
    changed = [
        f"{student}: {_shown(old)} -> {_shown(after[student]) if student in after else 'no mark'}"
        for student, old in before.points.items()
        if student not in after or after[student] != old
    ]
    without_mark = sorted(enrolled(course).keys() - after.keys())
    return Imported(name, class_list.sheet.headings[column], out_of, points, changed, unknown_rows, without_mark)


def _check_name(course: Course, name: str) -> None:
    if not is_name(name):
        raise InputError(f"{name!r} cannot name an item. Use up to 64 letters, digits, - and _.")
    settings = course.settings
    online = [quiz for quiz in settings.quizzes if settings.quizzes[quiz].online]
    if name in (TOTAL, *online, *settings.assignments, *assignment_names(course)):
        raise InputError(
            f"Gabarito works out the marks of {name} itself. Choose another name, or for a quiz that was sat on paper "
            "set `online = false`."
        )
    for other in (*imported_names(course), *settings.quizzes, *settings.outside):
        if other != name and other.lower() == name.lower():  # one file, on Windows and macOS
            raise InputError(f"This course already has {other}. Write its name in the same letter case.")


def _maximum(before: OutsideAssessment, given: float | None, replace: bool) -> float:
    out_of = before.out_of if given is None else given
    if out_of is None or not 0 < out_of <= MAX_POINTS:
        raise InputError("Say what the marks are out of, with a positive number: --out-of 10, or --out-of 100.")
    if before.imports and out_of != before.out_of and not replace:
        raise InputError(
            f"The earlier marks of {before.name} are out of {before.out_of:g}. To discard them, add --replace."
        )
    return out_of


def _read_rows(
    course: Course, class_list: ClassList, column: int, out_of: float
) -> tuple[dict[str, float | None], list[str]]:
    sheet = class_list.sheet
    students = (course.everyone or enrolled(course)).values()
    directory, shortened = Directory(students), ShortenedIds(students)
    points: dict[str, float | None] = {}
    unknown_rows = []
    for person in class_list.people:
        if sheet.cell(person.row, column) in NO_MARK:
            continue
        student = owner_of_row(directory, sheet, person) or shortened.find(person)
        if student is None:
            unknown_rows.append(person.label)
            continue
        mark = _read_mark(sheet, person.row, column, out_of)
        if points.setdefault(student, mark) != mark:
            raise sheet.error(person.row, f"{student} has another mark in an earlier row. Keep one of the two.")
    return points, unknown_rows


def _read_mark(sheet: Sheet, row: int, column: int, out_of: float) -> float | None:
    text = unicodedata.normalize("NFKC", sheet.cell(row, column)).removeprefix("'")
    if letters_and_digits(text) in ABSENT:
        return None
    number = read_number(re.sub(r"^\+?(?=[.,]\d)", "0", text).removeprefix("+"))
    if letters_and_digits(text) in EXCUSED:
        raise sheet.error(row, f"{text!r} is not a mark. Empty the cell, and run `gabarito excuse` for that student.")
    if number is None:
        raise sheet.error(row, f"{text!r} is not a mark. Write a plain number or `absent`, or leave the cell empty.")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text) and 1000 * number <= out_of:
        raise sheet.error(row, f"{text!r} could be {number:g} or {1000 * number:g}. Write it without grouping.")
    if not 0 <= number <= out_of:
        raise sheet.error(
            row, f"{text} is not between 0 and {out_of:g}. Correct it, or give the maximum with --out-of."
        )
    return abs(number)  # "-0" is 0


def _shown(points: float | None) -> str:
    return "absent" if points is None else f"{points:g}"
