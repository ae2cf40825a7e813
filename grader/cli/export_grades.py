"""`gabarito export grades`: marks as a table, or written into an LMS's own sheet."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli._output import JsonFlag, SectionOption, print_json, print_list, print_warnings

if TYPE_CHECKING:
    from grader._lms.fill import Filled

UNSCALED = "NOT scaled, as the sheet states no maximum. If the LMS's is not Gabarito's, give it with --out-of N"


def register(app: typer.Typer) -> None:
    app.command()(grades)


def grades(
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv or .xlsx file.")],
    into: Annotated[
        Path | None, typer.Option(help="A fresh download of your LMS's gradebook or worksheet, to fill in a copy of.")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Just this assignment or exam.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="NAME=HEADING", help="With --into, the column that takes NAME's marks.")
    ] = None,
    out_of: Annotated[
        float | None, typer.Option(metavar="N", help="With --into, the maximum of columns for which it states none.")
    ] = None,
    zeros: Annotated[bool, typer.Option("--zeros", help="Write 0 for missing work, unless it is not yet due.")] = False,
    zeros_all: Annotated[bool, typer.Option("--zeros-all", help="Write 0 for all that has no final mark.")] = False,
    section: SectionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the marks of every assignment and exam. Work with no final mark stays blank."""
    from collections import Counter
    from dataclasses import asdict
    from datetime import UTC, datetime

    from assignments.internal import InputError
    from grader._course.files import write_whole
    from grader._course.folder import open_course
    from grader._course.grade_settings import TOTAL
    from grader._homework.assignment import enrolled
    from grader._lms.fill import fill
    from grader._lms.grade_table import as_csv, as_xlsx, table
    from grader._marks.assessments import named_assessments
    from grader._marks.exported import ExportedMarks, Zeros
    from grader._marks.totals import as_exported, class_totals

    workbook = output.suffix.lower() == ".xlsx"
    if into and workbook != (into.suffix.lower() == ".xlsx"):
        raise InputError(f"--into keeps the file's format: give --output a name ending in {into.suffix}.")
    if not into and not workbook and output.suffix.lower() != ".csv":
        raise InputError("Give --output a name ending in .csv or .xlsx.")
    if out_of is not None and not (into and 0 < out_of <= 1e6):
        raise InputError("--out-of goes with --into, and takes a positive number such as 10 or 100.")
    course = open_course().narrowed(section)
    wanted: Zeros = "missing" if zeros else "none"
    if zeros_all:
        wanted = "all"
    assessments = named_assessments(course, only or ())
    students, found = enrolled(course), [ExportedMarks.of(each, wanted) for each in assessments]
    chosen = {name.strip(): heading for name, _, heading in (pair.partition("=") for pair in column or ())}
    totals = None
    total_is_wanted = TOTAL in chosen if into else not only
    if course.settings.grades and total_is_wanted:
        totals = class_totals(course, datetime.now(UTC), named_assessments(course) if only else assessments)
        if into:
            found.append(as_exported(totals))
    if into and not found:
        raise InputError("There are no marks to export. Run `gabarito release ASSIGNMENT` first.")
    if chosen and not (into and all(chosen.values()) and chosen.keys() <= {each.name for each in found}):
        names = ", ".join(each.name for each in found)
        raise InputError(f"--column goes with --into and reads NAME=HEADING, where NAME is one of: {names}.")
    if into:
        content, filled = fill(course, students, found, into, chosen, out_of)
    else:
        rows, filled = table(students, found, totals), None
        content = as_xlsx(rows) if workbook else as_csv(rows)
    write_whole(output, content)
    print_warnings(warning for each in assessments for warning in (*each.unused_dates(), *each.warnings()))
    statuses = {each.name: Counter(mark.status for mark in each.marks.values()) for each in found}
    no_zero = {each.name: each.no_zero for each in found if each.no_zero}
    if as_json:
        report = {"output": output, "statuses": statuses, "spared": no_zero, "into": filled and asdict(filled)}
        if totals is not None:
            report["totals"] = {id_: {"total": each.total, "reason": each.reason} for id_, each in totals.items()}
        return print_json(report)
    if filled:
        _print_filled(filled)
    else:
        for name, counts in statuses.items():
            print(f"{name}: " + (", ".join(f"{count} {status}" for status, count in counts.items()) or "no students"))
    if totals is not None:
        blank = sum(each.total is None for each in totals.values())
        print(f"total: {len(totals) - blank} final, {blank} blank with the reason beside it")
    for name, reasons in no_zero.items():
        print_list(f"Missing from {name}, and given no zero", [f"{id_}: {why}" for id_, why in reasons.items()])
    print(f"Wrote {output}.", *(filled.advice if filled else ()), sep="\n")


def _print_filled(filled: "Filled") -> None:
    for column in filled.columns:
        scale = f"scaled to a maximum of {column.out_of:g}" if column.out_of else UNSCALED
        print(f"{column.assessment} -> {column.heading!r}: {column.written} marks, {scale}.")
        if column.zeros:
            print(f"Zeros for work that has no mark: {column.zeros}. Is all of it collected?")
        print_list("Replaced", column.replaced)
        print_list("Left as it was", column.left)
        print_list("Over the maximum, which Moodle skips and Brightspace may cap", column.over)
    print_list("No column for (choose one with --column NAME=HEADING)", filled.no_column)
    print_list("Rows that match no student", filled.unknown_rows)
    print_list("Students with no row", filled.not_in_sheet)
    print_list("Check that these are the same people", filled.other_names)
