"""`gabarito roster`: who is enrolled."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli._output import ByOption, JsonFlag, SectionOption, print_json, print_list, print_table, signature

OTHER_ENCODING = {"cp1252": "gbk", "gb18030": "cp1252"}


def register(app: typer.Typer) -> None:
    roster = typer.Typer(help="Import, list and withdraw students.", no_args_is_help=True)
    roster.command("import")(import_)
    roster.command("list")(list_)
    roster.command()(withdraw)
    app.add_typer(roster, name="roster")


def import_(
    file: Annotated[Path, typer.Argument(help="CSV or xlsx: your LMS's gradebook, or the columns id,name.")],
    encoding: Annotated[str | None, typer.Option(help="Such as gbk or cp1252, if names come out garbled.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Add and update students from a class list. Nobody is ever removed."""
    from dataclasses import asdict

    from grader._course.folder import Course
    from grader._lms.enrol import import_roster

    course = Course.open()
    result = import_roster(course, file, encoding)
    if as_json:
        return print_json(asdict(result))
    print_list("Added", [f"{student.id}  {student.name}  {student.email}".strip() for student in result.added])
    print_list("Changed", [f"{c.id}  {c.field}: {c.old or '(none)'} -> {c.new}" for c in result.changed])
    print_list("Left out", result.left_out)
    absent = [f"{id_}  {course.everyone[id_].name}" for id_ in result.absent]
    print_list("Not in this file, and still enrolled (if they left, run `gabarito roster withdraw ID`)", absent)
    withdrawn = [f"{id_}  {course.everyone[id_].name}" for id_ in result.withdrawn]
    print_list(
        "In this file, and still withdrawn (if they are back, run `gabarito roster withdraw ID --undo`)", withdrawn
    )
    has_section_dates = any(each.sections for each in course.settings.assignments.values())
    if has_section_dates and any(change.field == "section" for change in result.changed):
        print("A student in a new section gets its dates, also for past work. Check that none became late.")
    if not encoding and (other := OTHER_ENCODING.get(result.encoding or "")):
        print(f"The file was read as {result.encoding}. Only if names are garbled, import it with --encoding {other}.")
    changed = len({change.id for change in result.changed})
    print(f"{len(result.added)} added, {changed} changed, {result.unchanged} unchanged.")


def list_(
    section: SectionOption = None,
    withdrawn: Annotated[bool, typer.Option("--withdrawn", help="Those who were withdrawn, by whom and when.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the students."""
    from dataclasses import asdict
    from datetime import datetime

    from assignments.internal import InputError
    from grader._course.folder import Course

    if withdrawn and section:
        raise InputError("Give --section or --withdrawn, not both.")
    course = Course.open().narrowed(section)
    gone = [student for student in course.everyone.values() if student.is_withdrawn]
    students = gone if withdrawn else list(course.roster.values())
    if as_json:
        print_json([asdict(student) for student in students])
    elif not students:
        print("Nobody is withdrawn." if withdrawn else "Nobody is enrolled. Run `gabarito roster import FILE`.")
    elif withdrawn:
        rows = []
        for student in gone:
            last = student.withdrawals[-1]
            rows.append(
                (student.id, student.name, last.who, course.local_time(datetime.fromisoformat(last.when)), last.why)
            )
        print_table(("Id", "Name", "By", "When", "Reason"), rows)
    elif course.sections:
        print_table(("Id", "Name", "Email", "Section"), ((s.id, s.name, s.email, s.section) for s in students))
    else:
        print_table(("Id", "Name", "Email"), ((s.id, s.name, s.email) for s in students))
    if gone and not (as_json or withdrawn):
        print(f"{len(gone)} withdrawn: see `gabarito roster list --withdrawn`.")


def withdraw(
    students: Annotated[list[str], typer.Argument(metavar="ID...", help="As `gabarito roster list` shows them.")],
    undo: Annotated[bool, typer.Option("--undo", help="Take them back, with all their work and marks.")] = False,
    note: Annotated[str, typer.Option(metavar="TEXT", help="The reason, for the record.")] = "",
    by: ByOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Take students out of exports, statistics and sign-in. Their work is kept."""
    from dataclasses import asdict

    from grader._course import roster
    from grader._course.folder import Course

    changed = roster.withdraw(Course.open().root, students, undo=undo, who=signature(by), why=note)
    if as_json:
        return print_json([asdict(student) for student in changed])
    print_list("Back in the class" if undo else "Withdrawn", [f"{each.id}  {each.name}" for each in changed])
    print("`gabarito status` shows what they still need." if undo else "Their work is kept. --undo takes them back.")
