"""`gabarito roster`: who is enrolled."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli._lists import print_list
from grader.cli._output import JsonFlag, print_json, print_table


def register(app: typer.Typer) -> None:
    roster = typer.Typer(help="Import and list the students.", no_args_is_help=True)
    roster.command("import")(import_)
    roster.command("list")(list_)
    app.add_typer(roster, name="roster")


def import_(
    file: Annotated[Path, typer.Argument(help="CSV or xlsx: a Canvas or Moodle export, or the columns id,name.")],
    encoding: Annotated[str | None, typer.Option(help="Such as gbk or cp1252, if names come out garbled.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Add and update students from a class list. Nobody is ever removed."""
    from dataclasses import asdict

    from grader._course.folder import Course
    from grader._lms.enrol import import_roster

    result = import_roster(Course.open(), file, encoding)
    if as_json:
        return print_json(asdict(result))
    print_list("Added", [f"{student.id}  {student.name}  {student.email}".strip() for student in result.added])
    print_list("Changed", [f"{c.id}  {c.field}: {c.old or '(none)'} -> {c.new}" for c in result.changed])
    print_list("Left out", result.left_out)
    print_list("Not in this file, and still enrolled", result.absent)
    changed = len({change.id for change in result.changed})
    print(f"{len(result.added)} added, {changed} changed, {result.unchanged} unchanged.")


def list_(as_json: JsonFlag = False) -> None:
    """List the students."""
    from dataclasses import asdict

    from grader._course.folder import Course

    students = Course.open().roster.values()
    if as_json:
        print_json([asdict(student) for student in students])
    elif students:
        print_table(("Id", "Name", "Email"), ((student.id, student.name, student.email) for student in students))
    else:
        print("Nobody is enrolled. Run `gabarito roster import FILE`.")
