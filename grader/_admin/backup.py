"""A whole course in one zip, taken while its site runs, and the way back."""

import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from assignments.internal import InputError
from grader._course.files import read_record
from grader._course.folder import SECRET_FILE, Course
from grader._store.store import ELSEWHERE_FILE, STORE_FILE, Store
from grader._store.transfer import copy_store

MANIFEST = "gabarito-backup.json"
GRADEBOOK = "gradebook.db"
HAND_INS = ("history", "submitted")
NOT_COURSE_WORK = (".git", ".venv", "__pycache__")
MAX_FILES = 10_000_000


@dataclass(frozen=True)
class Backup:
    taken_at: str
    files: int
    rows: dict[str, int]
    has_secret: bool
    links: list[str]  # left out, since they may lead anywhere


def back_up(course: Course, output: Path) -> Backup:
    output = output.resolve()
    if output.exists():
        raise InputError(f"{output} exists, and a backup never replaces a file. Choose another name.")
    if output.is_relative_to(course.root):
        raise InputError("A backup holds the secret and every mark. Write it outside the course folder.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".backup-") as scratch:
        draft = Path(scratch, "draft.zip")
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            taken_at = datetime.now(UTC).isoformat(timespec="seconds")
            rows = _add_databases(course, archive, Path(scratch))
            links = _add_files(course.root, archive)
            names = archive.namelist()
            backup = Backup(taken_at, len(names), rows, SECRET_FILE in names, links)
            archive.writestr(MANIFEST, json.dumps({"format": 1, **vars(backup)}))
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.rename(output)
    return backup


def restore(backup: Path, folder: Path) -> Backup:
    """Unpacks into a new folder, wholly or not at all. The store comes back as SQLite."""
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty, and a restore never replaces files. Name a new folder.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".restore-") as scratch:
        draft = Path(scratch, "course")
        try:
            with zipfile.ZipFile(backup) as archive:
                members = archive.infolist()
                if MANIFEST not in archive.namelist():
                    raise InputError(f"{backup} was not written by `gabarito backup`.")
                if len(members) > MAX_FILES or sum(m.file_size for m in members) > shutil.disk_usage(scratch).free:
                    raise InputError(f"{backup} does not fit on the disk of {folder}. Restore it elsewhere.")
                found = Backup(**read_record(Path(archive.extract(MANIFEST, scratch))))
                for member in members:
                    if member.filename != MANIFEST:
                        Path(archive.extract(member, draft)).chmod(member.external_attr >> 16 & 0o777 | 0o400)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(f"{backup} is damaged or is no zip ({error}). Use another backup.") from error
        if folder.exists():  # it may be the working folder, or a mount point
            for path in list(draft.iterdir()):
                shutil.move(path, folder)
        else:
            draft.rename(folder)
    return found


def _add_databases(course: Course, archive: zipfile.ZipFile, scratch: Path) -> dict[str, int]:
    """Their files cannot just be copied while someone writes to them."""
    rows = {}
    if Store.exists(course):
        with Store.of(course) as live, Store(scratch / STORE_FILE) as copy:
            rows = copy_store(live, copy)
        archive.write(scratch / STORE_FILE, STORE_FILE)
    if (gradebook := course.root / GRADEBOOK).exists():
        try:
            with closing(sqlite3.connect(gradebook)) as old, closing(sqlite3.connect(scratch / GRADEBOOK)) as new:
                old.backup(new)
        except sqlite3.DatabaseError as error:
            raise InputError(f"{gradebook} cannot be read ({error}). Restore it, or move it away.") from error
        archive.write(scratch / GRADEBOOK, GRADEBOOK)
    return rows


def _add_files(root: Path, archive: zipfile.ZipFile) -> list[str]:
    databases = {name + end for name in (STORE_FILE, GRADEBOOK) for end in ("", "-wal", "-shm", "-journal", "-lock")}
    others = [path for path in sorted(root.iterdir()) if path.name not in {*databases, ELSEWHERE_FILE, *HAND_INS}]
    links = _add(root, others, archive)
    # Uploads wait meanwhile, keeping their time of arrival, so the history and the submitted version agree.
    with FileLock(root / "history" / ".lock") if (root / "history").is_dir() else nullcontext():
        return links + _add(root, [root / name for name in HAND_INS], archive)


def _add(root: Path, paths: list[Path], archive: zipfile.ZipFile) -> list[str]:
    links = []
    for path in _walk(paths):
        name = path.relative_to(root).as_posix()
        if path.is_symlink():
            links.append(name)
        else:
            try:
                archive.write(path, name)
            except FileNotFoundError:
                continue  # a draft that its writer has just renamed
    return links


def _walk(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if path.name in NOT_COURSE_WORK:
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir():
            yield from _walk(sorted(path.glob("*")))
