"""`gabarito quiz`."""

from typing import Annotated

import typer

from grader.cli._output import warn_of_replaced_secret


def register(app: typer.Typer) -> None:
    app.command()(quiz)


def quiz(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8501,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Mark uploads on this Dask cluster.")] = None,
) -> None:
    """Serve the course site: practice, exams, hand-ins and the instructor's dashboard."""
    from grader._admin.serve import serve
    from grader._course.folder import Course

    course = Course.open()
    warn_of_replaced_secret(course)
    serve(course, port, host, scheduler)
