"""What Gabarito asks about an LMS's files. The answers here are those for a sheet of the instructor's own."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from grader._course.folder import Course
from grader._course.roster import Student
from grader._lms.sheets import Sheet
from grader._lms.text import name_words

Roles = Mapping[str, int]  # the column of each role in `people.HEADINGS`

_REMARK = re.compile(r" ?[(（](\d+|real|实数|分数)[)）]$", re.IGNORECASE)


@dataclass(frozen=True)
class FileName:
    """What an LMS says in the name that it gives to a handed-in file or folder."""

    sender: str  # the same for all that one person sent
    own_name: str  # what the student called the file; empty for a folder
    label: str = ""  # the sender's name, where the LMS gives no id that a roster has
    attempt: str = ""  # the time as written, where the download holds each attempt apart
    when: datetime | None = None  # with no zone
    serial: int | None = None  # a file id that rises with time
    late: bool = False
    is_receipt: bool = False  # written by the LMS


@dataclass(frozen=True)
class Sender:
    student: str
    matched_by: str
    is_certain: bool = True  # if not, someone who is not on the roster might have the same name


@dataclass(frozen=True)
class KnownStudents:
    """What a sender can be looked up in."""

    course: Course
    participants: Mapping[str, str]  # student by participant id, from Moodle's worksheet

    @cached_property
    def in_worksheet(self) -> frozenset[str]:
        return frozenset(self.participants.values())

    @cached_property
    def by_name(self) -> dict[frozenset[str], list[str]]:
        found = defaultdict(list)
        for student in self.course.everyone.values():
            found[name_words(student.name)].append(student.id)
        return dict(found)


class Lms:
    name = ""
    upload_advice: tuple[str, ...] = ()  # printed with a filled sheet
    unknown_sender_advice = "Rename it to the student's id and collect again"
    no_mark: tuple[str, ...] = ()  # what a cell says while it waits for a mark
    own_files: tuple[str, ...] = ()  # what the LMS adds to a zip of hand-ins
    uploads_every_cell = False  # so that an old or blank cell would overwrite a newer mark
    reads_a_decimal_point = False  # in every language

    def wrote(self, sheet: Sheet) -> bool:
        return False

    def roles(self, sheet: Sheet, by_heading: Roles) -> Roles:
        return by_heading

    def identifier(self, cell: str) -> str:
        return cell

    def is_test_student(self, name: str, number: str, login: str) -> bool:
        return False

    def title(self, heading: str) -> str:
        """The assignment's title in the heading of a column of marks."""
        return _REMARK.sub("", heading)

    def maximum(self, sheet: Sheet, column: int) -> tuple[int, str] | None:
        """The row that states a column's maximum, and the maximum as written."""
        return None

    def problem_with_column(self, heading: str) -> str:
        """Why the LMS would not take points in this column, if it would not."""
        return ""

    def is_needed_in_upload(self, heading: str) -> bool:
        """With `uploads_every_cell`, whether a column that holds no marks must stay."""
        return False

    def read_file_name(self, name: str, is_folder: bool) -> FileName | None:
        return None

    def sender(self, known: KnownStudents, file: FileName) -> Sender | None:
        return None

    def is_someone_else(self, known: KnownStudents, student: Student, file: FileName) -> bool:
        """Whether a sender who was not recognised is known not to be this student."""
        return False
