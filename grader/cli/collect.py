"""`gabarito collect`: hand-ins from an LMS, a folder or cloned repositories."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli._output import JsonFlag, print_json, print_list

OUTCOMES = {
    "new": "new",
    "replaced": "newer than before",
    "retimed": "with a new time",
    "unchanged": "unchanged",
    "earlier": "older than the version kept",
}


def register(app: typer.Typer) -> None:
    app.command()(collect)


def collect(
    assignment: str,
    path: Annotated[Path, typer.Argument(help="Your LMS's zip, or a folder of notebooks or of clones.")],
    worksheet: Annotated[
        Path | None, typer.Option(help="Moodle's grading worksheet, which says who sent each file and when.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Put each student's latest hand-in in submitted/, keeping earlier versions in history/."""
    from collections import Counter
    from dataclasses import asdict

    from grader._course.folder import Course
    from grader._lms.collect import collect

    course = Course.open()
    result = collect(course, assignment, path, worksheet)
    if as_json:
        return print_json(asdict(result))
    lines = [
        f"{each.student}  {each.file}  {OUTCOMES[each.outcome]}"
        + (f", {each.when.astimezone(course.zone):%Y-%m-%d %H:%M %Z}" if each.when else "")
        for each in result.collected
        if each.outcome != "unchanged"
    ]
    print_list("Collected", lines)
    print_list("Check", [f"{each.student}: {note}" for each in result.collected for note in each.notes])
    print_list("Could not place", [f"{each.file}: {each.reason}" for each in result.unplaced])
    print_list("Nothing handed in", [", ".join(result.missing)] if result.missing else [])
    if result.worksheet:
        print(f"Times are from {result.worksheet}, read in the time zone {course.settings.timezone}.")
    elif result.has_local_times:
        print(f"Times are from the files' names, read in the time zone {course.settings.timezone}.")
    if untimed := sum(each.when is None for each in result.collected):
        print(f"{untimed} with no submission time, and so no late penalty. For Moodle, --worksheet FILE gives times.")
    counts = Counter[str](each.outcome for each in result.collected)
    summary = [f"{counts[outcome]} {words}" for outcome, words in OUTCOMES.items() if counts[outcome]]
    print(f"{', '.join([*summary, f'{len(result.unplaced)} not placed'])}. Next: gabarito grade {assignment}")
