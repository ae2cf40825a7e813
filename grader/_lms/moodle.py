"""Moodle's grading worksheet, and what it teaches about one assignment.

Moodle names a student in an assignment's zips by a participant id that exists for that assignment alone. Only the
worksheet ties it to an email address, and only the worksheet tells when work was handed in.
"""

import re
import unicodedata
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from assignments.internal import InputError
from grader._course.files import read_record, write_record
from grader._course.folder import Course
from grader._lms.people import Listing, Person, owner_of_row, plain, read_people

_YEARS = ("jan feb mar apr may jun jul aug sep oct nov dec", "jan fev mar abr mai jun jul ago set out nov dez")
_MONTHS = {name: number for year in _YEARS for number, name in enumerate(year.split(), 1)}
_DATES = (
    re.compile(r"(?P<year>\d{4}) ?[-/年] ?(?P<month>\d\d?) ?[-/月] ?(?P<day>\d\d?)"),
    re.compile(r"(?P<day>\d\d?)(?: de)? (?P<month>[a-zç]{3,})\.?(?: de|,)? (?P<year>\d{4})"),
    re.compile(r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?),? (?P<year>\d{4})"),
)
_CLOCK = re.compile(r"(上午|下午)? ?(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)? ?(am|pm|上午|下午)?$")
_SUBMITTED = {plain(f"{a} {b}") for a, b in (("last modified", "submission"), ("última modificação", "envio"))}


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

    def learn(self, course: Course, assignment: str, worksheet: Listing) -> list[Person]:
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
        if listed and not (digest in times and listed.isoformat() in times.values()):
            times = self.times[participant] = times | {digest: listed.isoformat()}
        return datetime.fromisoformat(times[digest]) if digest in times else None


def read_worksheet(path: Path) -> Listing:
    listing = read_people(path)
    if not listing.is_worksheet:
        raise InputError(
            f"{path} is not a Moodle grading worksheet: no row begins like 'Participant 123'. In the assignment's "
            "settings tick 'Offline grading worksheet', then choose 'Download grading worksheet'."
        )
    return listing


def assignment_of(course: Course, worksheet: Listing) -> str | None:
    """The assignment whose worksheet this is, if one like it has been seen."""
    ids = {person.participant for person in worksheet.people}
    names = (path.stem for path in sorted((course.root / "lms").glob("*.json")))
    return next((name for name in names if ids & Participants.load(course, name).students.keys()), None)


def submission_times(course: Course, worksheet: Listing) -> dict[str, datetime]:
    """By participant id. Moodle writes them in the teacher's time zone, which is taken to be the course's."""
    sheet, column, times = worksheet.sheet, _submitted_column(worksheet), {}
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


def _submitted_column(worksheet: Listing) -> int | None:
    """In every language Moodle has two "last modified (...)" columns, and the submission's comes first."""
    headings = [unicodedata.normalize("NFKC", heading) for heading in worksheet.sheet.headings]
    named = [column for column, heading in enumerate(headings) if plain(heading) in _SUBMITTED]
    stems = [heading.partition("(")[0] if "(" in heading else "" for heading in headings]
    return next(iter(named or [column for column, stem in enumerate(stems) if stem and stems.count(stem) == 2]), None)


def parse_time(written: str) -> datetime:
    """A time with no zone, from `Friday, 5 March 2027, 11:59 PM` or its Portuguese, Chinese or ISO spelling."""
    text = unicodedata.normalize("NFKC", written).casefold().strip()
    date, clock = next(filter(None, (form.search(text) for form in _DATES)), None), _CLOCK.search(text)
    if not date or not clock or text[: clock.start(2)].endswith(("+", "-")):
        raise ValueError(written)
    month = int(date["month"]) if date["month"].isdigit() else _MONTHS.get(date["month"][:3], 0)
    hour, half = int(clock[2]), clock[1] or clock[5]
    if half:
        hour = hour % 12 + (12 if half in ("pm", "下午") else 0)
    return datetime(int(date["year"]), month, int(date["day"]), hour, int(clock[3]), int(clock[4] or 0))  # noqa: DTZ001
