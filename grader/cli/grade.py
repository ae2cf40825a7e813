"""`gabarito grade`, and the two commands that bear on one student's mark."""

from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli._output import AssignmentArgument, ByOption, JsonFlag, print_json, print_warnings, signature

if TYPE_CHECKING:
    from grader._course.folder import Course
    from grader._course.marks import Mark
    from grader._homework.decision_log import Change

StudentArgument = Annotated[str, typer.Argument(metavar="STUDENT", help="The student's id.")]


def register(app: typer.Typer) -> None:
    for command in (grade, extend, settle):
        app.command()(command)


def grade(
    assignment: AssignmentArgument,
    student: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this student; repeatable.")] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, metavar="N", help="Workers; one a core if unset.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Run unchanged submissions too.")] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Also write JUnit XML.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    no_sandbox: Annotated[bool, typer.Option("--no-sandbox", help="Run students' code with your rights.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the marks that would change.")] = False,
    newest_rule: Annotated[
        bool, typer.Option("--newest-rule", help="Mark an assignment that an earlier Gabarito issued by today's rule.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Mark submissions and write feedback, here or in any Python nbgrader course."""
    from grader._course.folder import open_course
    from grader._homework.run.sandbox_setup import prepared_sandbox

    course = open_course()
    with nullcontext() if no_sandbox or scheduler else prepared_sandbox(course) as sandbox:
        # These load while the sandbox warms up.
        from grader._homework.run import grade as run
        from grader.cli._class_table import print_report, progress_bar

        options = run.Options(tuple(student or ()), jobs, force, not no_sandbox, scheduler, dry_run, newest_rule)
        report = run.grade(course, _name(assignment), options, progress_bar, prepared=sandbox)
    if junit:
        from grader.cli._junit import write_junit

        write_junit(junit, report)
    if as_json:
        print_json(report.as_json())
    else:
        print_report(report)


def extend(
    assignment: AssignmentArgument,
    student: StudentArgument,
    date: Annotated[str, typer.Argument(metavar="DATE", help="2027-03-08 or 2027-03-08T18:00, in the course's zone.")],
    note: Annotated[str, typer.Option(metavar="TEXT", help="The reason, for the record.")] = "",
    by: ByOption = None,
) -> None:
    """Give one student a later deadline, before or after they hand in."""
    from grader._course.folder import open_course
    from grader._course.toml_tables import read_deadline
    from grader._homework.decision_log import Extend

    course, until = open_course(), read_deadline(date)
    quiz = course.settings.quizzes.get(assignment)
    if quiz and quiz.is_homework:
        mark = _extend_homework(course, assignment, student, until, note, by)
    else:
        mark = _decide(course, assignment, student, Extend(until), note, by)
    print(f"The deadline of {student} is now {course.moment(until).astimezone(course.zone):%Y-%m-%d %H:%M:%S %Z}.")
    _tell(mark)


def settle(
    assignment: AssignmentArgument,
    student: StudentArgument,
    points: Annotated[str | None, typer.Option(metavar="N", help="The final mark, with no late penalty.")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Mark someone else's notebook as this student's.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take the decision back.")] = False,
    note: Annotated[str, typer.Option(metavar="TEXT", help="The reason. The student reads it too.")] = "",
    by: ByOption = None,
) -> None:
    """Decide a submission that needs review. A later hand-in is judged afresh."""
    from assignments.internal import InputError
    from grader._course.folder import open_course
    from grader._homework.decision_log import Settle

    if [points is not None, accept, undo].count(True) != 1:
        raise InputError("Give one of --points N, --accept and --undo.")
    try:
        number = None if points is None else float(points.replace(",", "."))
    except ValueError:
        raise InputError(f"--points takes a number, like 7.5, not {points!r}.") from None
    mark = _decide(open_course(), assignment, student, Settle(number, accept), note, by)
    if accept:
        print(f"Accepted. `gabarito grade {_name(assignment)}` will mark it against {student}'s own variant.")
    else:
        _tell(mark)


def _decide(course: "Course", assignment: str, student: str, change: "Change", why: str, by: str | None) -> "Mark":
    from grader._homework.assignment import Assignment
    from grader._homework.decisions import decide

    opened = Assignment.open(course, _name(assignment), only=student)
    opened.require(student)
    seen = opened.record(student).version()
    return decide(course, opened.name, student, change, who=signature(by), why=why, seen=seen)


def _extend_homework(course: "Course", name: str, student: str, until: datetime, why: str, by: str | None) -> "Mark":
    from grader._course.folder import open_course
    from grader._marks.assessments import named_assessments
    from grader._quizzes.homework import extensions

    named_assessments(course, [name])  # refuses a name that an assignment has too
    closed = extensions.extend(course, name, student, until, who=signature(by), why=why)
    print_warnings([f"{student} has seen the key of {exercise}, so that question stays closed." for exercise in closed])
    return named_assessments(open_course(course.root), [name])[0].mark_of(student)


def _name(assignment: str) -> str:
    return assignment.rstrip("/")


def _tell(mark: "Mark") -> None:
    from grader.cli._class_table import in_a_line

    print(f"{mark.student}: {in_a_line(mark)}")
