"""The table of marks that `export grades` writes, as CSV or xlsx."""

import csv
import io
from collections.abc import Mapping, Sequence

from grader._course.grade_settings import TOTAL
from grader._course.roster import Student
from grader._lms.sheets import number_text
from grader._marks.exported import ExportedMarks
from grader._marks.weighting import CourseTotal

CellValue = str | float | None


def table(
    students: Mapping[str, Student], found: Sequence[ExportedMarks], totals: Mapping[str, CourseTotal] | None = None
) -> list[list[CellValue]]:
    """A header, then a row for each student who is enrolled or has handed something in."""
    rows: list[list[CellValue]] = [["id", "name", "email"]]
    rows[0] += [f"{assessment.name}{suffix}" for assessment in found for suffix in ("", " max", " status")]
    if totals is not None:
        rows[0] += [TOTAL, f"{TOTAL} reason"]
    for id_ in sorted({*students, *(id_ for assessment in found for id_ in assessment.marks)}):
        student = students.get(id_, Student(id_, ""))
        row: list[CellValue] = [id_, student.name, student.email]
        for assessment in found:
            mark = assessment.marks.get(id_)
            if mark:
                row += [assessment.points(mark), mark.max_points, assessment.status(mark)]
            else:
                row += [None, None, "missing"]
        if totals is not None:
            row += [totals[id_].total, totals[id_].reason] if id_ in totals else [None, "Not on the roster."]
        rows.append(row)
    return rows


def as_csv(rows: Sequence[Sequence[CellValue]]) -> bytes:
    """With a byte order mark, without which Excel garbles every name that is not ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows([_csv_cell(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _csv_cell(cell: CellValue) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else number_text(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def as_xlsx(rows: Sequence[Sequence[CellValue]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter

    book, saved = Workbook(write_only=True), io.BytesIO()
    tab = book.create_sheet("Grades")
    tab.freeze_panes = "C2"
    for number, column in enumerate(zip(*rows, strict=True), 1):
        longest = max(len(_csv_cell(cell)) for cell in column)
        tab.column_dimensions[get_column_letter(number)].width = min(40, longest + 2)

    def written(cell: CellValue) -> object:
        if not isinstance(cell, str):
            return None if cell is None else round(cell, 4)
        text = WriteOnlyCell(tab, ILLEGAL_CHARACTERS_RE.sub(" ", cell))
        text.data_type, text.number_format = "s", "@"  # neither a formula nor a number, even once edited
        return text

    for row in rows:
        tab.append([written(cell) for cell in row])
    book.save(saved)
    return saved.getvalue()
