"""`gabarito marks import` and `gabarito excuse`: what a course total needs besides Gabarito's own marks."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli._output import ByOption, JsonFlag, print_json, print_list, print_warnings, signature


def register(app: typer.Typer) -> None:
    marks = typer.Typer(help="Import marks that were given elsewhere, such as a paper exam's.", no_args_is_help=True)
    marks.command("import")(import_)
    app.add_typer(marks, name="marks")
    app.command()(excuse)


def import_(
    name: Annotated[str, typer.Argument(help="A quiz with online = false, or a new name such as lab-report.")],
    file: Annotated[Path, typer.Argument(help="CSV or xlsx: the columns id,mark, or your LMS's gradebook.")],
    out_of: Annotated[float | None, typer.Option(metavar="N", help="The maximum; by default, the quiz's.")] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADING", help="The column that holds the marks.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Discard the marks of earlier imports.")] = False,
    by: ByOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Read marks from a sheet. An empty cell is never a zero."""
    from grader._course.folder import Course
    from grader._lms.outside_marks import import_marks

    course = Course.open()
    done = import_marks(course, name, file, heading=column, out_of=out_of, replace=replace, who=signature(by))
    given = [points for points in done.points.values() if points is not None]
    if 0 < max(given, default=0) <= done.out_of / 10:
        print_warnings([f"The highest mark is {max(given):g} of {done.out_of:g}. Is that the right --out-of?"])
    if as_json:
        return print_json(vars(done))
    print_list("Changed", done.changed)
    print_list("Rows that match no student, and were left out", done.unknown_rows)
    print_list("Still without a mark", done.without_mark)
    absent = len(done.points) - len(given)
    print(f"{name}: {len(given)} mark(s) out of {done.out_of:g} and {absent} absent, from the column {done.heading!r}.")
    settings = course.settings
    if not any(name in category.items for category in settings.grades.values()):
        print(f"To count it in the course total, list {name} in a [grades] table of course.toml.")
    elif name not in settings.outside or not settings.outside[name].publish:
        print(f"To show students their marks, set `publish = true` under [outside.{name}] in course.toml.")


def excuse(
    item: Annotated[str, typer.Argument(help="An item that [grades] lists.")],
    student: Annotated[str, typer.Argument(help="The student's id.")],
    note: Annotated[str, typer.Option(help="Why. It is recorded, and students do not see it.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Count the item again.")] = False,
    by: ByOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Leave one item out of one student's course total."""
    from grader._course.folder import Course
    from grader._marks import excuses

    entry = excuses.excuse(Course.open(), item, student, undo=undo, who=signature(by), why=note)
    if as_json:
        return print_json({"item": item, **vars(entry)})
    print(f"{item} {'counts again' if undo else 'no longer counts'} in the total of {entry.student}.")
