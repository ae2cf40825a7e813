"""Sorting a download's files into parcels: what one person sent, and what the names say of who that is."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Literal

from grader._lms.downloads import Download, DownloadedFile

Origin = Literal["moodle", "canvas", "repository", "folder", "file"]

_MOODLE = re.compile(r".*?_(?P<id>[0-9]+)_assignsubmission_(?:file|onlinetext)_?(?P<name>.*)", re.DOTALL)
# Canvas keeps `_<digits>_` out of the student's name, so the first such pair is its own. The name may be garbled.
_CANVAS = re.compile(r"(?:[^ ]*?_)??(?P<late>LATE_)?(?P<id>[0-9]+)_(?P<serial>[0-9]{1,20})_(?P<name>.+)", re.DOTALL)
_COPY = re.compile(r" ?\(([0-9]{1,4})\)$")


@dataclass(frozen=True, eq=False)
class Item:
    entry: DownloadedFile
    name: PurePosixPath  # within the parcel, without the LMS's prefix
    serial: int | None = None  # Canvas's file id, which rises with time
    late: bool = False

    @property
    def is_notebook(self) -> bool:
        """Browsers and editors add `.txt` or `.json`."""
        return ".ipynb" in self.name.name.lower()


@dataclass(frozen=True)
class Parcel:
    origin: Origin
    sender: str  # the LMS's id, or the name of the folder or file
    place: PurePosixPath  # where it lies in the download
    items: tuple[Item, ...]


def parcels(download: Download, is_student: Callable[[str], bool]) -> list[Parcel]:
    items: dict[tuple[Origin, str, PurePosixPath], list[Item]] = defaultdict(list)
    for entry in download.entries:
        origin, sender, place, item = _sort(entry, download.repositories, is_student)
        items[origin, sender, place].append(item)
    merged: dict[object, Parcel] = {}
    for (origin, sender, place), found in items.items():
        key = (origin, sender) if origin in ("moodle", "canvas") else place
        first = merged.get(key, Parcel(origin, sender, place, ()))
        merged[key] = replace(first, items=(*first.items, *found))
    return list(merged.values())


def _sort(
    entry: DownloadedFile, repositories: frozenset[PurePosixPath], is_student: Callable[[str], bool]
) -> tuple[Origin, str, PurePosixPath, Item]:
    """The outermost clue wins, since students choose the names further in."""
    parts = entry.path.parts
    for depth, part in enumerate(parts, 1):
        place, rest = PurePosixPath(*parts[:depth]), parts[depth:]
        if place in repositories:
            return "repository", part, place, Item(entry, PurePosixPath(*rest))
        if (found := _MOODLE.fullmatch(part)) and (found["name"] or rest):
            return "moodle", found["id"], place, Item(entry, PurePosixPath(found["name"], *rest))
        if rest and is_student(part):
            return "folder", part, place, Item(entry, PurePosixPath(*rest))
    if found := _CANVAS.fullmatch(entry.path.name):
        item = Item(entry, PurePosixPath(found["name"]), int(found["serial"]), bool(found["late"]))
        return "canvas", found["id"], entry.path, item
    return "file", entry.path.stem, entry.path, Item(entry, PurePosixPath(entry.path.name))


def without_copy_number(stem: str) -> str:
    return _COPY.sub("", stem)


def copy_number(name: PurePosixPath) -> int:
    """Browsers save a second `rnn.ipynb` as `rnn (1).ipynb`."""
    found = _COPY.search(name.stem)
    return int(found[1]) if found else 0


def commit_time(repository: Path, files: list[str]) -> datetime | None:
    """When any of the files was last committed, by the student's own clock; None if git cannot tell."""
    # These settings keep the repository's own configuration from running a program or fetching anything.
    git = ["git", "--literal-pathspecs", f"--git-dir={repository / '.git'}", "-c", "protocol.allow=never"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(
            [*git, "--no-pager", "log", "-1", "--no-show-signature", "--format=%ct", "--", *files],
            capture_output=True,
            timeout=60,
            env=environment,
            check=True,
        )
        return datetime.fromtimestamp(int(done.stdout), UTC)
    except (OSError, ValueError, OverflowError, subprocess.SubprocessError):
        return None
