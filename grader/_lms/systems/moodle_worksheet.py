"""Moodle's grading worksheet. All its words are translated, so it is recognised by the order of its columns.

That order is in `mod/assign/gradingtable.php`: `Participant 123`, the name, ids, the status, the grade, the maximum
grade, then "Last modified (submission)" and "Last modified (grade)". Settings add other columns between them.
"""

import re
import unicodedata

from grader._lms.sheets import Row, Sheet
from grader._lms.systems.base import Roles
from grader._lms.systems.moodle import Moodle
from grader._lms.text import letters_and_digits, read_number

PARTICIPANT = re.compile(r"(?P<word>[^\W\d_]\D{1,30}?) ?(?P<id>[0-9]+)")
# Enough by themselves, even where columns were deleted or the grade is a scale.
_PARTICIPANT_WORDS = {"participant", "participante", "参与人", "参与者", "參與者", "参加者"}
_IDENTIFIER = {"identifier", "identificador", "标识符"}
_GRADE = {"grade", "nota", "avaliacao", "成绩", "评分", "分数"}
_MAXIMUM = {"maximumgrade", "notamaxima", "avaliacaomaxima", "最高成绩", "最高分", "最高分数"}
_SUBMITTED = {"lastmodifiedsubmission", "ultimamodificacaoenvio"}
_FEWEST_COLUMNS = 6
OVERWRITE_BOX = "Allow updating records that have been modified more recently in Moodle than in the spreadsheet"


class MoodleWorksheet(Moodle):
    # The importer reads "Last modified (grade)" only in English and in the server's zone, and uploading handouts or
    # feedback counts as a change. See `mod/assign/feedback/offline/locallib.php`.
    upload_advice = (
        f"In the Moodle assignment, choose 'Upload grading worksheet', and tick '{OVERWRITE_BOX}' "
        "(the form's only tick box). Without it, Moodle may skip every mark.",
        "Fill a fresh worksheet, downloaded just now: with that box ticked, an older one undoes the grades and "
        "comments entered in Moodle since.",
    )

    def wrote(self, sheet: Sheet) -> bool:
        rows = _participant_rows(sheet)
        words = {letters_and_digits(match["word"]) for match in rows.values()}
        if words & _PARTICIPANT_WORDS:
            return True
        return len(words) == 1 and could_be_header(sheet.headings) and _constant_number_column(sheet) is not None

    def roles(self, sheet: Sheet, by_heading: Roles) -> Roles:
        ids = _participant_column(sheet)
        roles = {role: column for role, column in by_heading.items() if column != ids} | {"participant": ids}
        rows = _participant_rows(sheet)
        for column in range(ids + 1, grade_column(sheet) or 0):
            if all("@" in sheet.cell(row, column) for row in rows):
                roles.setdefault("email", column)
        if not roles.keys() & {"first", "last"} and ids + 1 not in roles.values():
            roles.setdefault("name", ids + 1)
        return roles

    def maximum(self, sheet: Sheet, column: int) -> tuple[int, str] | None:
        row = min(_participant_rows(sheet))
        headed = _headed(sheet, _MAXIMUM)
        return row, sheet.cell(row, column + 1 if headed is None else headed)


def could_be_header(row: Row) -> bool:
    """In any language, a worksheet has a heading like "Last modified (grade)"."""
    return len(row) >= _FEWEST_COLUMNS and any(_stems(row)[_FEWEST_COLUMNS - 1 :])


def grade_column(sheet: Sheet) -> int | None:
    maximum = _constant_number_column(sheet)
    headed = _headed(sheet, _GRADE)
    return maximum - 1 if headed is None and maximum else headed


def submitted_column(sheet: Sheet) -> int | None:
    """Of the two "Last modified (...)" columns, the submission's comes first."""
    stems = _stems(sheet.headings)
    twins = [column for column, stem in enumerate(stems) if stem and stems.count(stem) == 2]
    headed = _headed(sheet, _SUBMITTED)
    return min(twins, default=None) if headed is None else headed


def _constant_number_column(sheet: Sheet) -> int | None:
    """The maximum grade: the last column before the times that has one number in every row, after the grades."""
    rows = _participant_rows(sheet)
    end = submitted_column(sheet) or len(sheet.headings)
    for column in reversed(range(_participant_column(sheet) + 3, end)):
        cells = {sheet.cell(row, column) for row in rows}
        grades = {sheet.cell(row, column - 1) for row in rows} - {"", "-"}
        if len(cells) == 1 and all(read_number(text) is not None for text in cells | grades):
            return column
    return None


def _participant_rows(sheet: Sheet) -> dict[int, re.Match[str]]:
    ids = _participant_column(sheet)
    return {row: found for row in sheet.body() if (found := PARTICIPANT.fullmatch(sheet.cell(row, ids)))}


def _participant_column(sheet: Sheet) -> int:
    """The first, unless someone has moved it."""
    first = next(column for column, heading in enumerate(sheet.headings) if heading)
    return _headed(sheet, _IDENTIFIER) or first


def _headed(sheet: Sheet, headings: set[str]) -> int | None:
    return next((column for column, text in enumerate(sheet.headings) if letters_and_digits(text) in headings), None)


def _stems(headings: Row) -> list[str]:
    """What comes before the bracket in each heading that ends with a remark in brackets; "" for the others."""
    texts = [unicodedata.normalize("NFKC", heading) for heading in headings]
    return [text.partition("(")[0].strip() if text.endswith(")") else "" for text in texts]
