"""`gabarito release`."""

from typing import Annotated

import typer

from grader.cli._output import JsonFlag, print_json, print_warnings


def register(app: typer.Typer) -> None:
    app.command()(release)


def release(
    assignment: Annotated[str, typer.Argument(help="rnn, som, language-model or one of your own.")],
    reissue: Annotated[
        bool, typer.Option("--reissue", help="Start again from today's lesson, if nothing was handed in.")
    ] = False,
    new_secret: Annotated[
        bool, typer.Option("--new-secret", help="Go on with a course secret that you changed on purpose.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give each student their own handout. Run it again for late enrolments."""
    from grader._course.folder import Course
    from grader._homework.release import release as issue

    course = Course.open()
    done = issue(course, assignment, reissue, new_secret)
    print_warnings(done.warnings)
    if as_json:
        return print_json(vars(done))
    print(f"{assignment} ({done.points:g} points): {len(done.new)} new, {len(done.kept)} already issued.")
    if done.files:
        print(f"Students get these files with the notebook: {', '.join(done.files)}.")
    if done.outdated:
        print("Its lesson, points or language changed after release; everyone keeps the first version.")
        print(f"If nobody has their handout yet, run `gabarito release {assignment} --reissue`.")
    print("The handouts are in handouts/. Students can download theirs from the site (`gabarito quiz`), or run")
    print(f"`gabarito export handouts {assignment} --output FILE.zip`, for Moodle with `--worksheet FILE.csv`.")
    if opens := course.settings.assignment(assignment).opens:
        when = course.local_time(course.moment(opens))
        print(f"It opens on the site at {when}. That date does not hold back handouts that you export.")
