"""What the screens are handed. Times are in UTC. Only a `Review` holds a key.

Texts are the bank's Markdown with $maths$, except those marked as plain, which users wrote.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from assignments.internal.exercises import Control

ExamState = Literal["upcoming", "open", "running", "done", "closed"]  # "open": an attempt may be started


@dataclass(frozen=True)
class Option:
    id: str  # says nothing of which is right, and is the same in every language
    text: str


@dataclass(frozen=True)
class Field:
    """One thing to choose or type."""

    name: str
    label: str
    control: Control
    options: tuple[Option, ...] = ()
    hint: str = ""  # the form that the answer takes
    answer: str = ""  # plain: the stored text, or an option's id
    read_as: str = ""  # how a typed answer was understood
    problem: str = ""  # plain: why it could not be read
    max_length: int = 2000  # characters


@dataclass(frozen=True)
class Question:
    title: str
    prompt: str
    fields: tuple[Field, ...]
    max_points: float
    number: int = 0  # from 1, in an exam
    saved_at: datetime | None = None
    versions: tuple[int, ...] = ()  # of each field's answer, in an exam


@dataclass(frozen=True)
class FieldReview:
    field: Field
    verdict: Literal["right", "partly", "wrong", "blank", "unreadable", "written"]
    key: str
    diagnosis: str
    share: float = 0.0  # of this part's points


@dataclass(frozen=True)
class Review:
    exercise: str
    question: Question
    points: float
    fields: tuple[FieldReview, ...]
    solution: str
    voided: bool = False
    overridden: bool = False
    withheld: bool = False  # its key must wait, so it has no fields or solution, and `points` means nothing
    waiting: bool = False  # a written answer that has no points yet
    comment: str = ""  # plain: the marker's


@dataclass(frozen=True)
class Topic:
    id: str
    title: str
    exercises: int
    answered: int
    score: float | None  # 0 to 1, over the latest answers


@dataclass(frozen=True)
class Attempt:
    id: int
    quiz: str
    student: str
    number: int
    started_at: datetime
    deadline: datetime | None
    finished_at: datetime | None  # None while it runs
    answered: tuple[bool, ...]  # one for each question
    points: float | None = None  # None until results are visible
    max_points: float | None = None
    submitted: bool = False  # handed in, as opposed to ended by the clock
    sealed: bool = False  # no grant of time can reopen it
    held: bool = False  # it has no mark until an instructor looks at it
    counts: bool = False  # it gives the student's mark; False until results are visible


@dataclass(frozen=True)
class Exam:
    name: str
    title: str  # plain
    state: ExamState
    opens: datetime | None
    closes: datetime | None  # this student's, like `minutes`
    minutes: float | None
    questions: int
    attempts_allowed: int
    attempts: tuple[Attempt, ...]
    results_visible: bool
    results_at: datetime | None  # when they are expected, if that is known
    keep: Literal["best", "last"] = "best"
