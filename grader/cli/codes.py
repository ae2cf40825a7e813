"""`gabarito codes`: access codes for the course site."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli._output import JsonFlag, print_json, print_table, warn_of_replaced_secret

if TYPE_CHECKING:
    from grader._access.identity import StaffRole
    from grader._access.site import Site

Output = Annotated[Path | None, typer.Option(help="Write a .csv or .xlsx file, for a mail merge, instead of printing.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Access codes for the course site.", no_args_is_help=True)
    for command in (issue, export, reset, instructor, assistant):
        group.command()(command)
    app.add_typer(group, name="codes")


def issue(output: Output = None, as_json: JsonFlag = False) -> None:
    """Give a code to each student who has none, and show those new codes."""
    from assignments.internal import InputError
    from grader._access import codes
    from grader._access.site import Site

    with Site() as site:
        if not site.course.roster:
            raise InputError("The roster is empty. Run `gabarito roster import FILE` first.")
        issued = codes.issue(site)
        _show(site, issued, output, as_json, "Everyone has a code already. `gabarito codes export` shows them.")


def export(output: Output = None, as_json: JsonFlag = False) -> None:
    """Show every student's current code."""
    from grader._access import codes
    from grader._access.site import Site

    with Site() as site:
        _show(site, codes.export(site), output, as_json, "No student has a code. Run `gabarito codes issue`.")


def reset(student: str, as_json: JsonFlag = False) -> None:
    """Replace a student's code, and sign them out everywhere. Their work stays."""
    from grader._access import codes
    from grader._access.site import Site

    with Site() as site:
        _show(site, {student: codes.reset(site, student)}, None, as_json)


def instructor(
    name: str,
    remove: Annotated[bool, typer.Option("--remove", help="End this instructor's access.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give an instructor a new code, shown this once. NAME signs their changes to marks."""
    _staff_code("instructor", name, remove, as_json)


def assistant(
    name: str,
    remove: Annotated[bool, typer.Option("--remove", help="End this assistant's access.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give an assistant, who can only mark and answer requests, a new code. NAME signs their marks."""
    _staff_code("assistant", name, remove, as_json)


def _staff_code(role: "StaffRole", name: str, remove: bool, as_json: bool) -> None:
    from grader._access import codes
    from grader._access.site import Site

    with Site() as site:
        if remove:
            codes.remove_staff(site, role, name)
        code = None if remove else codes.staff(site, role, name)
    if as_json:
        print_json({"name": name, "code": code})
    else:
        print(
            f"{name} can no longer sign in."
            if remove
            else f"{code}\nGive it to {name}. It is shown only once, and replaces any earlier code."
        )


def _show(site: "Site", codes: dict[str, str], output: Path | None, as_json: bool, if_none: str = "") -> None:
    warn_of_replaced_secret(site.course)
    columns = ("id", "name", "email", "code")
    roster = site.course.roster
    rows = [(student, roster[student].name, roster[student].email, code) for student, code in codes.items()]
    if output and rows:
        from grader._lms.grade_table import as_csv, as_xlsx

        encode = as_xlsx if output.suffix.lower() == ".xlsx" else as_csv
        output.touch(mode=0o600)
        output.write_bytes(encode([columns, *rows]))
    if as_json:
        print_json([dict(zip(columns, row, strict=True)) for row in rows])
    elif not rows:
        print(if_none)
    elif output:
        print(f"Wrote {len(rows)} codes to {output}. Send each student their own, then delete the file.")
    else:
        print_table(columns, rows)
