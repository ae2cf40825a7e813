"""What each version of a hand-in earned automatically, and which of that its student may see.

It is kept in `history/<student>/<assignment>/marks.json`. A version that was marked on upload also has its feedback
page there. That page never holds a key, a mark by hand or a comment.
"""

from dataclasses import asdict, dataclass
from pathlib import Path

from grader._course.files import is_there, read_record, write_record, write_whole
from grader._course.folder import Course
from grader._course.handins import history_folder, read_handin, versions, versions_on_disk
from grader._course.marks import total
from grader._homework import solutions
from grader._homework.record import StudentRecord
from grader._judge.job import Outcome
from grader._keys import Keys
from grader._nbgrader.deadlines import Deadlines


@dataclass(frozen=True)
class VersionMark:
    """Before any mark by hand or late penalty."""

    version: str  # its `Version.digest`
    handin: str  # its `HandIn.digest`
    points: float | None  # None if nothing could be marked
    out_of: float
    held: bool
    instant: bool  # it is one of the `instant_feedback` versions, whose marks the student sees at once


def read_marks(course: Course, student: str, name: str) -> list[VersionMark]:
    path = _path(course, student, name)
    return [VersionMark(**row) for row in read_record(path)["marks"]] if is_there(path) else []


def tries_left(course: Course, student: str, name: str) -> int:
    used = sum(mark.instant for mark in read_marks(course, student, name))
    return max(0, course.settings.assignment(name).instant_feedback - used)


def awaits_instant_mark(course: Course, name: str, record: StudentRecord) -> bool:
    """Whether a hand-in should be shown to its student at once, and has not been."""
    if not course.settings.assignment(name).instant_feedback or not tries_left(course, record.student, name):
        return False
    marks = read_marks(course, record.student, name)
    return not any(mark.handin == record.digest and (mark.instant or mark.points is None) for mark in marks)


def note_mark(course: Course, name: str, record: StudentRecord, outcome: Outcome) -> VersionMark | None:
    """Call under the lock of the results. A version uses up a try only if there are scores to show for it."""
    student = record.student
    if not (course.settings.assignment(name).instant_feedback or _was_uploaded(course, student, name)):
        return None
    listed, handin = versions_on_disk(course, student, name), read_handin(course, student, name)
    if not listed or handin is None or handin.digest != record.digest:
        return None  # replaced while it was being marked
    marks = {mark.version: mark for mark in read_marks(course, student, name)}
    version, scores = listed[-1].digest, outcome.scores
    shown_before = version in marks and marks[version].instant
    marks[version] = VersionMark(
        version=version,
        handin=record.digest,
        points=total(score.points for score in scores) if scores else None,
        out_of=total(score.max_points for score in scores),
        held=outcome.status == "needs-review",
        instant=shown_before or bool(scores and tries_left(course, student, name)),
    )
    write_record(_path(course, student, name), {"marks": [asdict(mark) for mark in marks.values()]})
    return marks[version]


def page_path(course: Course, student: str, name: str, version: str) -> Path:
    return history_folder(course, student, name) / f"{version}.html"


def save_page(course: Course, student: str, name: str, version: str, page: bytes) -> None:
    if page:
        write_whole(page_path(course, student, name, version), page)


def all_published(keys: Keys, name: str, student: str) -> bool:
    """Whether the student may see the mark of any version.

    With marks on upload, publishing waits for the deadline, or it would give them tries without limit. After the
    deadline, `has_had_last_try` keeps the limit.
    """
    settings = keys.course.settings.assignment(name)
    if not settings.publish_feedback or not settings.instant_feedback:
        return settings.publish_feedback
    deadlines = Deadlines.read(keys.course, name, only=student)
    return deadlines.has_passed(student, keys.now) or solutions.could_copy_keys(keys, name, student)


def is_published(keys: Keys, name: str, student: str) -> bool:
    """Whether the student may see their mark, with marks by hand: that of the version that counts."""
    course = keys.course
    if not course.settings.assignment(name).publish_feedback:
        return False
    if all_published(keys, name, student):
        return True
    handin = read_handin(course, student, name)
    return handin is None or was_shown(course, student, name, handin.digest)


def has_had_last_try(keys: Keys, name: str, student: str) -> bool:
    """Whether they have handed in a version past the limit, and may see its mark all the same."""
    course = keys.course
    if not course.settings.assignment(name).instant_feedback or tries_left(course, student, name):
        return False
    shown = {mark.version for mark in read_marks(course, student, name) if mark.instant}
    listed = versions_on_disk(course, student, name)
    return bool(listed) and listed[-1].digest not in shown and all_published(keys, name, student)


def was_shown(course: Course, student: str, name: str, handin: str) -> bool:
    return any(mark.instant and mark.handin == handin for mark in read_marks(course, student, name))


def _was_uploaded(course: Course, student: str, name: str) -> bool:
    return any(version.source == "site" for version in versions(course, student, name))


def _path(course: Course, student: str, name: str) -> Path:
    return history_folder(course, student, name) / "marks.json"
