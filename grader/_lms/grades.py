"""Every assignment's and exam's marks, and the table of them that `export grades` writes."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from assignments._errors import InputError
from grader._course.folder import Course
from grader._course.marks import Mark
from grader._course.roster import Student
from grader._lms.sheets import number_text

Zeros = Literal["none", "missing", "all"]
Cell = str | float | None


@dataclass(frozen=True)
class Assessment:
    name: str
    title: str | None
    marks: Mapping[str, Mark]  # by student
    zeros: Zeros
    spared: Mapping[str, str]  # why a student's missing work is no zero

    def points(self, mark: Mark) -> float | None:
        if mark.status == "graded":
            return mark.points
        return 0.0 if self.zeros == "all" or (self.zeros == mark.status and mark.student not in self.spared) else None


def assessments(course: Course, only: Sequence[str], zeros: Zeros) -> list[Assessment]:
    """Released assignments, then the exams that are taken online."""
    from grader._grading.marks import assignment_marks, assignment_names
    from grader._lms.spared import spared_a_zero

    assignments = assignment_names(course)
    exams = {name: quiz for name, quiz in course.settings.quizzes.items() if quiz.online}
    names = [*assignments, *exams]
    if both := exams.keys() & assignments:
        raise InputError(f"{min(both)} names both an assignment and a quiz. Rename the quiz in course.toml.")
    if unknown := [name for name in only if name not in names]:
        raise InputError(f"{unknown[0]} has no marks. This course has: {', '.join(names) or 'nothing released'}.")
    if not names:
        raise InputError("There are no marks to export. Run `gabarito release ASSIGNMENT` first.")
    found = []
    for name in dict.fromkeys(only or names):
        if name in exams:
            from grader._site.exam_marks import exam_marks

            title, marks, spared = exams[name].title, exam_marks(course, name), {}
        else:
            title, marks = course.settings.assignment(name).title, assignment_marks(course, name)
            spared = spared_a_zero(course, name, marks, datetime.now(UTC)) if zeros == "missing" else {}
        found.append(Assessment(name, title, {mark.student: mark for mark in marks}, zeros, spared))
    return found


def table(students: Mapping[str, Student], found: Sequence[Assessment]) -> list[list[Cell]]:
    """A header, then a row for each student who is enrolled or has handed something in."""
    rows: list[list[Cell]] = [["id", "name", "email"]]
    rows[0] += [f"{assessment.name}{suffix}" for assessment in found for suffix in ("", " max", " status")]
    for id_ in sorted({*students, *(id_ for assessment in found for id_ in assessment.marks)}):
        student = students.get(id_, Student(id_, ""))
        row: list[Cell] = [id_, student.name, student.email]
        for assessment in found:
            mark = assessment.marks.get(id_)
            row += [assessment.points(mark), mark.max_points, mark.status] if mark else [None, None, "missing"]
        rows.append(row)
    return rows


def as_csv(rows: Sequence[Sequence[Cell]]) -> bytes:
    """With a byte order mark, without which Excel garbles every name that is not ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows([_csv_cell(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _csv_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else number_text(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def as_xlsx(rows: Sequence[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter

    book, saved = Workbook(write_only=True), io.BytesIO()
    tab = book.create_sheet("Grades")
    tab.freeze_panes = "C2"
    for number, column in enumerate(zip(*rows, strict=True), 1):
        tab.column_dimensions[get_column_letter(number)].width = min(40, 2 + max(len(_csv_cell(c)) for c in column))

    def written(cell: Cell) -> object:
        if not isinstance(cell, str):
            return cell and round(cell, 4)
        text = WriteOnlyCell(tab, ILLEGAL_CHARACTERS_RE.sub(" ", cell))
        text.data_type, text.number_format = "s", "@"  # neither a formula nor a number, even once edited
        return text

    for row in rows:
        tab.append([written(cell) for cell in row])
    book.save(saved)
    return saved.getvalue()
