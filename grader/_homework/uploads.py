"""A student's own handouts and hand-ins."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta

from assignments.internal import carried_ids
from grader._access.identity import Identity, student_id
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.contents import zipped
from grader._course.folder import Course
from grader._course.handins import Version, read_handin, store_handin, versions, versions_on_disk
from grader._course.issued import Issued, handout_files, issued_path, read_issued, read_plan, released
from grader._homework import solutions, version_marks
from grader._homework.assignment import assignment_title
from grader._judge.repair.reading import Unreadable, as_notebook, read_notebook
from grader._judge.repair.template import without_spacing
from grader._keys import Keys
from grader._nbgrader.deadlines import Deadlines, opens_later

MAX_BYTES = 20 * 10**6
VERSIONS_A_DAY = 30


@dataclass(frozen=True)
class Receipt:
    assignment: str
    version: int
    received_at: datetime | None  # None for a version collected from a source that gave no time
    digest: str
    late: bool


@dataclass(frozen=True)
class OwnAssignment:
    name: str
    title: str  # plain
    due: datetime | None  # this student's
    receipts: tuple[Receipt, ...]  # oldest first; the last one counts
    is_overdue: bool  # a version that is handed in now would be late


@dataclass(frozen=True)
class StudentDownload:
    name: str
    content: bytes


def assignments(site: Site, who: Identity) -> tuple[OwnAssignment, ...]:
    student = student_id(site, who)
    return tuple(assignment(site, who, name) for name in released(site.root) if _is_open(site, student, name))


def assignment(site: Site, who: Identity, name: str) -> OwnAssignment:
    course, student = site.course, student_with(site, who, name)
    title = assignment_title(course, name, read_plan(course.root, name))
    deadlines = Deadlines.read(course, name, only=student)
    kept = enumerate(versions_on_disk(course, student, name), 1)
    receipts = tuple(_receipt(deadlines, student, name, number, version) for number, version in kept)
    return OwnAssignment(name, title, deadlines.of(student), receipts, deadlines.has_passed(student, site.now()))


def handout(site: Site, who: Identity, name: str) -> StudentDownload:
    """The notebook, or a zip of it and its data files."""
    files = handout_files(site.root, _own(site, who, name))
    return StudentDownload(*files.popitem()) if len(files) == 1 else StudentDownload(f"{name}.zip", zipped(files))


def hand_in(
    site: Site, who: Identity, name: str, content: bytes, confirmed: bool = False, arrived: datetime | None = None
) -> Receipt:
    """An untouched handout replaces work, or uses up a try, only once the student has `confirmed` it.

    The deadline is compared with when the file `arrived`: waiting for a busy server costs the student no time.
    """
    course, now, issued = site.course, arrived or site.now(), _own(site, who, name)
    student, keys = issued.student, Keys(course, now, issued.student)
    _require_own_notebook(content, issued)
    deadlines = Deadlines.read(course, name, only=student)
    # The last version is the one graded, so these would replace a good mark with a zero or with a copy of the key.
    due, cutoff = deadlines.of(student), course.settings.late_policy(name).cutoff_days
    if due and cutoff is not None and deadlines.has_passed(student, now) and now > due + timedelta(days=cutoff):
        raise Refused("past-cutoff")
    if solutions.could_copy_keys(keys, name, student):
        raise Refused("solutions-published")
    if version_marks.has_had_last_try(keys, name, student):
        raise Refused("last-try-used")
    recent = [each for each in versions(course, student, name) if each.when and each.when > now - timedelta(days=1)]
    if len(recent) >= VERSIONS_A_DAY:
        raise Refused("too-many-uploads", limit=VERSIONS_A_DAY)
    if not confirmed and _is_untouched(content, issued):
        if _has_handed_in_work(course, issued):
            raise Refused("untouched", version=len(versions_on_disk(course, student, name)))
        if version_marks.tries_left(course, student, name):
            raise Refused("untouched-uses-a-try")
    stored = store_handin(course, student, name, {f"{name}.ipynb": content}, now, "site")
    return _receipt(deadlines, student, name, stored.number, stored.version)


def student_with(site: Site, who: Identity, name: str) -> str:
    """The visitor's id, if they have this assignment. Its name comes from them, so ask before it joins a path."""
    student = student_id(site, who)
    if name not in released(site.root) or not _is_open(site, student, name):
        raise Refused("no-assignment")
    return student


def _is_open(site: Site, student: str, name: str) -> bool:
    return issued_path(site.root, name, student).is_file() and not opens_later(site.course, name, student, site.now())


def _own(site: Site, who: Identity, name: str) -> Issued:
    issued = read_issued(site.root, name, student_with(site, who, name))
    if issued is None:
        raise Refused("no-assignment")
    return issued


def _require_own_notebook(content: bytes, issued: Issued) -> None:
    if len(content) > MAX_BYTES:
        raise Refused("file-too-large", limit=MAX_BYTES // 10**6)
    try:
        notebook = read_notebook(content, issued.assignment)
        text = "\n".join([json.dumps(notebook.metadata), *(cell.source for cell in notebook.cells)])
    except (Unreadable, RecursionError):
        raise Refused("not-a-notebook") from None
    if issued.variant_id not in carried_ids(text):
        raise Refused("not-your-notebook")


def _is_untouched(content: bytes, issued: Issued) -> bool:
    """Whether it holds no text that the handout lacks. Running or saving it in another editor adds none."""
    try:
        sent = read_notebook(content, issued.assignment)
    except (Unreadable, RecursionError):
        return False
    given = {without_spacing(cell.source) for cell in as_notebook(issued.notebook, issued.assignment).cells}
    return all(without_spacing(cell.source) in given for cell in sent.cells if cell.source.strip())


def _has_handed_in_work(course: Course, issued: Issued) -> bool:
    handin = read_handin(course, issued.student, issued.assignment)
    return handin is not None and not all(_is_untouched(content, issued) for content in handin.files.values())


def _receipt(deadlines: Deadlines, student: str, name: str, number: int, version: Version) -> Receipt:
    late = version.when is not None and deadlines.has_passed(student, version.when)
    return Receipt(name, number, version.when, version.digest, late)
