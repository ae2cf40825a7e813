"""`gabarito status`."""

import typer

from grader.cli._output import JsonFlag, print_json


def register(app: typer.Typer) -> None:
    app.command()(status)


def status(as_json: JsonFlag = False) -> None:
    """Show where each assignment and exam stands, and what to do next."""
    from datetime import UTC, datetime

    from grader._course.folder import open_course
    from grader._homework.assignment import enrolled
    from grader._marks.assessment import ENROL
    from grader._marks.status import AVAILABLE, stages

    course = open_course()
    found = list(stages(course, datetime.now(UTC)))
    if as_json:
        return print_json([vars(stage) for stage in found])
    students = len(enrolled(course))
    print(f"{course.settings.title}. Students: {students}. Time zone: {course.settings.timezone}.")
    for stage in found:
        if stage.state != AVAILABLE:
            counts = ", ".join(f"{count} {status}" for status, count in stage.counts.items())
            state = f"{stage.state}; {counts}" if counts else stage.state
            print(f"\n{stage.name} ({stage.kind}): {state}\n  Next: {stage.next}")
            for warning in stage.warnings:
                print(f"  {warning}")
    if not students:
        print(f"\nStart with `{ENROL}`.")
    elif available := [stage.name for stage in found if stage.state == AVAILABLE]:
        print(f"\nLessons ready for `gabarito release NAME`: {', '.join(available)}.")
