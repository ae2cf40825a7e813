"""Writing marks into the instructor's own download: an LMS's gradebook, or a Moodle worksheet."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.roster import Directory, Student
from grader._lms.columns import titled_columns, worksheet_column
from grader._lms.participants import Participants, assignment_of
from grader._lms.people import ClassList, owner_of_row, read_people
from grader._lms.sheets import Csv, number_text, with_numbers
from grader._lms.text import letters_and_digits, name_words, read_number
from grader._marks.exported import ExportedMarks

_EXCUSED = {"ex", "na", "exempt", "exempted"}  # Canvas's "EX" and "N/A", and Blackboard's


@dataclass(frozen=True)
class Column:
    assessment: str
    heading: str
    written: int
    zeros: int  # how many of those stand for work that has no mark
    out_of: float | None  # the maximum to which marks were scaled; None leaves them in points
    replaced: tuple[str, ...]  # marks that the sheet already had, and that differ
    left: tuple[str, ...]  # students whose cell was left alone, and why
    over: tuple[str, ...]  # students above the maximum, whom Moodle would skip without a word


@dataclass(frozen=True)
class Filled:
    columns: tuple[Column, ...]
    no_column: tuple[str, ...]
    unknown_rows: tuple[str, ...]
    not_in_sheet: tuple[str, ...]
    other_names: tuple[str, ...]  # rows that have a student's id, and no word of their name
    advice: tuple[str, ...]  # how to upload it


def fill(
    course: Course,
    students: Mapping[str, Student],
    found: Sequence[ExportedMarks],
    path: Path,
    chosen: Mapping[str, str],
    out_of: float | None = None,
) -> tuple[bytes, Filled]:
    """The filled file and a report. `chosen` names headings; `out_of` is for columns with no maximum."""
    class_list = read_people(path, course.settings.language)
    sheet, lms = class_list.sheet, class_list.lms
    if class_list.is_worksheet:
        assessment = _worksheet_assessment(course, class_list, found)
        found, columns = [assessment], {assessment.name: worksheet_column(class_list, chosen.get(assessment.name))}
        known = Participants.load(course, assessment.name)
        participants = known.inferred | known.students
    else:
        columns, participants = titled_columns(class_list, found, chosen), {}
    for column in columns.values():
        if problem := lms.problem_with_column(sheet.headings[column]):
            raise sheet.error(sheet.header, problem)
    all_rows = _rows(class_list, {**course.everyone, **students}, participants)
    rows = {id_: row for id_, row in all_rows.items() if id_ in students}
    numbers: dict[tuple[int, int], float] = {}
    reports = [
        _fill_column(class_list, rows, assessment, columns[assessment.name], out_of, numbers)
        for assessment in found
        if assessment.name in columns
    ]
    student_in_row = {row: students[id_] for id_, row in rows.items()}
    known_rows = set(all_rows.values())
    filled = Filled(
        columns=tuple(reports),
        no_column=tuple(assessment.name for assessment in found if assessment.name not in columns),
        unknown_rows=tuple(person.label for person in class_list.people if person.row not in known_rows),
        not_in_sheet=tuple(id_ for id_ in students if id_ not in rows),
        other_names=tuple(
            f"{person.label} is {student.name} on the roster"
            for person in class_list.people
            if (student := student_in_row.get(person.row))
            and student.name != student.id
            and _share_no_word(person.name, student.name)
        ),
        advice=lms.upload_advice,
    )
    # Those of withdrawn students, or of another section, whose marks in the LMS this upload must not touch.
    other_rows = known_rows - student_in_row.keys() if lms.name else set()
    decimal = _decimal_mark(class_list, list(columns.values()))
    return with_numbers(sheet, numbers, decimal, other_rows, _columns_to_drop(class_list, columns.values())), filled


def _columns_to_drop(class_list: ClassList, filled: Iterable[int]) -> set[int]:
    """Uploaded, other assignments' cells would undo every mark given there since the sheet was downloaded."""
    lms, kept = class_list.lms, {*class_list.columns.values(), *filled}
    if not lms.uploads_every_cell:
        return set()
    headings = enumerate(class_list.sheet.headings)
    return {column for column, heading in headings if column not in kept and not lms.is_needed_in_upload(heading)}


def _share_no_word(first: str, second: str) -> bool:
    if not first or not second or name_words(first) == name_words(second):
        return False
    first_words, second_words = ({letters_and_digits(word) for word in name.split()} for name in (first, second))
    return first_words.isdisjoint(second_words)


