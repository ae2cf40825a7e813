"""What commands share: their common options, and lists and tables that show users' text as text."""

import getpass
import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from grader._course.folder import Course

# Repeats `assignments`' own list, whose import would load NumPy for `--help`.
Language = Literal["en", "pt", "zh"]
LanguageOption = Annotated[Language | None, typer.Option(help="By default, the course's.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
SectionOption = Annotated[str | None, typer.Option(metavar="NAME", help="Just the students of this section.")]
AssignmentArgument = Annotated[str, typer.Argument(metavar="ASSIGNMENT")]
ByOption = Annotated[str | None, typer.Option(metavar="NAME", help="Who decided; by default, your login name.")]


def signature(by: str | None) -> str:
    """The name under which a change is recorded."""
    try:
        return by or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=str))


def print_list(title: str, lines: Sequence[str]) -> None:
    """Prints nothing for an empty list. Unlike a table, it costs little for ten thousand lines."""
    if lines:
        print(f"{title}:", *(f"  {_printable(line)}" for line in lines), sep="\n")


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"Warning: {_printable(warning)}", file=sys.stderr)


def warn_of_replaced_secret(course: "Course") -> None:
    from grader._course.secret_check import secret_problem

    if course.has_secret and (problem := secret_problem(course)):
        print_warnings([problem])


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(title) if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    for column in columns:
        table.add_column(Text(column), overflow="fold")
    for row in rows:
        table.add_row(*(Text(_printable(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 160
    console.print(table)


def _printable(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
