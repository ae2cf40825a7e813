"""`gabarito init`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli._output import Language


def register(app: typer.Typer) -> None:
    app.command()(init)


def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR")],
    lang: Annotated[Language, typer.Option(help="The language that students read.")] = "en",
    timezone: Annotated[str, typer.Option(help="Of every deadline, such as America/Sao_Paulo.")] = "UTC",
    empty: Annotated[bool, typer.Option("--empty", help="Without the built-in unit on RNNs and SOMs.")] = False,
) -> None:
    """Start a course folder."""
    from grader._admin.create import create_course

    course = create_course(directory, lang, timezone, empty)
    print(f"Made the course {course.root}.")
    print("Keep a copy of .gabarito-secret somewhere safe: git ignores it, and new variants need it.")
    print(f"Deadlines are in {timezone}. Late work loses {course.settings.late.percent_per_day:g}% a day.", end=" ")
    first = "`gabarito new exercise NAME`, and " if empty else ""
    print(f"Both are set in course.toml.\nNext, in that folder: {first}`gabarito roster import FILE`.")
