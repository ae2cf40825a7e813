"""Sorting a download's files by who sent them, as far as the names of files and folders tell."""

import os
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from grader._lms.downloads import Download, DownloadedFile
from grader._lms.systems import SYSTEMS
from grader._lms.systems.base import FileName, Lms

_COPY = re.compile(r" ?\(([0-9]{1,4})\)$")


@dataclass(frozen=True, eq=False)
class SentFile:
    entry: DownloadedFile
    name: PurePosixPath  # as the student had it, without what the LMS adds
    serial: int | None = None  # Canvas's file id, which rises with time
    late: bool = False

    @property
    def is_notebook(self) -> bool:
        """Browsers and editors add `.txt` or `.json`."""
        return ".ipynb" in self.name.name.lower()


@dataclass(frozen=True)
class SentFiles:
    """All that one person sent; or one attempt, where the LMS keeps attempts apart."""

    origin: str  # an LMS's name in lower case, "repository", "folder" or "file"
    named: FileName  # outside an LMS, its sender is the name of the folder or file
    place: PurePosixPath  # where it lies in the download
    files: tuple[SentFile, ...]
    lms: Lms | None = None

    @classmethod
    def loose(cls, entry: DownloadedFile) -> "SentFiles":
        file = SentFile(entry, PurePosixPath(entry.path.name))
        return cls("file", FileName(entry.path.stem, entry.path.name), entry.path, (file,))


def by_sender(download: Download, is_student: Callable[[str], bool]) -> list[SentFiles]:
    readings = [_readings(entry, download.repositories, is_student) for entry in download.entries]
    # A student's own file name can look like another LMS's, so the LMS that fits most files is taken.
    fits = Counter(reading.origin for possible in readings for reading in possible)
    own_files = {name for lms in SYSTEMS if fits[lms.name.lower()] for name in lms.own_files}
    groups: dict[object, list[SentFiles]] = defaultdict(list)
    for possible in readings:
        best = max(possible, key=lambda reading: fits[reading.origin])
        if best.lms:
            groups[best.origin, best.named.sender, best.named.attempt].append(best)
        elif best.place.name not in own_files:
            groups[best.place].append(best)
    return [_joined(group) for group in groups.values()]


def _joined(group: list[SentFiles]) -> SentFiles:
    """A receipt changes with the grade, so it is kept only as the sign of a hand-in that has no files."""
    work = [each for each in group if not each.named.is_receipt] or group
    return replace(work[0], files=tuple(file for each in work for file in each.files))


def _readings(
    entry: DownloadedFile, repositories: frozenset[PurePosixPath], is_student: Callable[[str], bool]
) -> list[SentFiles]:
    """The ways to read one file's path. The outermost clue wins, since students choose the names further in."""
    parts = entry.path.parts
    for depth, part in enumerate(parts, 1):
        place, rest = PurePosixPath(*parts[:depth]), parts[depth:]
        inside = (SentFile(entry, PurePosixPath(*rest)),)
        if place in repositories:
            return [SentFiles("repository", FileName(part, ""), place, inside)]
        readings = []
        for lms in SYSTEMS:
            if named := lms.read_file_name(part, is_folder=bool(rest)):
                file = SentFile(entry, PurePosixPath(named.own_name, *rest), named.serial, named.late)
                readings.append(SentFiles(lms.name.lower(), named, place, (file,), lms))
        if readings:
            return readings
        if rest and is_student(part):
            return [SentFiles("folder", FileName(part, ""), place, inside)]
    return [SentFiles.loose(entry)]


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
