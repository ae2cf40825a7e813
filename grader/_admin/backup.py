"""A whole course in one zip, taken while its site runs, and the way back."""

import json
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from filelock import FileLock

from assignments.internal import InputError
from grader._course.files import flush, is_there, read_record
from grader._course.folder import SECRET_FILE, Course
from grader._course.handins import handins_locked
from grader._course.locks import locked
from grader._nbgrader.gradebook import Gradebook
from grader._store.store import ELSEWHERE_FILE, STORE_FILE, Store
from grader._store.transfer import copy_store

MANIFEST = "gabarito-backup.json"
SCRATCH = ".backup-"
DATABASE_ENDINGS = ("", "-wal", "-shm", "-journal", "-lock")
NOT_COURSE_WORK = (".git", ".venv", "__pycache__")
MAX_FILES = 10_000_000


@dataclass(frozen=True)
class Backup:
    taken_at: str
    files: int
    rows: dict[str, int]
    has_secret: bool
    links: list[str]  # left out: links, which may lead anywhere, and parts of the course outside its folder


def back_up(course: Course, output: Path) -> Backup:
    output = output.resolve()
    if output.exists():
        raise InputError(f"{output} exists, and a backup never replaces a file. Choose another name.")
    if output.is_relative_to(course.root):
        raise InputError("A backup holds the secret and every mark. Write it outside the course folder.")
    output.parent.mkdir(parents=True, exist_ok=True)
    for lock in output.parent.glob(f"{SCRATCH}*/.lock"):
        with suppress(OSError), FileLock(lock, blocking=False):
            shutil.rmtree(lock.parent)
    with (
        _named_when_whole(output) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
    ):
        taken_at = datetime.now(UTC).isoformat(timespec="seconds")
        rows = _add_store(course, archive, output.parent)
        try:
            with _marks_locked(course):
                left_out = _add_files(course, archive)
        except PermissionError as error:
            raise InputError(
                f"{error.filename} cannot be read, so no backup was written. Run it as a user who can read that."
            ) from error
        names = archive.namelist()
        backup = Backup(taken_at, len(names), rows, SECRET_FILE in names, left_out)
        archive.writestr(MANIFEST, json.dumps({"format": 1, **vars(backup)}))
    return backup


@contextmanager
def _marks_locked(course: Course) -> Iterator[None]:
    """Grading and markers wait meanwhile, so that the gradebook, the results and the decisions agree."""
    with ExitStack() as stack:
        for folder in sorted(course.root.glob("results/[!.]*/")):
            with suppress(PermissionError):  # a user who may only read the course
                stack.enter_context(locked(folder, folder.name))
        yield


@contextmanager
def _named_when_whole(output: Path) -> Iterator[IO[bytes]]:
    """The draft has no name, so the system removes it if this process is killed."""
    try:
        descriptor = os.open(output.parent, os.O_TMPFILE | os.O_RDWR, 0o600)
    except (AttributeError, OSError):  # only Linux can give such a file a name, and not on every disk
        descriptor = None
    with tempfile.TemporaryFile(dir=output.parent) if descriptor is None else os.fdopen(descriptor, "r+b") as draft:
        yield draft
        draft.flush()
        os.fsync(draft.fileno())
        if descriptor is not None:
            with suppress(OSError):  # Python follows the link in /proc only if it is given a `src_dir_fd`
                os.link(f"/proc/self/fd/{descriptor}", output, src_dir_fd=descriptor)
                return
        with _scratch_folder(output.parent) as scratch:
            (whole := scratch / "backup.zip").touch(mode=0o600)
            draft.seek(0)
            with whole.open("wb") as copy:
                shutil.copyfileobj(draft, copy)
            flush([whole])
            whole.rename(output)


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """It is locked while in use. One that is not locked was left by a killed backup."""
    with tempfile.TemporaryDirectory(dir=parent, prefix=SCRATCH) as scratch, FileLock(Path(scratch, ".lock")):
        yield Path(scratch)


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


def _add_store(course: Course, archive: zipfile.ZipFile, beside: Path) -> dict[str, int]:
    """A database's file cannot just be copied while someone writes to it."""
    if not Store.exists(course):
        return {}
    with _scratch_folder(beside) as scratch:
        with Store.of(course) as live, Store(scratch / STORE_FILE) as copy:
            rows = copy_store(live, copy)
        archive.write(scratch / STORE_FILE, STORE_FILE)
    return rows


def _add_files(course: Course, archive: zipfile.ZipFile) -> list[str]:
    """Returns what was left out."""
    root, book = course.root, Gradebook(course.paths)
    submitted = course.submitted(".", ".")
    elsewhere = [str(path) for path in (submitted, book.file) if path and not path.is_relative_to(root)]
    if book.file is None:
        elsewhere.append(str(book.url))
    elif book.exists and book.file.is_relative_to(root):
        archive.writestr(book.file.relative_to(root).as_posix(), book.as_bytes())
    databases = {Path(f"{path}{end}") for path in (root / STORE_FILE, book.file) for end in DATABASE_ENDINGS}
    skipped = {*databases, root / ELSEWHERE_FILE}
    hand_ins = [path for path in (root / "history", submitted) if root in path.parents]
    links = _add(root, _walk([root], {*skipped, *hand_ins}), archive)
    # Uploads wait meanwhile, keeping their time of arrival, so the history and the submitted version agree.
    with handins_locked(course):
        return elsewhere + links + _add(root, _walk(hand_ins, skipped), archive)


def _add(root: Path, paths: Iterable[Path], archive: zipfile.ZipFile) -> list[str]:
    links = []
    for path in paths:
        name = path.relative_to(root).as_posix()
        if path.is_symlink():
            links.append(name)
        else:
            try:
                archive.write(path, name)
            except FileNotFoundError:
                continue  # a draft that its writer has just renamed
    return links


def _walk(paths: list[Path], skipped: set[Path]) -> Iterator[Path]:
    for path in paths:
        if path.name in NOT_COURSE_WORK or path in skipped:
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif is_there(path) and path.is_dir():
            yield from _walk(sorted(path.iterdir()), skipped)  # unlike glob, it raises for a folder that it cannot read
