"""`gabarito export questions`: the bank as a file that an LMS imports."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from grader.cli._output import JsonFlag, LanguageOption, print_json, print_list, print_warnings

if TYPE_CHECKING:
    from assignments.internal.exercises import Bank

MAX_VARIANTS = 500


def register(app: typer.Typer) -> None:
    app.command()(questions)


def questions(
    format_name: Annotated[Literal["moodle", "qti"], typer.Option("--format", help="qti is for Canvas.")],
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help=".xml for Moodle, .zip for Canvas.")],
    variants: Annotated[int, typer.Option(min=1, max=MAX_VARIANTS, help="For each exercise.")] = 10,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Just this exercise or topic.")] = None,
    lang: LanguageOption = None,
    typed_entries: Annotated[
        bool, typer.Option("--typed-entries", help="In Moodle, a box for each entry, at the cost of more points.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write variants of each exercise, grouped so that the LMS draws one, and list what the format loses."""
    from datetime import UTC, datetime
    from functools import partial

    from assignments.internal import InputError
    from assignments.internal.tools import MOODLE, MOODLE_WITH_BOXES, QTI, draw_group
    from grader._course.files import write_whole
    from grader._course.folder import Course
    from grader._keys import Keys, telling

    course = Course.open()
    language, bank = lang or course.settings.language, course.bank
    if typed_entries and format_name != "moodle":
        raise InputError("--typed-entries goes with --format moodle.")
    moodle = MOODLE_WITH_BOXES if typed_entries else MOODLE
    form = moodle if format_name == "moodle" else QTI
    ids, drafts = _chosen(bank, only)
    groups = [draw_group(bank, id_, variants, partial(course.seed, "", ":lms", id_), form) for id_ in ids]
    written = [group for group in groups if group.variants]
    if not written:
        raise InputError(f"Nothing can be exported. {groups[0].exercise} is {groups[0].notes[0]}.")
    write_whole(output, form.write(written, course.settings.title, language))
    warnings = [f"{name} is a draft, and was left out." for name in drafts]
    warnings += telling.given_away(Keys(course, datetime.now(UTC)), [group.exercise for group in written])
    if as_json:
        report = [{"id": group.exercise, "variants": len(group.variants), "notes": group.notes} for group in groups]
        return print_json({"output": output, "exercises": report, "warnings": warnings})
    for note in sorted({note for group in groups for note in group.notes}):
        print_list(note[0].upper() + note[1:], [", ".join(group.exercise for group in groups if note in group.notes)])
    print_warnings(warnings)
    print(f"Wrote {sum(len(group.variants) for group in written)} variants of {len(written)} exercises to {output}.")


def _chosen(bank: "Bank", only: list[str] | None) -> tuple[list[str], list[str]]:
    """The exercises to export, and the drafts to leave out. A draft that is asked for by name is an error."""
    from assignments.internal import InputError

    ids: list[str] = []
    for name in only or ():
        bank.refuse_draft(name)
        ids += [name] if name in bank else [entry.id for entry in bank if entry.topic == name] or [bank[name].id]
    ids = list(dict.fromkeys(ids or bank.ids))
    if not ids:
        raise InputError("This course has no exercise yet. Start one with `gabarito new exercise NAME`.")
    drafts = [name for name in ids if name in bank.drafts]
    if drafts == ids:
        bank.refuse_draft(drafts[0])
    return [name for name in ids if name not in drafts], drafts
