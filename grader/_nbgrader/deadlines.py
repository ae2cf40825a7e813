"""The one owner of an assignment's dates: from `course.toml`, or else as someone set them in the gradebook."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import select

from grader._course.files import is_there, read_record, write_record
from grader._course.folder import Course
from grader._course.toml_tables import dates_of_section
from grader._nbgrader import schema
from grader._nbgrader.gradebook import AssignmentRows, Gradebook, in_utc
from grader._nbgrader.posting import post_due_date

# A note of the dates that we copied from course.toml into the gradebook. Without it, one deleted from course.toml
# would look like the instructor's own entry in the gradebook, and stay in force. It goes wherever the gradebook goes.
COPIED = ".copied-dates"
WHOLE_CLASS = ""

Copy = tuple[str, str]  # a student or WHOLE_CLASS, and the value written for them


@dataclass(frozen=True)
class Deadlines:
    due: datetime | None  # the class's
    extensions: Mapping[str, timedelta]  # by student, from `due`; negative only in a section that is due earlier
    last_section: datetime | None  # the latest of the class's and the sections' deadlines
    grace: timedelta
    _posted_due: datetime | None
    _copies: frozenset[Copy]  # what posting today's dates copies
    _copied: frozenset[Copy]  # what was copied earlier
    _note: Path

    @classmethod
    def read(cls, course: Course, name: str, only: str | None = None) -> "Deadlines":
        """With `only`, the result holds for that student alone, and reading it does not grow with the class."""
        note = course.root / COPIED / f"{name}.json"
        noted = read_record(note)["copied"] if is_there(note) else []
        copied = frozenset((student, value) for student, value in noted)
        settings = course.settings.assignment(name)
        posted_due, posted_extensions = _in_gradebook(Gradebook(course.paths), name, only)
        if settings.due:
            due: datetime | None = course.moment(settings.due)
            copies = {(WHOLE_CLASS, str(due))}
        else:
            due = None if (WHOLE_CLASS, str(posted_due)) in copied else posted_due
            copies = set()
        extensions, last_section = {}, due
        if due:
            by_section = _section_shifts(course, name, due, only)
            from_gradebook = {id: more for id, more in posted_extensions.items() if (id, str(more)) not in copied}
            from_settings = {id: course.moment(until) - due for id, until in settings.extensions.items()}
            copies |= {(id, str(more)) for id, more in (*from_settings.items(), *by_section.items())}
            granted = from_gradebook | from_settings
            # Moving the class's or the section's deadline past an extension moves that student's too.
            longer = {id: more for id, more in granted.items() if more > by_section.get(id, timedelta())}
            extensions = {id: more for id, more in (by_section | longer).items() if more}
            last_section = max([due, *(course.moment(own.due) for own in settings.sections.values() if own.due)])
        # Nothing is posted for a withdrawn student, so what was copied for them is still in the gradebook.
        copies |= {(id, value) for id, value in copied if not course.includes(id)}
        grace = timedelta(minutes=course.settings.late_policy(name).grace_minutes)
        return cls(due, extensions, last_section, grace, posted_due, frozenset(copies), copied, note)

    def of(self, student: str) -> datetime | None:
        return self.due and self.due + self.extensions.get(student, timedelta())

    def has_passed(self, student: str, now: datetime) -> bool:
        """Whether work handed in now would be late, the grace period included. Never, where there is no deadline."""
        deadline = self.of(student)
        return deadline is not None and now - self.grace > deadline

    def post(self, book: Gradebook, listing: AssignmentRows) -> None:
        """Copies the class's deadline into the gradebook. Call it before posting any student's extension."""
        if not self._copies <= self._copied:
            write_record(self._note, {"copied": sorted(self._copies | self._copied)})
        if self.due != self._posted_due:
            post_due_date(book, listing, self.due)

    def forget_old_copies(self) -> None:
        """Call after posting the whole class."""
        if not self._copied <= self._copies:
            write_record(self._note, {"copied": sorted(self._copies)})


def section_deadline(course: Course, name: str, student: str) -> datetime | None:
    """The deadline of the student's section, if it has its own."""
    dates = dates_of_section(course.settings.assignment(name).sections, course.section_of(student))
    return course.moment(dates.due) if dates and dates.due else None


def opens_later(course: Course, name: str, student: str, now: datetime) -> datetime | None:
    """When the assignment opens for the student, if it has not yet. With "" for the student, the class's date."""
    settings = course.settings.assignment(name)
    dates = dates_of_section(settings.sections, course.section_of(student))
    opens = dates.opens if dates and dates.opens else settings.opens
    return course.moment(opens) if opens and now < course.moment(opens) else None


def _section_shifts(course: Course, name: str, due: datetime, only: str | None) -> dict[str, timedelta]:
    """nbgrader knows no sections, so a section's deadline is an extension for each of its students."""
    if not course.settings.assignment(name).sections:
        return {}
    deadlines = {id: section_deadline(course, name, id) for id in ([only] if only else course.everyone)}
    return {id: deadline - due for id, deadline in deadlines.items() if deadline}


def _in_gradebook(book: Gradebook, name: str, only: str | None) -> tuple[datetime | None, dict[str, timedelta]]:
    if not book.exists:
        return None, {}
    with book.transaction() as connection:
        assignment = connection.execute(select(schema.assignment).filter_by(name=name)).first()
        if assignment is None:
            return None, {}
        query = select(schema.submission).filter_by(assignment_id=assignment.id)
        rows = connection.execute(query if only is None else query.filter_by(student_id=only))
        return in_utc(assignment.duedate), {row.student_id: row.extension for row in rows if row.extension}
