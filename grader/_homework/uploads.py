"""A student's own handouts, hand-ins and feedback."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta

from assignments.internal import carried_ids
from assignments.internal.exercises import notebook_text
from grader._access.identity import Identity, student_id
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.handins import Version, store_handin, versions
from grader._course.issued import Issued, issued_path, read_issued, read_plan, released
from grader._feedback import holds_keys
from grader._homework import solutions
from grader._homework.assignment import Assignment
from grader._homework.run.feedback import draw_again
from grader._judge.repair.reading import Unreadable, read_notebook
from grader._keys import Keys, shown
from grader._nbgrader.deadlines import Deadlines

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
class Homework:
    name: str
    title: str  # plain
    due: datetime | None  # this student's
    receipts: tuple[Receipt, ...]  # oldest first
    has_feedback: bool


@dataclass(frozen=True)
class Download:
    name: str
    content: bytes


def assignments(site: Site, who: Identity) -> tuple[Homework, ...]:
    course, student = site.course, student_id(site, who)
    found = []
    for name in released(course.root):
        if issued_path(course.root, name, student).is_file() and (plan := read_plan(course.root, name)):
            deadlines = Deadlines.read(course, name, only=student)
            kept = enumerate(versions(course, student, name), 1)
            receipts = tuple(_receipt(deadlines, student, name, *each) for each in kept)
            title = course.settings.assignment(name).title or plan.title
            found.append(Homework(name, title, deadlines.of(student), receipts, _has_feedback(course, student, name)))
    return tuple(found)


def handout(site: Site, who: Identity, name: str) -> Download:
    return Download(f"{name}.ipynb", notebook_text(_own(site, who, name).notebook).encode())


def feedback(site: Site, who: Identity, name: str) -> Download:
    course, student = site.course, _own(site, who, name).student
    if not _has_feedback(course, student, name):
        raise Refused("no-feedback")
    page, now = course.feedback(student, name).read_bytes(), site.now()
    if solutions.may_tell_too_much(Keys(course, now, student), name, student, page):
        assignment = Assignment.open(course, name, student, now)
        drawn = draw_again(assignment, assignment.record(student))
        if drawn is None:
            raise Refused("no-feedback")
        page = drawn[1]
    if holds_keys(page):
        shown.note_shown(course.root, name, student, now)
    return Download(f"{name}.html", page)


def hand_in(site: Site, who: Identity, name: str, content: bytes) -> Receipt:
    course, now, issued = site.course, site.now(), _own(site, who, name)
    student = issued.student
    _require_own_notebook(content, issued)
    deadlines = Deadlines.read(course, name, only=student)
    # The last version is the one graded, so these would replace a good mark with a zero or with a copy of the key.
    due, cutoff = deadlines.of(student), course.settings.late_policy(name).cutoff_days
    if due and cutoff is not None and deadlines.has_passed(student, now) and now > due + timedelta(days=cutoff):
        raise Refused("past-cutoff")
    if solutions.could_copy_keys(Keys(course, now, student), name, student):
        raise Refused("solutions-published")
    recent = [each for each in versions(course, student, name) if each.when and each.when > now - timedelta(days=1)]
    if len(recent) >= VERSIONS_A_DAY:
        raise Refused("too-many-uploads", limit=VERSIONS_A_DAY)
    stored = store_handin(course, student, name, {f"{name}.ipynb": content}, now, "site")
    return _receipt(deadlines, student, name, stored.number, stored.version)


def _own(site: Site, who: Identity, name: str) -> Issued:
    """The name comes from the visitor, so it joins a path only once it is known to be an assignment's."""
    student = student_id(site, who)
    issued = read_issued(site.root, name, student) if name in released(site.root) else None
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


def _has_feedback(course: Course, student: str, name: str) -> bool:
    return course.settings.assignment(name).publish_feedback and course.feedback(student, name).is_file()


def _receipt(deadlines: Deadlines, student: str, name: str, number: int, version: Version) -> Receipt:
    late = version.when is not None and deadlines.has_passed(student, version.when)
    return Receipt(name, number, version.when, version.digest, late)
