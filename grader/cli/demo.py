"""`gabarito demo`: a course of simulated students."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli._output import print_table


def register(app: typer.Typer) -> None:
    app.command()(demo)


def demo(
    directory: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("gabarito-demo"),
    no_serve: Annotated[bool, typer.Option("--no-serve", help="Stop after grading.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8501,
) -> None:
    """Make a course of 30 simulated students, grade their notebooks and serve the quiz."""
    from grader._access import codes
    from grader._access.site import Site
    from grader._admin.demo import ASSIGNMENTS, STUDENTS, demo_course, hand_in_and_grade, use_the_site
    from grader._admin.demo_scenes import ASSISTANT
    from grader._admin.serve import serve
    from grader.cli._class_table import score

    course = demo_course(directory)
    print(f"Releasing {' and '.join(ASSIGNMENTS)} to {len(STUDENTS)} simulated students, then grading.", flush=True)
    marks = [{mark.student: mark for mark in hand_in_and_grade(course, name)} for name in ASSIGNMENTS]
    rows = [(x.id, x.name, *(score(each[x.id]) or each[x.id].status for each in marks)) for x in STUDENTS]
    print_table(("Student", "Name", *ASSIGNMENTS), rows)
    print("Nobody answered the written questions of these two, so the best marks are short of the maximum.")
    sample = STUDENTS[1].id
    print(f"A handout: {course.handout(sample, ASSIGNMENTS[0])}")
    print(f"Feedback:  {course.feedback(sample, ASSIGNMENTS[0])} (and one for each student)")
    with Site(course.root) as site:
        has_scenes = use_the_site(site)
        codes.issue(site)
        print(
            f"Access codes: {codes.export(site)[sample]} ({sample}), "
            f"{codes.instructor(site, 'demo')} (instructor), "
            f"{codes.staff(site, 'assistant', ASSISTANT.id)} (assistant)"
        )
    if has_scenes:
        print(
            f"As {sample}: on Assignments, download a notebook, answer and hand it in. Its marks come in seconds.",
            "As the assistant: Marking has written answers to mark, and Requests has one to answer.",
            "As the instructor: Reviews has a held notebook, and the Dashboard a finished exam and its mistakes.",
            sep="\n",
        )
    if not no_serve:
        serve(course, port)
