"""`gabarito backup`, `restore` and `copy-store`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from grader.cli._output import JsonFlag, print_json, print_table, warn_of_replaced_secret


def register(app: typer.Typer) -> None:
    app.command()(backup)
    app.command()(restore)
    app.command("copy-store")(copy_store)


def backup(file: Path, as_json: JsonFlag = False) -> None:
    """Write the whole course, with its secret and store, to a zip. The site may keep running."""
    from assignments.internal import InputError
    from grader._admin.backup import back_up
    from grader._course.folder import Course

    course = Course.open()
    made = back_up(course, file)
    with suppress(InputError):  # a damaged course is worth backing up too
        warn_of_replaced_secret(course)
    if as_json:
        return print_json(vars(made))
    print(f"Wrote {made.files} files to {file}. Exam attempts in it: {made.rows.get('attempts', 0)}.")
    print(
        "It holds the course secret: keep it private." if made.has_secret else "Keep GABARITO_SECRET: it is not inside."
    )
    if made.links:
        print_table(["Left out, as links or outside the course folder"], [[link] for link in made.links])


def restore(file: Path, folder: Annotated[Path, typer.Argument(metavar="DIR")], as_json: JsonFlag = False) -> None:
    """Unpack a backup into a new course folder."""
    from grader._admin.backup import restore

    found = restore(file, folder)
    if as_json:
        return print_json(vars(found))
    print(f"Restored the course as of {found.taken_at} into {folder}.")
    if found.rows:
        print("Its store is gabarito.db. To use PostgreSQL, run `gabarito copy-store` there into an empty database.")
    if not found.has_secret:
        print("The backup holds no secret: set GABARITO_SECRET as before.")


def copy_store(
    url: Annotated[str, typer.Argument(envvar="GABARITO_DATABASE_URL", help="postgresql://user@host/database")],
    as_json: JsonFlag = False,
) -> None:
    """Copy gabarito.db into an empty PostgreSQL database. Stop the site first."""
    from assignments.internal import InputError
    from grader._course.folder import Course
    from grader._store import transfer
    from grader._store.store import STORE_FILE, Store

    course = Course.open()
    if not (course.root / STORE_FILE).exists():
        raise InputError(f"There is no {STORE_FILE} to copy. Set GABARITO_DATABASE_URL and start the site.")
    with Store(course.root / STORE_FILE) as source, Store.of(course, url) as target:
        rows = transfer.copy_store(source, target)
        target.note_if_postgresql(course)
    if as_json:
        return print_json(rows)
    print_table(["Table", "Rows"], rows.items())
    print(f"Copied to {target.name}. Keep GABARITO_DATABASE_URL set for every command; {STORE_FILE} is unchanged.")
