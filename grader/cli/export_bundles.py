"""`gabarito export handouts` and `gabarito export feedback`: one zip for the whole class."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli._lists import print_list
from grader.cli._output import JsonFlag, print_json

if TYPE_CHECKING:
    from grader._course.folder import Course

Output = Annotated[Path, typer.Option("--output", "-o", help="The zip to write.")]
Worksheet = Annotated[Path | None, typer.Option(help="This assignment's Moodle grading worksheet; needed only once.")]


def register(app: typer.Typer) -> None:
    app.command()(handouts)
    app.command()(feedback)


def handouts(assignment: str, output: Output, worksheet: Worksheet = None, as_json: JsonFlag = False) -> None:
    """Zip every student's own handout, for Moodle's bulk upload or by student id."""
    from grader._course.folder import Course

    course = Course.open()

    def files_of(student: str) -> list[Path]:
        return [path for path in [course.handout(student, assignment)] if path.is_file()]

    _write(course, assignment, files_of, worksheet, f"Run `gabarito release {assignment}`.", output, as_json)


def feedback(assignment: str, output: Output, worksheet: Worksheet = None, as_json: JsonFlag = False) -> None:
    """Zip every student's feedback page, for Moodle's bulk upload or by student id."""
    from grader._course.folder import Course

    course = Course.open()

    def files_of(student: str) -> list[Path]:
        # An assignment of several notebooks has the same page under each one's name.
        return sorted(course.feedback(student, assignment).parent.glob("*.html"))[:1]

    _write(course, assignment, files_of, worksheet, f"Run `gabarito grade {assignment}`.", output, as_json)


def _write(
    course: "Course",
    assignment: str,
    files_of: Callable[[str], list[Path]],
    worksheet: Path | None,
    remedy: str,
    output: Path,
    as_json: bool,
) -> None:
    from dataclasses import asdict

    from grader._course.files import write_whole
    from grader._lms.bundles import bundle

    content, report = bundle(course, assignment, files_of, worksheet, remedy)
    write_whole(output, content)
    if as_json:
        return print_json({"output": output, **asdict(report)})
    print_list("Students with no file", report.no_file)
    print_list("Left out, since no worksheet has listed them (give a new one with --worksheet)", report.no_participant)
    print_list("Worksheet rows that match no student", report.unknown_rows)
    print(f"Wrote {output} for {len(report.students)} students.")
    if report.for_moodle:
        print("In the Moodle assignment, choose 'Upload multiple feedback files in a zip'.")
    else:
        print("Its folders are named by student id. For Moodle, run this again with --worksheet FILE.")
