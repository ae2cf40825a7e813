"""Blackboard's gradebook and zip. It knows a student by user name, and a column by the id that ends its heading."""

import re
from contextlib import suppress
from datetime import datetime

from grader._course.roster import Student
from grader._lms.sheets import Sheet
from grader._lms.systems.base import FileName, KnownStudents, Lms, Sender

# `rnn [Total Pts: 100 Score] |12345`. The words in brackets are translated, and Ultra may leave them out.
_HEADING = re.compile(r"(?P<title>.*?) ?(?:\[(?P<points>[^\[\]]*)\])? ?\|[0-9]+")
_NOT_POINTS = re.compile(r"up to|Percentage|Letter|Text|Complete|até|Porcentagem|Letra|百分比|字母|文本", re.IGNORECASE)
# `<assignment>_<user name>_attempt_<time>_<file>`, where "attempt" is translated, and a receipt `..._<time>.txt`.
_FILE = re.compile(
    r"(?P<sender>[^_]*_.{1,300}?)_[^_]{1,40}_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?P<name>.+))", re.DOTALL
)


class Blackboard(Lms):
    name = "Blackboard"
    upload_advice = (
        "In Blackboard's gradebook, choose Upload. The file holds only the students' ids and the filled columns.",
        "In those columns a cell that was left as it was is uploaded too, so fill a fresh download.",
    )
    unknown_sender_advice = (
        "Import Blackboard's gradebook as the roster, or collect the file renamed to STUDENT_ID.ipynb"
    )
    no_mark = ("Needs Grading", "In Progress")
    uploads_every_cell = True

    def wrote(self, sheet: Sheet) -> bool:
        return "Last Access" in sheet.headings or any(map(_HEADING.fullmatch, sheet.headings))

    def is_test_student(self, name: str, number: str, login: str) -> bool:
        return login.endswith("_previewuser")

    def title(self, heading: str) -> str:
        found = _HEADING.fullmatch(heading)
        return found["title"] if found else heading

    def maximum(self, sheet: Sheet, column: int) -> tuple[int, str] | None:
        number = re.search(r"[0-9][0-9.,]*", _about_points(sheet.headings[column]))
        if number is None:
            return None
        return sheet.header, re.sub(r"(?<=^[1-9])[.,](?=[0-9]{3}\b)", "", number[0])  # 1,000 is a thousand

    def problem_with_column(self, heading: str) -> str:
        if _NOT_POINTS.search(_about_points(heading)):
            return f"{heading!r} does not take points. In Blackboard, show it as a Score, and download it again."
        return ""

    def is_needed_in_upload(self, heading: str) -> bool:
        return heading.casefold() in ("last access", "availability")

    def read_file_name(self, name: str, is_folder: bool) -> FileName | None:
        found = _FILE.fullmatch(name)
        if is_folder or not found:
            return None
        when = None
        with suppress(ValueError):
            when = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")  # noqa: DTZ007
        own_name = found["name"] or "receipt.txt"
        return FileName(found["sender"], own_name, attempt=found["time"], when=when, is_receipt=not found["name"])

    def sender(self, known: KnownStudents, file: FileName) -> Sender | None:
        """Both the assignment's title and the user name may hold underscores, so the longest known name is taken."""
        words = file.sender.split("_")
        for start in range(1, len(words)):
            login = "_".join(words[start:])
            if student := known.course.directory.first(("login", login), ("id", login), ("email", login)):
                return Sender(student, "user name", is_certain=start == 1)
        return None

    def is_someone_else(self, known: KnownStudents, student: Student, file: FileName) -> bool:
        return "login" in student.lms_ids


def _about_points(heading: str) -> str:
    found = _HEADING.fullmatch(heading)
    return (found["points"] or "") if found else ""
