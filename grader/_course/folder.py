"""A course folder and the things that live in it."""

import hmac
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from assignments.internal import InputError
from grader._course.paths import Paths
from grader._course.roster import Directory, Student, folded, read_roster
from grader._course.settings import Settings, read_settings

if TYPE_CHECKING:
    from assignments.internal.exercises import Bank

SECRET_FILE = ".gabarito-secret"
MIN_SECRET_LENGTH = 16
SIGNS_OF_NBGRADER = ("nbgrader_config.py", "nbgrader_config.json", "gradebook.db", "submitted")


@dataclass(frozen=True)
class Course:
    """Settings, roster and bank are read once; open the course again to see later edits."""

    root: Path
    settings: Settings
    section: str | None = None  # see `narrowed`

    @classmethod
    def open(cls, root: Path | None = None) -> "Course":
        root = (root or Path.cwd()).resolve()
        if not (root / "course.toml").is_file():
            raise InputError(f"{root} has no course.toml. Go to a course folder, or make one with `gabarito init DIR`.")
        return cls(root, read_settings(root / "course.toml"))

    @cached_property
    def everyone(self) -> dict[str, Student]:
        """All who were ever enrolled. Use it to recognise or name a student, and `roster` to list the class."""
        return read_roster(self.root)

    @cached_property
    def roster(self) -> dict[str, Student]:
        return {id_: student for id_, student in self.everyone.items() if self.includes(id_)}

    def includes(self, student: str) -> bool:
        """Whether this id's work counts in marks and statistics. Work under an id that is not on the roster counts."""
        if student in self.everyone and self.everyone[student].is_withdrawn:
            return False
        return self.section is None or folded(self.section_of(student)) == folded(self.section)

    def section_of(self, student: str) -> str:
        return self.everyone[student].section if student in self.everyone else ""

    @cached_property
    def sections(self) -> list[str]:
        return sorted({student.section for student in self.roster.values()} - {""})

    def narrowed(self, section: str | None) -> "Course":
        """A view for reports, in which the class is one section. With None, it is the whole class."""
        if section is None:
            return self
        if folded(section) not in map(folded, self.sections):
            known = ", ".join(self.sections) or "none; import a list that has a section column"
            raise InputError(f"No student is in the section {section!r}. The sections are: {known}.")
        return replace(self, section=section)

    def unused_dates(self, name: str, students: Iterable[str] = ()) -> list[str]:
        """Warnings of an assignment's or quiz's dates that apply to nobody. A misspelt one makes someone's work late.

        `students` are those who have work on record, and may be on no roster.
        """
        quiz = self.settings.quizzes.get(name)
        settings = quiz or self.settings.assignment(name)
        extended = {*settings.extensions, *(quiz.extra_minutes if quiz else ())}
        strangers = sorted(extended - self.everyone.keys() - set(students))
        known = {folded(student.section) for student in self.everyone.values()}
        empty = [section for section in settings.sections if folded(section) not in known]
        return [
            *(f"course.toml extends {name} for {id_!r}, and no student has that id." for id_ in strangers),
            *(f"course.toml has a date of {name} for the section {each!r}, and no student is in it." for each in empty),
        ]

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.everyone.values())

    @cached_property
    def paths(self) -> Paths:
        return Paths.read(self.root)

    @cached_property
    def bank(self) -> "Bank":
        from assignments.internal.exercises import Bank

        return Bank(self.root, self.settings.built_in_unit)

    @property
    def has_secret(self) -> bool:
        return bool(os.environ.get("GABARITO_SECRET")) or (self.root / SECRET_FILE).exists()

    @cached_property
    def secret(self) -> bytes:
        path = self.root / SECRET_FILE
        given = os.environ.get("GABARITO_SECRET", "").encode()
        secret = (given or (path.read_bytes() if path.is_file() else b"")).strip()
        if len(secret) < MIN_SECRET_LENGTH:
            raise InputError(
                f"The course secret is missing or under {MIN_SECRET_LENGTH} characters. "
                f"Restore {SECRET_FILE} in the course folder, or set GABARITO_SECRET to its contents."
            )
        return secret

    def digest(self, *labels: str | int) -> str:
        """An HMAC of the labels. The first label names the purpose, which keeps digests of different uses apart."""
        return hmac.new(self.secret, json.dumps(labels).encode(), "sha256").hexdigest()

    def seed(self, student: str, assessment: str, exercise: str, attempt: int = 0) -> int:
        return int(self.digest("seed", student, assessment, exercise, attempt)[:32], 16)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.settings.timezone)

    def moment(self, written: datetime) -> datetime:
        """A time from `course.toml`, in UTC; one without a zone is in the course's."""
        return (written if written.tzinfo else written.replace(tzinfo=self.zone)).astimezone(UTC)

    def local_time(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%Y-%m-%d %H:%M}"

    def time_to_show(self, moment: datetime, lang: str) -> str:
        """For a page: as that language writes it, and with the zone, since its reader may be in another."""
        day = "%d/%m/%Y" if lang == "pt" else "%Y-%m-%d"
        local = moment.astimezone(self.zone)
        zone = local.tzname() or ""
        return f"{local:{day} %H:%M} {zone if zone.isalpha() else 'UTC' + zone}"

    def handout(self, student: str, assignment: str) -> Path:
        return self.root / "handouts" / student / assignment / f"{assignment}.ipynb"

    def solution(self, student: str, assignment: str) -> Path:
        return self.root / "solutions" / student / assignment / f"{assignment}.ipynb"

    def submitted(self, student: str, assignment: str) -> Path:
        """The folder that holds the version to be graded."""
        return self.paths.folder("submitted", student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        return self.paths.folder("feedback", student, assignment) / f"{assignment}.html"


def open_course(root: Path | None = None) -> Course:
    """Like `Course.open`, but a plain nbgrader course, which has no `course.toml`, gets the default settings."""
    root = (root or Path.cwd()).resolve()
    if not (root / "course.toml").exists() and any((root / sign).exists() for sign in SIGNS_OF_NBGRADER):
        return Course(root, Settings())
    return Course.open(root)
