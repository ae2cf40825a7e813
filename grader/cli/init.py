from pathlib import Path
from typing import Annotated, Literal

import typer


def register(app: typer.Typer) -> None:
    @app.command()
    def init(
        directory: Annotated[Path, typer.Argument(metavar="DIR")],
        lang: Annotated[Literal["en", "pt", "zh"], typer.Option(help="The language that students read.")] = "en",
    ) -> None:
        """Start a course folder."""
        from grader._course.create import create_course

        course = create_course(directory, lang)
        print(f"Made the course {course.root}.")
        print("Keep a copy of .gabarito-secret somewhere safe: git ignores it, and new variants need it.")
        print("Next, in that folder: set the time zone in course.toml, then run `gabarito roster import FILE`.")
