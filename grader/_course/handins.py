"""The one way to read and write a hand-in. Every version is kept in `history/`, and the latest also in `submitted/`."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock

from assignments.internal import InputError
from grader._course.contents import Files, digest, digest_files, read_checkpoints, read_folder, replace_folder
from grader._course.files import flush, is_there, read_record, write_record
from grader._course.folder import Course
from grader._course.timestamps import TIMESTAMP, read_timestamp, timestamp_file

# nbgrader's exchange needs these beside the feedback. They are not the student's work, and their code never sees them.
STAMPS = (TIMESTAMP, "submission_secret.txt")
MAX_NAME_BYTES = 255
MAX_DEPTH = 20

Effect = Literal["new", "replaced", "retimed", "unchanged", "earlier"]


@dataclass(frozen=True)
class HandIn:
    """What lies in a student's folder in `submitted/`."""

    digest: str  # results and decisions name the hand-in by it
    files: Files = field(default_factory=dict)
    stamps: Files = field(default_factory=dict)
    problem: str = ""  # why it cannot be marked
    inaccessible: bool = False  # the problem is this machine's, and says nothing of the work
    checkpoints: Files = field(default_factory=dict)  # not in the digest: opening the notebook in Jupyter makes one


@dataclass(frozen=True)
class Version:
    digest: str  # of the files; it names their folder in the history
    when: datetime | None  # in UTC; None where the source gave no time
    source: str
    serial: int | None = None  # the source's own rising number, which orders versions that have no time

    def follows(self, other: "Version") -> bool:
        """Of two versions that neither time nor serial can order, the one that arrived last counts."""
        if self.when and other.when:
            return self.when >= other.when
        if self.serial is not None and other.serial is not None:
            return self.serial >= other.serial
        return True


@dataclass(frozen=True)
class StoredVersion:
    version: Version
    number: int  # from 1, oldest first
    outcome: Effect  # what happened to `submitted/`; "earlier" means that a later version stays there


@contextmanager
def handins_locked(course: Course) -> Iterator[None]:
    """No hand-in changes meanwhile. A course without `history/` has no writer, and is left without that folder."""
    with ExitStack() as stack:
        if (course.root / "history").is_dir():
            with suppress(PermissionError):  # a user who may only read the course
                stack.enter_context(FileLock(course.root / "history" / ".lock", mode=0o664))
        yield


def read_handin(course: Course, student: str, assignment: str) -> HandIn | None:
    paths, folder = course.paths, course.submitted(student, assignment)
    try:
        with handins_locked(course):
            if paths.is_linked(student, assignment):
                raise InputError(f"{folder} is reached through a link, which is not followed. Put the files there.")
            if not is_there(folder) or not any(folder.iterdir()):
                return None
            files = read_folder(folder, paths.ignore)
            checkpoints = read_checkpoints(folder, files)
    except (InputError, OSError) as error:
        problem = str(error).replace(f"{paths.root}{os.sep}", "")
        return HandIn(digest(problem), problem=problem, inaccessible=isinstance(error, PermissionError))
    stamps = {name: files.pop(name) for name in STAMPS if name in files}
    return HandIn(digest_files(files), files, stamps, checkpoints=checkpoints)


def version_digest(files: Files) -> str:
    total = hashlib.sha256()
    for name in sorted(files):
        total.update(name.encode(errors="replace") + b"\0" + hashlib.sha256(files[name]).digest())
    return total.hexdigest()[:16]


def versions(course: Course, student: str, assignment: str) -> list[Version]:
    """Oldest first: the last is the one to be graded."""
    index = history_folder(course, student, assignment) / "versions.json"
    rows = read_record(index)["versions"] if is_there(index) else []
    return [Version(**row | {"when": row["when"] and datetime.fromisoformat(row["when"])}) for row in rows]


def versions_on_disk(course: Course, student: str, assignment: str) -> list[Version]:
    """Like `versions`, with what someone has since put in `submitted/` by hand, which is then the one graded."""
    with handins_locked(course):
        known = versions(course, student, assignment)
        try:
            found = _put_there_by_hand(known, course.submitted(student, assignment))
        except (InputError, OSError):  # grading reports it to the instructor
            return known
    return [*known, found[0]] if found else known


