"""Writing marks into the instructor's own download: a Canvas or Moodle gradebook, or a Moodle worksheet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.roster import Directory, Student
from grader._lms.moodle import Participants, assignment_of
from grader._lms.people import Listing, owner_of_row, plain, read_people
from grader._lms.sheets import Csv, Sheet, number_text, with_numbers
from grader._marks.zeros import ExportedMarks

_GRADE = {"grade", "nota", "avaliacao", "成绩", "评分", "分数"}
_MAXIMUM = {"maximumgrade", "notamaxima", "avaliacaomaxima", "最高成绩", "最高分", "最高分数"}
_EXCUSED = {"ex", "na"}  # Canvas's "EX" and "N/A"
# What surrounds a name in a heading such as "Homework 2: RNN (4711)" or "Tarefa: rnn (Real)".
_PREFIX = re.compile(r"^(assignment|homework|hw|lab|tarefa|atividade|lista|trabalho|作业) ?\d* ?[:：–-]? ?", re.I)
_SUFFIX = re.compile(r" ?[(（](\d+|real|实数|分数)[)）]$", re.I)
_CANVAS_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")
_MOODLE_POINTS = re.compile(r"[(（](real|实数|分数)[)）]$", re.I)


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


def fill(
    course: Course,
    students: Mapping[str, Student],
    found: Sequence[ExportedMarks],
    path: Path,
    chosen: Mapping[str, str],
    out_of: float | None = None,
) -> tuple[bytes, Filled]:
    """The filled file and a report. `chosen` names headings; `out_of` is for columns with no maximum."""
    listing = read_people(path)
    sheet = listing.sheet
    if listing.is_worksheet:
        assessment = _worksheet_assessment(course, listing, found)
        found, columns = [assessment], {assessment.name: _grade_column(sheet, chosen.get(assessment.name))}
        known = Participants.load(course, assessment.name)
        participants = known.inferred | known.students
    else:
        columns, participants = _titled_columns(sheet, found, chosen), {}
    for heading in (sheet.headings[column] for column in columns.values()):
        if "canvas" in listing.columns and _CANVAS_TOTAL.search(heading):
            raise sheet.error(sheet.header, f"Canvas takes {heading!r} for a total, and skips it. Rename it there.")
    rows = _rows(listing, students, participants)
    numbers: dict[tuple[int, int], float] = {}
    reports = [
        _fill_column(listing, rows, assessment, columns[assessment.name], out_of, numbers)
        for assessment in found
        if assessment.name in columns
    ]
    placed = {row: students[id_] for id_, row in rows.items()}
    filled = Filled(
        columns=tuple(reports),
        no_column=tuple(assessment.name for assessment in found if assessment.name not in columns),
        unknown_rows=tuple(person.label for person in listing.people if person.row not in placed),
        not_in_sheet=tuple(id_ for id_ in students if id_ not in rows),
        other_names=tuple(
            f"{person.label} is {placed[person.row].name} on the roster"
            for person in listing.people
            if person.row in placed and _unlike(person.name, placed[person.row].name)
        ),
    )
    return with_numbers(sheet, numbers, _decimal_mark(listing, list(columns.values()))), filled


def _unlike(*names: str) -> bool:
    first, second = ({plain(word) for word in name.split()} | {plain(name)} for name in names)
    return all(names) and first.isdisjoint(second)


def _worksheet_assessment(course: Course, listing: Listing, found: Sequence[ExportedMarks]) -> ExportedMarks:
    name = assignment_of(course, listing)
    fitting = [assessment for assessment in found if name in (None, assessment.name)]
    if not fitting:
        raise InputError(f"{listing.sheet.path} is the worksheet of {name}. Use --only {name}, or another worksheet.")
    if len(fitting) > 1:
        names = ", ".join(assessment.name for assessment in fitting)
        raise InputError(f"A Moodle worksheet holds one assignment. Say which with --only NAME: {names}.")
    return fitting[0]


def _grade_column(sheet: Sheet, heading: str | None) -> int:
    if heading:
        return _named_column(sheet, heading)
    column = next((column for column, text in enumerate(sheet.headings) if plain(text) in _GRADE), None)
    if column is None:
        raise sheet.error(sheet.header, "no column is headed Grade. Name it with --column NAME=HEADING.")
    return column


def _named_column(sheet: Sheet, heading: str) -> int:
    for form in (str, lambda text: _SUFFIX.sub("", text)):
        fitting = [column for column, text in enumerate(sheet.headings) if plain(form(text)) == plain(heading)]
        if len(fitting) == 1:
            return fitting[0]
    raise sheet.error(sheet.header, f"not exactly one column is headed {heading!r}. It has: {_headings(sheet)}.")


def _titled_columns(sheet: Sheet, found: Sequence[ExportedMarks], chosen: Mapping[str, str]) -> dict[str, int]:
    """A heading must be the assessment's name or title: "RNN quiz" is not `rnn`."""
    titles = [_SUFFIX.sub("", heading) for heading in sheet.headings]
    spellings = [{plain(title), plain(_PREFIX.sub("", title))} - {""} for title in titles]
    columns: dict[str, int] = {}
    for assessment in found:
        names = {plain(assessment.name), plain(assessment.title)}
        fitting = [column for column, spelt in enumerate(spellings) if spelt & names]
        if assessment.name in chosen:
            fitting = [_named_column(sheet, chosen[assessment.name])]
        if len(fitting) > 1 or set(fitting) & set(columns.values()):
            headings = " and ".join(repr(sheet.headings[column]) for column in fitting)
            raise sheet.error(
                sheet.header, f"{headings} could take several marks. Choose with --column '{assessment.name}=HEADING'."
            )
        if fitting:
            columns[assessment.name] = fitting[0]
    if not columns:
        raise sheet.error(
            sheet.header,
            f"no column has the name or title of {', '.join(assessment.name for assessment in found)}. "
            f"Choose one with --column '{found[0].name}=HEADING'. It has: {_headings(sheet)}.",
        )
    return columns


