"""The marks and feedback that a student sees for their own hand-ins. `version_marks` says which they may see."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from assignments.internal import InputError
from grader._access.identity import Identity
from grader._access.refusals import Refused, say
from grader._access.site import Site
from grader._course.contents import digest
from grader._course.folder import Course
from grader._course.handins import read_handin
from grader._course.timestamps import TIMESTAMP, read_timestamp
from grader._feedback import holds_keys, with_notice
from grader._homework import solutions, uploads, version_marks
from grader._homework.assignment import Assignment
from grader._homework.results import read_result
from grader._homework.run.feedback import draw_again
from grader._homework.stoppages import is_stopped
from grader._homework.uploads import Receipt, StudentDownload
from grader._homework.version_marks import VersionMark
from grader._keys import Keys

# "automatic" points leave out marks by hand and the late penalty. "hidden" is past the limit of `instant_feedback`.
VersionState = Literal["final", "so-far", "automatic", "held", "marking", "waiting", "hidden", "none"]


@dataclass(frozen=True)
class VersionRow:
    receipt: Receipt
    state: VersionState
    points: float | None = None
    out_of: float = 0.0
    has_page: bool = False  # see `on_upload`


@dataclass(frozen=True)
class SettledMark:
    points: float
    out_of: float
    why: str


@dataclass(frozen=True)
class OwnVersions:
    rows: tuple[VersionRow, ...]  # oldest first; the last one counts
    has_feedback: bool  # see `feedback`
    tries: int  # 0 without marks on upload
    tries_left: int
    stopped: bool  # marking on upload does not work at present
    settled: SettledMark | None  # a published mark that has no feedback page, as for work done on paper


def standing(site: Site, who: Identity, name: str) -> OwnVersions:
    course, student = site.course, uploads.student_with(site, who, name)
    receipts, keys = uploads.assignment(site, who, name).receipts, Keys(course, site.now(), student)
    tries, left = course.settings.assignment(name).instant_feedback, version_marks.tries_left(course, student, name)
    stopped = bool(left and is_stopped(course, name, student))
    everything = version_marks.all_published(keys, name, student)
    marks = {mark.version: mark for mark in version_marks.read_marks(course, student, name)}
    rows = []
    for receipt in receipts:
        mark = marks.get(receipt.digest)
        if mark and (mark.instant or everything or (left and mark.points is None)):
            rows.append(_automatic(course, student, receipt, mark))
        elif receipt is not receipts[-1]:
            rows.append(VersionRow(receipt, "none"))
        elif left:
            rows.append(
                VersionRow(receipt, "marking" if not stopped and _can_be_marked(course, student, name) else "waiting")
            )
        else:
            rows.append(VersionRow(receipt, "hidden" if tries else "waiting"))
    if tries and rows and rows[-1].state in ("automatic", "held") and _is_being_stored(course, student, name):
        rows[-1] = VersionRow(
            receipts[-1], "marking"
        )  # so that the browser asks again, and gets the page and the whole mark
    published = _published_page(keys, name, student) is not None
    if rows and published and rows[-1].state != "marking":
        rows[-1] = _with_published_mark(Assignment.open(course, name, student, keys.now), student, rows[-1])
    has_feedback = published or any(row.has_page for row in rows)
    settled = None if published else _published_settlement(keys, name, student)
    return OwnVersions(tuple(rows), has_feedback, tries, left, stopped, settled)


def feedback(site: Site, who: Identity, name: str) -> StudentDownload:
    """The published page, or else that of the last version that was marked on upload."""
    course, student, now = site.course, uploads.student_with(site, who, name), site.now()
    keys = Keys(course, now, student)
    page = _published_page(keys, name, student)
    if page is None:
        with_pages = [row.receipt.version for row in standing(site, who, name).rows if row.has_page]
        return on_upload(site, who, name, max(with_pages, default=0))
    receipts = uploads.assignment(site, who, name).receipts
    about = _version_of_published_page(course, student, name, receipts)
    if solutions.holds_secret_keys(keys, name, student, page):
        assignment = Assignment.open(course, name, student, now)
        drawn = draw_again(assignment, assignment.record(student))
        if drawn is None:
            raise Refused("no-feedback")
        page = drawn[1]
    else:
        with suppress(InputError):  # the page can be read even while the gradebook is lost
            page = _page_with_new_penalty(Assignment.open(course, name, student, now), student) or page
    if holds_keys(page):
        solutions.note_given(course, name, student, now)
    return StudentDownload(
        f"{name}.html", with_notice(page, _which_version(course, about, receipts)) if about else page
    )


def on_upload(site: Site, who: Identity, name: str, version: int) -> StudentDownload:
    """The page of a version that was marked on upload."""
    course, student = site.course, uploads.student_with(site, who, name)
    receipts = uploads.assignment(site, who, name).receipts
    marks = {mark.version: mark for mark in version_marks.read_marks(course, student, name)}
    receipt = next((each for each in receipts if each.version == version), None)
    if receipt is None or receipt.digest not in marks or not _has_page(course, student, name, marks[receipt.digest]):
        raise Refused("no-feedback")
    page = version_marks.page_path(course, student, name, receipt.digest).read_bytes()
    notice = f"{_which_version(course, receipt, receipts)} {say('page-automatic', course.settings.language)}"
    return StudentDownload(f"{name}.html", with_notice(page, notice))


def _published_page(keys: Keys, name: str, student: str) -> bytes | None:
    course = keys.course
    if not course.settings.assignment(name).publish_feedback:
        return None
    try:
        page = course.feedback(student, name).read_bytes()
    except FileNotFoundError:
        return None
    if version_marks.all_published(keys, name, student):
        return page
    # Look at which version the page is about: the student may have handed in another a moment ago.
    result = read_result(course.paths.result(student, name))
    was_shown = (
        result and result.page == digest(page) and version_marks.was_shown(course, student, name, result.submission)
    )
    return page if was_shown else None


def _published_settlement(keys: Keys, name: str, student: str) -> SettledMark | None:
    if not version_marks.is_published(keys, name, student):
        return None
    try:
        assignment = Assignment.open(keys.course, name, student, keys.now)
    except InputError:  # receipts are listed even while the gradebook is lost
        return None
    settle, why = assignment.record(student).settlement
    return None if settle.points is None else SettledMark(settle.points, assignment.max_points, why)


def _page_with_new_penalty(assignment: Assignment, student: str) -> bytes | None:
    """A deadline that is moved in course.toml counts at once, but the page on disk waits for `grade`."""
    record = assignment.record(student)
    result = record.current_result
    if result is None or result.penalty == assignment.mark_from_result(record, result).mark.penalty:
        return None
    drawn = draw_again(assignment, record)
    return drawn[1] if drawn else None


def _automatic(course: Course, student: str, receipt: Receipt, mark: VersionMark) -> VersionRow:
    has_page = _has_page(course, student, receipt.assignment, mark)
    if mark.held:
        return VersionRow(receipt, "held", has_page=has_page)
    return VersionRow(receipt, "automatic", mark.points, mark.out_of, has_page)


def _has_page(course: Course, student: str, name: str, mark: VersionMark) -> bool:
    return mark.instant and version_marks.page_path(course, student, name, mark.version).is_file()


def _can_be_marked(course: Course, student: str, name: str) -> bool:
    handin = read_handin(course, student, name)
    return handin is not None and not handin.problem


def _is_being_stored(course: Course, student: str, name: str) -> bool:
    """A version's points are written before its result and its pages."""
    handin, result = read_handin(course, student, name), read_result(course.paths.result(student, name))
    if handin is None or handin.problem or is_stopped(course, name, student):
        return False
    return result is None or result.submission != handin.digest


