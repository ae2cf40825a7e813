"""What status, exports and pages may ask of an assignment or a quiz, without knowing which of the two it is."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from grader._course.folder import Course
from grader._course.marks import Mark
from grader._marks.papers import Paper

# The commands that `progress` most often names as the next step.
EXPORT = "gabarito export grades --output grades.csv"
ENROL = "gabarito roster import FILE"


@dataclass(frozen=True)
class Assessment(ABC):
    """As it stands at the moment `now`. Nothing is run and nothing is written."""

    kind: ClassVar[str]  # the word shown to an instructor
    has_deadlines: ClassVar[bool] = True  # if not, `missing` means that staff recorded an absence
    course: Course
    name: str
    now: datetime

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def marks(self) -> Mapping[str, Mark]:
        """By student: everyone who is enrolled or has work on record."""

    @abstractmethod
    def mark_of(self, student: str) -> Mark:
        """One student's, without reading the rest of the class."""

    @abstractmethod
    def deadline(self, student: str) -> datetime | None:
        """With the student's own extension or extra time."""

    def deadlines(self) -> Mapping[str, datetime | None]:
        """By student, for all of `marks`."""
        return {student: self.deadline(student) for student in self.marks}

    @abstractmethod
    def is_published(self, student: str) -> bool:
        """Whether the student may see their mark."""

    @abstractmethod
    def progress(self) -> tuple[str, str]:
        """Where it stands, and what its instructor should do next."""

    def reasons_against_zero(self) -> Mapping[str, str]:
        """By student: why their `missing` work must not count as 0."""
        return {}

    def reason_against_zero(self, mark: Mark) -> str:
        """The same for one student's mark; "" if there is none."""
        return self.reasons_against_zero().get(mark.student, "")

    def papers(self) -> list[Paper]:
        """What each student was asked and what they answered, where Gabarito has that."""
        return []

    def warnings(self) -> list[str]:
        """What an instructor should know before using these marks."""
        return []

    def unused_dates(self) -> list[str]:
        return self.course.unused_dates(self.name, self.marks)

    def handed_in(self, student: str) -> datetime | None:
        """When the work that counts arrived, if that is known."""
        return None

    @abstractmethod
    def key_warnings(self) -> list[str]:
        """Which of its keys wait though they were to be shown, and who has had them too early."""

    @property
    def counts(self) -> dict[str, int]:
        """Students by status."""
        return dict(sorted(Counter(mark.status for mark in self.marks.values()).items()))
