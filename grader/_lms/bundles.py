"""One zip of every student's handout or feedback page, laid out for Moodle's upload of feedback files."""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from assignments._errors import InputError
from grader._course.folder import Course
from grader._lms.moodle import Participants, read_worksheet


@dataclass(frozen=True)
class Bundle:
    for_moodle: bool  # if not, the folders are named by student id
    students: tuple[str, ...]
    no_file: tuple[str, ...]
    no_participant: tuple[str, ...]
    unknown_rows: tuple[str, ...]


def bundle(
    course: Course, assignment: str, files_of: Callable[[str], list[Path]], worksheet: Path | None, remedy: str
) -> tuple[bytes, Bundle]:
    """`files_of` lists a student's files, and `remedy` says how to make them if nobody has any."""
    files = {student: files_of(student) for student in course.roster}
    if not any(files.values()):
        raise InputError(f"There is nothing to send for {assignment}. {remedy}")
    known = Participants.load(course, assignment)
    unknown = known.learn(course, assignment, read_worksheet(worksheet)) if worksheet else []
    participants = {student: id_ for id_, student in (known.inferred | known.students).items()}
    participants |= {student: id_ for id_, student in known.students.items()}
    if worksheet and not known.students:
        raise InputError(f"No row of {worksheet} has the email or id of a student. Import a roster that has them.")
    known.save(course, assignment)
    sent = [student for student in files if files[student] and (student in participants or not participants)]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in sent:
            folder = _moodle_folder(course.roster[student].name, participants[student]) if participants else student
            for path in files[student]:
                archive.writestr(f"{folder}/{path.name}", path.read_bytes())
    return packed.getvalue(), Bundle(
        for_moodle=bool(participants),
        students=tuple(sent),
        no_file=tuple(student for student in files if not files[student]),
        no_participant=tuple(student for student in files if participants and student not in participants),
        unknown_rows=tuple(person.label for person in unknown),
    )


def _moodle_folder(name: str, participant: str) -> str:
    """Moodle splits at underscores and reads the second piece, so the name must have none.

    Versions before 4.1 need the last underscore, and later ones accept it.
    """
    readable = re.sub(r"[\W_]+", " ", name)[:50].strip() or "Participant"
    return f"{readable}_{participant}_assignsubmission_file_"
