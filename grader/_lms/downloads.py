"""The files of a zip or a folder, listed and checked before any of them is read."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from assignments.internal import InputError
from grader._course.handins import MAX_DEPTH

MAX_FILES = 200_000
MAX_FILE_BYTES = 100_000_000
MAX_TOTAL_BYTES = 10_000_000_000
MAX_RATIO = 200  # unpacked to packed, for archives that unpack to more than one largest file
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


@dataclass(frozen=True)
class DownloadedFile:
    path: PurePosixPath
    size: int
    modified: tuple[int, ...]  # says when a file was copied, not when it was handed in; it only breaks ties
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Download:
    entries: tuple[DownloadedFile, ...]
    skipped: tuple[tuple[str, str], ...] = ()  # (path, reason)
    repositories: frozenset[PurePosixPath] = frozenset()


@contextmanager
def open_download(path: Path) -> Iterator[Download]:
    if path.is_dir():
        yield _walk(path)
    elif not path.is_file():
        raise InputError(f"{path} does not exist. Give a zip, a folder or a notebook.")
    elif path.suffix.lower() == ".ipynb":
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB. Clear its outputs.")
        yield Download((DownloadedFile(PurePosixPath(path.name), path.stat().st_size, (), path.read_bytes),))
    else:
        with path.open("rb") as stream:
            yield Download(_unzip(stream, str(path), path.stat().st_size, MAX_TOTAL_BYTES))


def unpacked(entry: DownloadedFile) -> tuple[DownloadedFile, ...]:
    """The files of a zip that a student handed in. Zips inside that one stay closed."""
    inner = _unzip(io.BytesIO(entry.read()), entry.path.name, entry.size, MAX_FILE_BYTES)
    return tuple(replace(found, path=entry.path.parent / found.path) for found in inner)


def _unzip(stream: IO[bytes], name: str, packed: int, limit: int) -> tuple[DownloadedFile, ...]:
    try:
        archive = zipfile.ZipFile(stream)
    except _DAMAGE as error:
        raise InputError(f"{name} is not a whole zip file ({error}). Download it again.") from error
    members = archive.infolist()
    total = sum(member.file_size for member in members)
    if len(members) > MAX_FILES or total > limit:
        raise InputError(f"{name} holds over {MAX_FILES:,} files or {limit // 10**6:,} MB. Download it in parts.")
    if total > max(MAX_FILE_BYTES, MAX_RATIO * packed):
        raise InputError(f"{name} unpacks to over {MAX_RATIO} times its size, which no real work does. It is refused.")
    entries = []
    for member in members:
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if problem := _problem(member, path):
            raise InputError(f"{name} is refused: {member.filename[:200]!r} {problem}. Take that file out of it.")
        is_folder = member.filename.endswith(("/", "\\")) or not path.parts
        if not is_folder and not any(map(_is_clutter, path.parts)):
            entries.append(
                DownloadedFile(path, member.file_size, member.date_time, partial(_read, archive, member, name))
            )
    return tuple(entries)


def _problem(member: zipfile.ZipInfo, path: PurePosixPath) -> str | None:
    if path.is_absolute() or ".." in path.parts or re.match("[A-Za-z]:/", str(path)):
        return "points outside the archive"
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        return "is a link or a device"
    if member.flag_bits & 1:
        return "needs a password"
    # The other methods unpack a whole block at once, whatever size the entry declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by a method other than deflate"
    if member.file_size > MAX_FILE_BYTES:
        return f"is over {MAX_FILE_BYTES // 10**6} MB"
    if len(path.parts) > MAX_DEPTH:
        return f"is over {MAX_DEPTH} folders deep"
    return None


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged at {member.filename!r} ({error}). Download it again.") from error


def _is_clutter(name: str) -> bool:
    """Moodle's folders begin with the student's name, and "." stands in for a name that someone does not have."""
    if "_assignsubmission_" in name:
        return name.startswith("._")
    return name.startswith(".") or name in _CLUTTER


def _walk(root: Path) -> Download:
    entries, skipped, repositories = [], [], set()
    # A checkout dates its files afresh, so each clone would prefer another.
    tracked = any((folder / ".git").exists() for folder in (root.resolve(), *root.resolve().parents))

    def unreadable(error: OSError) -> None:
        skipped.append((os.path.relpath(error.filename, root), str(error.strerror)))

    for folder, subfolders, names in os.walk(root, onerror=unreadable):
        here = PurePosixPath(Path(folder).relative_to(root).as_posix())
        if ".git" in subfolders:
            repositories.add(here)
        subfolders[:] = sorted(name for name in subfolders if not _is_clutter(name))
        for name in sorted(name for name in (*names, *subfolders) if not _is_clutter(name)):
            path = Path(folder, name)
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode):
                if len(here.parts) + 1 >= MAX_DEPTH:
                    subfolders.remove(name)
                    skipped.append((str(here / name), f"over {MAX_DEPTH} folders deep"))
            elif not stat.S_ISREG(status.st_mode):
                skipped.append((str(here / name), "a link or a device, which is never followed"))
            elif status.st_size > MAX_FILE_BYTES:
                skipped.append((str(here / name), f"over {MAX_FILE_BYTES // 10**6} MB"))
            else:
                dated = not tracked and repositories.isdisjoint((here / name).parents)
                modified = (int(status.st_mtime),) if dated else ()
                entries.append(DownloadedFile(here / name, status.st_size, modified, path.read_bytes))
        if len(entries) > MAX_FILES:
            raise InputError(f"{root} holds over {MAX_FILES:,} files. Give the folder that holds just the hand-ins.")
    return Download(tuple(entries), tuple(skipped), frozenset(repositories))
