"""Each student's deadline: from `course.toml`, or else as someone set it in the gradebook."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from grader._course.files import read_record, write_record
from grader._course.folder import Course
from grader._nbgrader.gradebook import Entry, Listing

# A note of the dates that we copied from course.toml into the gradebook. Without it, one deleted from course.toml
# would look like the instructor's own entry in the gradebook, and stay in force. It goes wherever the gradebook goes.
COPIED = ".copied-dates"


@dataclass(frozen=True)
class Deadlines:
    due: datetime | None
    extended: Mapping[str, datetime]
    copies: frozenset[tuple[str, str]]  # (student or "", value): what posting these dates copies
    copied: frozenset[tuple[str, str]]  # what earlier runs copied
    note: Path

    @classmethod
    def read(cls, course: Course, name: str, listing: Listing) -> "Deadlines":
        note = course.root / COPIED / f"{name}.json"
        noted = read_record(note)["copied"] if note.exists() else []
        copied = frozenset((student, value) for student, value in noted)
        settings = course.settings.assignment(name)
        own = None if ("", str(listing.due)) in copied else listing.due
        due = course.moment(settings.due) if settings.due else own
        extended = {student: course.moment(until) for student, until in settings.extensions.items()}
        copies = {(student, str(until - due)) for student, until in extended.items() if due}
        return cls(due, extended, frozenset(copies | ({("", str(due))} if settings.due else set())), copied, note)

    def extension(self, student: str, entry: Entry) -> timedelta | None:
        """Never negative: moving the class's deadline past an extension moves that student's too."""
        if self.due is None:
            return None
        if student in self.extended:
            return self.extended[student] - self.due if self.extended[student] > self.due else None
        return None if (student, str(entry.extension)) in self.copied else entry.extension

    def of(self, student: str, entry: Entry) -> datetime | None:
        return self.due and self.due + (self.extension(student, entry) or timedelta())

    def note_copies(self) -> None:
        """Call before posting."""
        if not self.copies <= self.copied:
            write_record(self.note, {"copied": sorted(self.copies | self.copied)})

    def forget_old_copies(self) -> None:
        """Call after posting the whole class."""
        if not self.copied <= self.copies:
            write_record(self.note, {"copied": sorted(self.copies)})
