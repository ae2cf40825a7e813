"""Canvas's gradebook and zip. Its `gradebook_importer.rb` takes every old or blank cell for a change."""

import re

from grader._course.roster import Student
from grader._lms.sheets import Sheet
from grader._lms.systems.base import FileName, KnownStudents, Lms, Roles, Sender
from grader._lms.text import letters_and_digits

# Canvas keeps `_<digits>_` out of the student's name, so the first such pair is its own. The name may be garbled.
_FILE = re.compile(r"(?:[^ ]*?_)??(?P<late>LATE_)?(?P<id>[0-9]+)_(?P<serial>[0-9]{1,20})_(?P<name>.+)", re.DOTALL)
_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")
_IDENTITY = "student lastname firstname id sisuserid sisloginid integrationid rootaccount section"
_TEST_STUDENTS = "studenttest teststudent testarestudante testealunode alunodeteste 测试学生 学生测试"


class Canvas(Lms):
    name = "Canvas"
    upload_advice = (
        "In Canvas, choose Grades > Import. The file holds only the students' ids and the filled columns.",
        "In those columns a cell that was left as it was is uploaded too, so fill a fresh export.",
    )
    unknown_sender_advice = (
        "Import Canvas's gradebook export as the roster, or collect the file renamed to STUDENT_ID.ipynb"
    )
    uploads_every_cell = True

    def wrote(self, sheet: Sheet) -> bool:
        """A teacher who may not see SIS ids gets no such columns."""
        headings = set(map(letters_and_digits, sheet.headings))
        top_rows = range(sheet.header + 1, min(sheet.header + 4, len(sheet.rows)))
        states_points = any(sheet.cell(row, 0) == "Points Possible" for row in top_rows)
        return "id" in headings and (states_points or not headings.isdisjoint({"sisloginid", "sisuserid"}))

    def roles(self, sheet: Sheet, by_heading: Roles) -> Roles:
        return {"canvas" if role == "id" else role: column for role, column in by_heading.items()}

    def is_test_student(self, name: str, number: str, login: str) -> bool:
        """Its name is translated, but Canvas always gives it a SHA-1 for a login and no SIS id."""
        has_random_login = re.fullmatch("[0-9a-f]{40}", login) is not None
        return not number and (has_random_login or letters_and_digits(name) in _TEST_STUDENTS.split())

    def maximum(self, sheet: Sheet, column: int) -> tuple[int, str] | None:
        """Points Possible is the last of the top rows, which have no user id."""
        id_column = [letters_and_digits(heading) for heading in sheet.headings].index("id")
        found = None
        for row in sheet.body():
            if sheet.cell(row, id_column):
                break
            found = row, sheet.cell(row, column)
        return found if found and found[1] else None

    def problem_with_column(self, heading: str) -> str:
        return f"Canvas takes {heading!r} for a total, and skips it. Rename it there." if _TOTAL.search(heading) else ""

    def is_needed_in_upload(self, heading: str) -> bool:
        return letters_and_digits(heading) in _IDENTITY.split()

    def read_file_name(self, name: str, is_folder: bool) -> FileName | None:
        found = _FILE.fullmatch(name)
        if is_folder or not found:
            return None
        return FileName(found["id"], found["name"], serial=int(found["serial"]), late=bool(found["late"]))

    def sender(self, known: KnownStudents, file: FileName) -> Sender | None:
        student = known.course.directory.find("canvas", file.sender)
        return Sender(student, "Canvas id") if student else None

    def is_someone_else(self, known: KnownStudents, student: Student, file: FileName) -> bool:
        return "canvas" in student.lms_ids