def _worksheet_assessment(course: Course, class_list: ClassList, found: Sequence[ExportedMarks]) -> ExportedMarks:
    name = assignment_of(course, class_list)
    fitting = [assessment for assessment in found if name in (None, assessment.name)]
    if not fitting:
        raise InputError(
            f"{class_list.sheet.path} is the worksheet of {name}. Use --only {name}, or another worksheet."
        )
    if len(fitting) > 1:
        names = ", ".join(assessment.name for assessment in fitting)
        raise InputError(f"A Moodle worksheet holds one assignment. Say which with --only NAME: {names}.")
    return fitting[0]


def _rows(class_list: ClassList, students: Mapping[str, Student], participants: Mapping[str, str]) -> dict[str, int]:
    directory = Directory(students.values())
    owners = [owner_of_row(directory, class_list.sheet, person) for person in class_list.people]
    if not any(owners):  # a plain roster may have been made of Canvas's own ids
        owners = [directory.find("id", person.canvas) for person in class_list.people]
    rows: dict[str, int] = {}
    for person, owner in zip(class_list.people, owners, strict=True):
        student = owner or participants.get(person.participant, "")
        if student in students and rows.setdefault(student, person.row) != person.row:
            raise class_list.sheet.error(
                person.row, f"{student} is also in row {rows[student] + 1}. Remove one of them."
            )
    if not rows:
        raise InputError(
            f"No row of {class_list.sheet.path} has the id, login or email of a student of this course, and names are "
            "never matched. Import a list that has both with `gabarito roster import`."
        )
    return rows


def _fill_column(
    class_list: ClassList,
    rows: Mapping[str, int],
    assessment: ExportedMarks,
    column: int,
    out_of: float | None,
    numbers: dict[tuple[int, int], float],
) -> Column:
    sheet, maximum = class_list.sheet, _maximum(class_list, column) or out_of
    written, zeros, replaced, left, over = 0, 0, [], [], []
    for student, row in rows.items():
        mark, old = assessment.marks.get(student), sheet.cell(row, column)
        points = assessment.points(mark) if mark else None
        blank = old in ("", "-")
        if blank and student in assessment.no_zero:
            continue  # listed apart, with the reason
        if letters_and_digits(old) in _EXCUSED:
            left.append(f"{student}: the sheet says {old}")
        elif mark is None or points is None or (mark.status != "graded" and not blank):
            status = assessment.status(mark) if mark else "missing"
            left.append(f"{student}: {status}" if blank else f"{student}: {status}; keeps {old}")
        else:
            scaled = points * maximum / mark.max_points if maximum and mark.max_points else points
            numbers[row, column] = new = round(scaled, 2)
            written += 1
            if mark.status != "graded":
                zeros += 1
            if not blank and old not in class_list.lms.no_mark and read_number(old) != new:
                replaced.append(f"{student}: {old} -> {number_text(new)}")
            if maximum and new > maximum:
                over.append(f"{student}: {number_text(new)}")
    heading = sheet.headings[column]
    return Column(assessment.name, heading, written, zeros, maximum, tuple(replaced), tuple(left), tuple(over))


def _maximum(class_list: ClassList, column: int) -> float | None:
    sheet = class_list.sheet
    stated = class_list.lms.maximum(sheet, column)
    if stated is None:
        return None
    row, text = stated
    if read_number(text) is None:
        raise sheet.error(
            row,
            f"the maximum of {sheet.headings[column]!r} is {text[:40]!r}, not a number. "
            "Choose a column that takes points; in Moodle, set the grade type to Point.",
        )
    return read_number(text) or None


def _decimal_mark(class_list: ClassList, columns: Sequence[int]) -> str:
    """The one that the sheet's own numbers use, since its LMS will read the marks in the same language."""
    sheet, lms = class_list.sheet, class_list.lms
    cells = [stated[1] for column in columns if (stated := lms.maximum(sheet, column))]
    cells += [sheet.cell(row, column) for row in sheet.body() for column in columns]
    if lms.uploads_every_cell:  # its other columns hold marks too
        others = sorted(_columns_to_drop(class_list, columns))
        cells += [sheet.cell(row, column) for row in sheet.body() for column in others]
    for cell in cells:
        if found := re.fullmatch(r"\d+([.,])\d+", cell):
            return found[1]
    has_semicolons = isinstance(sheet.origin, Csv) and sheet.origin.delimiter == ";"
    return "," if has_semicolons and not lms.reads_a_decimal_point else "."
