"""`gabarito export starters` and `gabarito export gradescope`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.cli._output import AssignmentArgument, JsonFlag, print_json, print_list, print_warnings


def register(app: typer.Typer) -> None:
    app.command()(starters)
    app.command()(gradescope)


def starters(
    assignment: AssignmentArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", file_okay=False, help="Where to put them.")],
    ci: Annotated[Literal["github", "gitlab", "classroom50"], typer.Option(help="What runs the checks.")] = "github",
    as_json: JsonFlag = False,
) -> None:
    """Write a git repository for each student, with their handout and a workflow that checks it."""
    from dataclasses import asdict

    from grader._ci.starters import write_starters
    from grader._course.folder import Course

    report = write_starters(Course.open(), assignment, output, ci)
    if as_json:
        return print_json({"output": output, **asdict(report)})
    print_list("Already there, and left as they are", report.kept)
    print_list(f"Nothing issued yet (run `gabarito release {assignment}`)", report.not_issued)
    print(f"Wrote {len(report.written)} repositories in {output}. Push each where only its student can read it.")
    if ci == "classroom50":
        print(f"Put {output / 'autograder.py'} in CLASSROOM/autograders/ASSIGNMENT/ of your classroom50 repository.")


def gradescope(
    assignment: AssignmentArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="ZIP", dir_okay=False, help="The zip to write.")],
    as_json: JsonFlag = False,
) -> None:
    """Build Gradescope's autograder zip. It holds every student's keys, but not the course secret."""
    from dataclasses import asdict
    from datetime import UTC, datetime

    from grader._ci.gradescope.bundle import write_bundle
    from grader._course.folder import Course
    from grader._keys import Keys, Source, telling

    course, source = Course.open(), Source("assignment", assignment)
    keys = Keys(course, datetime.now(UTC))
    for exercise in keys.exercises(source):
        course.bank.refuse_draft(exercise)
    report = write_bundle(course, assignment, output)
    warnings = telling.before_publishing_elsewhere(keys, source)
    if as_json:
        return print_json({"output": output, **asdict(report), "warnings": warnings})
    print_warnings(warnings)
    print_list("No email in the roster, so Gradescope's student ID must equal their id", report.no_email)
    print_list(f"Nothing issued yet (run `gabarito release {assignment}`)", report.not_issued)
    print(f"Wrote {output} for {report.students} students. It holds their keys: upload it to Gradescope only.")
    print(f"Set the autograder's points to {report.automatic_points:g}.")
    if report.manual_points:
        print(f"Enable manual grading for the written answers, worth {report.manual_points:g}.")
