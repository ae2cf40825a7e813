"""Moodle's gradebook export and zips. Its grading worksheet is in `moodle_worksheet`."""

import re

from grader._course.roster import Student
from grader._lms.sheets import Sheet
from grader._lms.systems.base import FileName, KnownStudents, Lms, Sender

_FILE = re.compile(r".*?_(?P<id>[0-9]+)_assignsubmission_(?:file|onlinetext)_?(?P<name>.*)", re.DOTALL)
_POINTS = re.compile(r"[(（](real|实数|分数)[)）]$", re.IGNORECASE)
_ACTIVITY = re.compile(r"^(assignment|tarefa|作业) ?[:：] ?", re.IGNORECASE)


class Moodle(Lms):
    name = "Moodle"
    upload_advice: tuple[str, ...] = ("In Moodle, choose Grades > Import, and map only the filled columns.",)
    unknown_sender_advice = "Give a new grading worksheet with --worksheet, and check that the sender is on the roster"
    reads_a_decimal_point = True  # and in English it takes 7,5 for 7

    def wrote(self, sheet: Sheet) -> bool:
        return any(map(_POINTS.search, sheet.headings))

    def title(self, heading: str) -> str:
        """`Assignment: rnn (Real)`."""
        return _ACTIVITY.sub("", super().title(heading))

    def read_file_name(self, name: str, is_folder: bool) -> FileName | None:
        found = _FILE.fullmatch(name)
        return FileName(found["id"], found["name"]) if found and (found["name"] or is_folder) else None

    def sender(self, known: KnownStudents, file: FileName) -> Sender | None:
        student = known.participants.get(file.sender) or known.course.directory.find("moodle", file.sender)
        return Sender(student, "Moodle id") if student else None

    def is_someone_else(self, known: KnownStudents, student: Student, file: FileName) -> bool:
        return student.id in known.in_worksheet


def feedback_folder(name: str, participant: str) -> str:
    """Moodle splits at underscores and reads the second piece, so the name must have none.

    Versions before 4.1 need the last underscore, and later ones accept it.
    """
    readable = re.sub(r"[\W_]+", " ", name)[:50].strip() or "Participant"
    return f"{readable}_{participant}_assignsubmission_file_"
