"""What the instructor's screens are handed. A statistic is None where there are too few answers for it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from grader._quizzes.views import Attempt


@dataclass(frozen=True)
class TryReport:
    exercise: str
    number: int
    checked_at: datetime | None
    draft: tuple[str, ...]  # plain: typed and not checked
    points: float | None  # after the late penalty; None if the try is unspent or cannot be marked
    worth: float
    share_lost: float
    counts: bool


@dataclass(frozen=True)
class Progress:
    student: str
    name: str
    state: Literal["not-started", "running", "finished"]
    attempts: tuple[Attempt, ...]
    points: float | None  # of the attempt that counts
    max_points: float
    extra_minutes: float
    note: str = ""  # what needs the instructor's eye
    ends: datetime | None = None  # of their latest attempt, or else their closing time
    revision: int = 0  # see `record.make_change`
    so_far: float | None = None  # in homework
    tries: tuple[TryReport, ...] = ()  # in homework, where these count and no one attempt does


@dataclass(frozen=True)
class OptionCount:
    """Options are shuffled and their numbers drawn, so they are counted by what they stand for."""

    field: str
    text: str  # Markdown
    right: bool
    count: int


@dataclass(frozen=True)
class QuestionReport:
    exercise: str
    title: str
    students: int
    blank: int
    unreadable: int
    difficulty: float | None  # the mean share of the points earned: high is easy
    discrimination: float | None
    note: str  # why a statistic is None
    options: tuple[OptionCount, ...]
    voided: bool


@dataclass(frozen=True)
class ExamReport:
    name: str
    title: str
    progress: tuple[Progress, ...]
    percentages: tuple[float, ...]  # one for each student who finished
    histogram: tuple[int, ...]  # 0-10%, ..., 90-100%
    mean: float | None
    median: float | None
    deviation: float | None
    reliability: float | None  # Cronbach's alpha
    note: str  # why it is None
    questions: tuple[QuestionReport, ...]
    revision: int  # of the changes that affect the whole class


@dataclass(frozen=True)
class AuditEntry:
    at: datetime
    actor: str
    action: str
    quiz: str
    student: str
    detail: str
    reason: str