def _with_published_mark(assignment: Assignment, student: str, row: VersionRow) -> VersionRow:
    record = assignment.record(student)
    keys, name = assignment.keys, assignment.name
    was_shown = version_marks.was_shown(assignment.course, student, name, record.digest)
    if not (was_shown or version_marks.all_published(keys, name, student)):
        return row
    mark = assignment.mark(record).mark
    if mark.status == "graded":
        return VersionRow(row.receipt, "final", mark.points, mark.max_points)
    if mark.status == "needs-review":
        return VersionRow(row.receipt, "held")
    if mark.provisional is not None:
        return VersionRow(row.receipt, "so-far", mark.provisional, mark.max_points)
    return VersionRow(row.receipt, "waiting")


def _version_of_published_page(
    course: Course, student: str, name: str, receipts: tuple[Receipt, ...]
) -> Receipt | None:
    """The result tells which. For a page by stock nbgrader or an earlier Gabarito, its timestamp.txt does."""
    result, handin = read_result(course.paths.result(student, name)), read_handin(course, student, name)
    if receipts and result and handin and result.submission == handin.digest:
        return receipts[-1]
    marks = version_marks.read_marks(course, student, name)
    versions = {mark.version for mark in marks if result and mark.handin == result.submission}
    when = None
    with suppress(InputError, FileNotFoundError):
        when = read_timestamp(course.feedback(student, name).with_name(TIMESTAMP).read_bytes())
    matching = (each for each in reversed(receipts) if each.digest in versions or (when and each.received_at == when))
    return next(matching, None)


def _which_version(course: Course, receipt: Receipt, receipts: tuple[Receipt, ...]) -> str:
    lang, last = course.settings.language, receipts[-1].version
    date = course.time_to_show(receipt.received_at, lang) if receipt.received_at else "—"
    counts = say("page-counts", lang) if receipt.version == last else say("page-replaced", lang, version=last)
    return f"{say('page-of-version', lang, version=receipt.version, date=date)} {counts}"
