"""What Moodle's grading worksheet tells about one assignment, kept for later commands.

Moodle names a student in an assignment's zips by a participant id that exists for that assignment alone. Only the
worksheet ties it to an email address, and only the worksheet tells when work was handed in.
"""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from assignments.internal import InputError
from grader._course.files import read_record, write_record
from grader._course.folder import Course
from grader._lms.people import ClassList, Person, owner_of_row, read_people
from grader._lms.systems.moodle_worksheet import submitted_column
from grader._lms.text import parse_time


@dataclass
class Participants:
    """Kept in `lms/<assignment>.json`, so that later commands and fresh clones need no worksheet."""

    students: dict[str, str] = field(default_factory=dict)  # participant id -> student, from a worksheet
    inferred: dict[str, str] = field(default_factory=dict)  # the same, from the variant in their notebook
    times: dict[str, dict[str, str]] = field(default_factory=dict)  # participant id -> digest of files -> ISO time

    @classmethod
    def load(cls, course: Course, assignment: str) -> "Participants":
        path = course.root / "lms" / f"{assignment}.json"
        return cls(**read_record(path)) if path.exists() else cls()

    def save(self, course: Course, assignment: str) -> None:
        if self != Participants.load(course, assignment):
            write_record(course.root / "lms" / f"{assignment}.json", asdict(self))

    def learn(self, course: Course, assignment: str, worksheet: ClassList) -> list[Person]:
        """Adds the worksheet's participants, and returns those that the roster does not have."""
        other = assignment_of(course, worksheet)
        if other not in (None, assignment):
            raise InputError(
                f"{worksheet.sheet.path} is the worksheet of {other}. Download the one of {assignment}, or delete "
                f"lms/{other}.json if both really share one Moodle assignment."
            )
        directory, sheet = course.directory, worksheet.sheet
        found = {person.participant: owner_of_row(directory, sheet, person) for person in worksheet.people}
        self.students |= {participant: student for participant, student in found.items() if participant and student}
        return [person for person in worksheet.people if not found[person.participant]]

    def time_of(self, participant: str, digest: str, listed: datetime | None) -> datetime | None:
        """When these files were handed in, given the time that a worksheet lists for the participant, if any.

        Files that have a time never take that of other files: the zip and the worksheet are then of different days.
        """
        times = self.times.get(participant, {})
        if listed:
            both_seen_before = digest in times and listed.isoformat() in times.values()
            if not both_seen_before:
                times = self.times[participant] = times | {digest: listed.isoformat()}
        return datetime.fromisoformat(times[digest]) if digest in times else None


def read_worksheet(course: Course, path: Path) -> ClassList:
    class_list = read_people(path, course.settings.language)
    if not class_list.is_worksheet:
        raise InputError(
            f"{path} is not a Moodle grading worksheet: no row begins like 'Participant 123'. In the assignment's "
            "settings tick 'Offline grading worksheet', then choose 'Download grading worksheet'."
        )
    return class_list


def assignment_of(course: Course, worksheet: ClassList) -> str | None:
    """The assignment whose worksheet this is, if one like it has been seen."""
    ids = {person.participant for person in worksheet.people}
    names = (path.stem for path in sorted((course.root / "lms").glob("*.json")))
    return next((name for name in names if ids & Participants.load(course, name).students.keys()), None)


def submission_times(course: Course, worksheet: ClassList) -> dict[str, datetime]:
    """By participant id. Moodle writes them in the teacher's time zone, which is taken to be the course's."""
    sheet, times = worksheet.sheet, {}
    column = submitted_column(sheet)
    for person in worksheet.people:
        text = sheet.cell(person.row, column)
        if text not in ("", "-"):
            try:
                times[person.participant] = course.moment(parse_time(text))
            except (ValueError, OverflowError):
                raise sheet.error(
                    person.row,
                    f"{text!r} is not a time as Moodle writes it, and day and month must not be guessed. Download the "
                    "worksheet again in English, Portuguese or Chinese, and do not save it from a spreadsheet.",
                ) from None
    return times
