"""`gabarito check`: a notebook's visible checks, anywhere."""

from pathlib import Path
from typing import Annotated

import typer

from grader._limits import Limits
from grader.cli._output import JsonFlag, print_json

CELL_SECONDS = int(Limits.cell_seconds)


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(
    notebook: Annotated[Path, typer.Argument(metavar="NOTEBOOK")],
    junit: Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write JUnit XML.")] = None,
    summary: Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write Markdown.")] = None,
    classroom50: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write Classroom 50's result.json.")
    ] = None,
    timeout: Annotated[int, typer.Option(min=1, max=86400, metavar="SECONDS", help="For each cell.")] = CELL_SECONDS,
    as_json: JsonFlag = False,
) -> None:
    """Run a notebook's visible checks, and exit 1 if any fails. Needs no course and no secret."""
    import io
    import json
    import os
    import sys

    from assignments.internal import InputError
    from grader._ci import reports
    from grader._ci.check import check_file
    from grader._course.files import write_whole

    if any(path and path.suffix.lower() == ".ipynb" for path in (junit, summary, classroom50)):
        raise InputError("A report would overwrite a notebook. Name it like junit.xml, summary.md or result.json.")
    identity = reports.classroom50_identity(os.environ) if classroom50 else {}
    total = Limits.total_seconds * timeout / Limits.cell_seconds
    checked = check_file(notebook, Limits(cell_seconds=timeout, total_seconds=total))
    if junit:
        write_whole(junit, reports.as_junit(checked))
    if summary:
        write_whole(summary, reports.as_markdown(checked))
    if classroom50:
        write_whole(classroom50, json.dumps(reports.as_classroom50(checked, identity), indent=2) + "\n")
    if as_json:
        print_json(reports.as_json(checked))
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a Windows pipe has no ✓
        print(reports.as_text(checked))
    raise typer.Exit(0 if checked.passed == len(checked.checks) else 1)