def store_handin(
    course: Course,
    student: str,
    assignment: str,
    files: Files,
    when: datetime | None,
    source: str,
    *,
    serial: int | None = None,
    bulk: bool = False,
) -> StoredVersion:
    """Keeps `files` (relative path to content) as a version, and submits them unless a later version is there.

    All is on disk when this returns. The same files sent again keep their first time, so a second click after the
    deadline costs nothing. Neither holds for a `bulk` download: it can be collected again, and its times are final.
    """
    files = {name: content for name, content in files.items() if name.casefold() != TIMESTAMP}
    _check(student, assignment, files)
    arrived = Version(version_digest(files), when and course.moment(when), source, serial)
    history, submitted = history_folder(course, student, assignment), course.submitted(student, assignment)
    history.mkdir(parents=True, exist_ok=True)
    with handins_locked(course):
        before = versions(course, student, assignment)
        known = _with_hand_edits(before, submitted, history)
        _put(history / arrived.digest, files, durable=not bulk)
        after, place, outcome = _insert(known, arrived, retime=bulk)
        latest = after[-1]
        stamp = {TIMESTAMP: timestamp_file(latest.when)} if latest.when else {}
        _put(submitted, _read(history / latest.digest) | stamp, durable=not bulk)
        # The index comes last, so whatever differs from it in `submitted/` is newer, even after a killed run.
        if after != before:
            rows = [asdict(version) | {"when": version.when and version.when.isoformat()} for version in after]
            write_record(history / "versions.json", {"versions": rows}, durable=not bulk)
        if not bulk:
            flush([history, *history.parents[:3], *submitted.parents[:2]])
    return StoredVersion(after[place], place + 1, outcome)


def _insert(known: list[Version], arrived: Version, retime: bool) -> tuple[list[Version], int, Effect]:
    last = len(known) - 1
    if not known:
        return [arrived], 0, "new"
    latest, same = known[last], (arrived.digest, arrived.serial)
    # Newest first; a version seen before changes nothing, even under a repair made by hand.
    for place, version in reversed(list(enumerate(known))):
        if (version.digest, version.serial) == same and arrived.when in (None, version.when):
            return known, place, "unchanged" if place == last else "earlier"
    if latest.digest == arrived.digest:
        if not arrived.when or (latest.when and not retime):
            return known, last, "unchanged"
        return [*known[:last], replace(latest, when=arrived.when)], last, "retimed"
    place = len(known)
    while place and not arrived.follows(known[place - 1]):
        place -= 1
    return [*known[:place], arrived, *known[place:]], place, "replaced" if place > last else "earlier"


def _with_hand_edits(known: list[Version], submitted: Path, history: Path) -> list[Version]:
    """What someone put in `submitted/` by hand becomes the latest version, so that it is never lost."""
    found = _put_there_by_hand(known, submitted)
    if found is None:
        return known
    version, files = found
    _put(history / version.digest, files, durable=True)
    return [*known, version]


def _put_there_by_hand(known: list[Version], submitted: Path) -> tuple[Version, Files] | None:
    files = _read(submitted)
    stamp = files.pop(TIMESTAMP, b"")
    if not files:
        return None
    try:
        found = Version(version_digest(files), read_timestamp(stamp), "submitted/")
    except InputError as error:
        raise InputError(f"In {submitted}, {error}") from None
    if known and (known[-1].digest, known[-1].when) == (found.digest, found.when):
        return None
    return found, files


def _check(student: str, assignment: str, files: Files) -> None:
    if not files:
        raise InputError("There is no file to hand in.")
    for name in (student, assignment, *files):
        parts = name.split("/")
        if len(parts) > (MAX_DEPTH if name in files else 1) or any(
            part in ("", ".", "..") or "\\" in part or "\0" in part or ":" in part or _too_long(part) for part in parts
        ):
            raise InputError(f"{name!r} cannot be the name of a handed-in file or its folder. Rename it.")
        if name in files and any("/".join(parts[:depth]) in files for depth in range(1, len(parts))):
            raise InputError(f"{name!r} lies in a folder that has the name of another file. Rename it.")


def _too_long(name: str) -> bool:
    return len(name.encode(errors="replace")) > MAX_NAME_BYTES


def history_folder(course: Course, student: str, assignment: str) -> Path:
    return course.root / "history" / student / assignment


def _read(folder: Path) -> dict[str, bytes]:
    return read_folder(folder) if is_there(folder) and folder.is_dir() else {}


def _put(folder: Path, files: Files, durable: bool) -> None:
    if _read(folder) != files:
        replace_folder(folder, files, durable)
