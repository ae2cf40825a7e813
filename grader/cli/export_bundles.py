"""`gabarito export handouts` and `gabarito export feedback`: one zip for the whole class."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli._output import JsonFlag, SectionOption, print_json, print_list

if TYPE_CHECKING:
    from grader._lms.class_zips import ZipReport

Output = Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="The zip to write.")]
Worksheet = Annotated[Path | None, typer.Option(help="This assignment's Moodle grading worksheet; needed only once.")]


def register(app: typer.Typer) -> None:
    app.command()(handouts)
    app.command()(feedback)


def handouts(
    assignment: str,
    output: Output,
    worksheet: Worksheet = None,
    section: SectionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Zip every student's own handout, for Moodle's bulk upload or by student id."""
    from grader._course.folder import Course
    from grader._lms.class_zips import zip_handouts

    _write(*zip_handouts(Course.open().narrowed(section), assignment, worksheet), output, as_json)


def feedback(
    assignment: str,
    output: Output,
    worksheet: Worksheet = None,
    section: SectionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Zip every student's feedback page, for Moodle's bulk upload or by student id."""
    from grader._course.folder import Course
    from grader._lms.class_zips import zip_feedback

    _write(*zip_feedback(Course.open().narrowed(section), assignment, worksheet), output, as_json)


def _write(content: bytes, report: "ZipReport", output: Path, as_json: bool) -> None:
    from dataclasses import asdict

    from grader._course.files import write_whole

    write_whole(output, content)
    if as_json:
        return print_json({"output": output, **asdict(report)})
    print_list("Students with no file", report.no_file)
    print_list("Left out, since no worksheet has listed them (give a new one with --worksheet)", report.no_participant)
    print_list("Worksheet rows that match no student", report.unknown_rows)
    print(f"Wrote {output} for {len(report.students)} students.")
    if report.for_moodle:
        print("In the Moodle assignment, choose 'Upload multiple feedback files in a zip'.")
        print("Moodle counts that as a change to the grades, so download a fresh worksheet before you fill it.")
    else:
        print("Its folders are named by student id. For Moodle, run this again with --worksheet FILE.")