def _headings(sheet: Sheet) -> str:
    return ", ".join(repr(heading) for heading in sheet.headings[:60] if heading)


def _rows(listing: Listing, students: Mapping[str, Student], participants: Mapping[str, str]) -> dict[str, int]:
    directory = Directory(students.values())
    owners = [owner_of_row(directory, listing.sheet, person) for person in listing.people]
    if not any(owners):  # a plain roster may have been made of Canvas's own ids
        owners = [directory.find("id", person.canvas) for person in listing.people]
    rows: dict[str, int] = {}
    for person, owner in zip(listing.people, owners, strict=True):
        student = owner or participants.get(person.participant, "")
        if student in students and rows.setdefault(student, person.row) != person.row:
            raise listing.sheet.error(person.row, f"{student} is also in row {rows[student] + 1}. Remove one of them.")
    if not rows:
        raise InputError(
            f"No row of {listing.sheet.path} has the id, login or email of a student of this course, and names are "
            "never matched. Import a list that has both with `gabarito roster import`."
        )
    return rows


def _fill_column(
    listing: Listing,
    rows: Mapping[str, int],
    assessment: ExportedMarks,
    column: int,
    out_of: float | None,
    numbers: dict[tuple[int, int], float],
) -> Column:
    sheet, maximum = listing.sheet, _maximum(listing, column) or out_of
    written, unearned, replaced, left, over = 0, 0, [], [], []
    for student, row in rows.items():
        mark, old = assessment.marks.get(student), sheet.cell(row, column)
        points, blank = assessment.points(mark) if mark else None, old in ("", "-")
        if blank and student in assessment.no_zero:
            continue  # listed apart, with the reason
        if plain(old) in _EXCUSED:
            left.append(f"{student}: the sheet says {old}")
        elif mark is None or points is None or (mark.status != "graded" and not blank):
            left.append(f"{student}: {mark.status if mark else 'missing'}" + ("" if blank else f"; keeps {old}"))
        else:
            scaled = points * maximum / mark.max_points if maximum and mark.max_points else points
            numbers[row, column] = new = round(scaled, 2)
            written += 1
            unearned += mark.status != "graded"
            if not blank and _number(old) != new:
                replaced.append(f"{student}: {old} -> {number_text(new)}")
            if maximum and new > maximum:
                over.append(f"{student}: {number_text(new)}")
    heading = sheet.headings[column]
    return Column(assessment.name, heading, written, unearned, maximum, tuple(replaced), tuple(left), tuple(over))


def _maximum_cell(listing: Listing, column: int) -> tuple[int, int] | None:
    sheet, first = listing.sheet, listing.people[0].row
    if listing.is_worksheet:
        beside = next((place for place, text in enumerate(sheet.headings) if plain(text) in _MAXIMUM), column + 1)
        return first, beside
    if "canvas" not in listing.columns:
        return None
    # Points Possible is the last of the rows that have no user id.
    return next(((row, column) for row in reversed(range(sheet.header + 1, first)) if any(sheet.rows[row])), None)


def _maximum(listing: Listing, column: int) -> float | None:
    place = _maximum_cell(listing, column)
    text = listing.sheet.cell(*place) if place else ""
    if place and (text or listing.is_worksheet) and _number(text) is None:
        raise listing.sheet.error(
            place[0],
            f"the maximum of {listing.sheet.headings[column]!r} is {text[:40]!r}, not a number. "
            "Choose a column that takes points; in Moodle, set the grade type to Point.",
        )
    return _number(text) or None


def _number(text: str) -> float | None:
    """Neither LMS groups thousands, so a lone comma is a decimal one."""
    return float(text.replace(",", ".")) if re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", text) else None


def _decimal_mark(listing: Listing, columns: Sequence[int]) -> str:
    """The one that the sheet's own numbers use, since its LMS will read the marks in the same language."""
    sheet = listing.sheet
    places = [*filter(None, (_maximum_cell(listing, column) for column in columns))]
    places += [(row, column) for row in sheet.body() for column in columns]
    marks = (found[1] for place in places if (found := re.fullmatch(r"\d+([.,])\d+", sheet.cell(*place))))
    # Moodle reads a point in every language, but in English it takes 7,5 for 7.
    moodle = listing.is_worksheet or any(_MOODLE_POINTS.search(heading) for heading in sheet.headings)
    semicolons = isinstance(sheet.origin, Csv) and sheet.origin.delimiter == ";"
    return next(marks, "," if semicolons and not moodle else ".")
