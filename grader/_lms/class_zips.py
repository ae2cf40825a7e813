"""One zip of every student's handout or feedback page, laid out for Moodle's upload of feedback files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from assignments.internal import InputError
from grader._course.contents import Files, zipped
from grader._course.folder import Course
from grader._course.issued import handout_files, read_issued
from grader._feedback import holds_keys
from grader._homework import solutions
from grader._homework.assignment import Assignment
from grader._homework.staleness import stale
from grader._lms.participants import Participants, read_worksheet
from grader._lms.systems.moodle import feedback_folder


@dataclass(frozen=True)
class ZipReport:
    for_moodle: bool  # if not, the folders are named by student id
    students: tuple[str, ...]
    no_file: tuple[str, ...]
    no_participant: tuple[str, ...]
    unknown_rows: tuple[str, ...]


def zip_handouts(course: Course, assignment: str, worksheet: Path | None) -> tuple[bytes, ZipReport]:
    """As issued: a copy in `handouts/` may since have been tried out, and saved with its answers."""
    issued = filter(None, (read_issued(course.root, assignment, student) for student in course.roster))
    files = {each.student: handout_files(course.root, each) for each in issued}
    if not files:
        raise InputError(f"Nobody has a handout of {assignment}. Run `gabarito release {assignment}`.")
    return _zip(course, assignment, files, worksheet)


def zip_feedback(course: Course, assignment: str, worksheet: Path | None) -> tuple[bytes, ZipReport]:
    pages = {student: solutions.page_of(course, assignment, student) for student in course.roster}
    files = {student: page for student, page in pages.items() if page}
    if not files:
        raise InputError(f"Nobody has feedback on {assignment}. Run `gabarito grade {assignment}`.")
    opened = Assignment.open(course, assignment)
    behind = stale(opened)
    early = solutions.left_on_disk(opened.keys, assignment, list(files))
    if old := files.keys() & {*behind.ungraded, *behind.marks, *behind.pages, *early}:
        raise InputError(
            f"{len(old)} feedback page(s), such as that of {min(old)}, are older than the work, the marks, the "
            f"exercises or the settings. Run `gabarito grade {assignment}` first."
        )
    named = {student: {f"{assignment}.html": page} for student, page in files.items()}
    content, bundle = _zip(course, assignment, named, worksheet)
    for student in bundle.students:
        if holds_keys(files[student]):
            solutions.note_given(course, assignment, student, opened.keys.now)
    return content, bundle


def _zip(
    course: Course, assignment: str, files: Mapping[str, Files], worksheet: Path | None
) -> tuple[bytes, ZipReport]:
    known = Participants.load(course, assignment)
    unknown = known.learn(course, assignment, read_worksheet(course, worksheet)) if worksheet else []
    participants = {student: id_ for id_, student in known.inferred.items() if id_ not in known.students}
    participants |= {student: id_ for id_, student in known.students.items()}
    if worksheet and not known.students:
        raise InputError(f"No row of {worksheet} has the email or id of a student. Import a roster that has them.")
    known.save(course, assignment)
    sent = [student for student in files if student in participants] if participants else list(files)
    contents: dict[str, bytes] = {}
    for student in sent:
        folder = feedback_folder(course.roster[student].name, participants[student]) if participants else student
        contents |= {f"{folder}/{name}": content for name, content in files[student].items()}
    return zipped(contents), ZipReport(
        for_moodle=bool(participants),
        students=tuple(sent),
        no_file=tuple(student for student in course.roster if student not in files),
        no_participant=tuple(student for student in files if participants and student not in participants),
        unknown_rows=tuple(person.label for person in unknown),
    )
