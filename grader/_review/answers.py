"""What markers work on, whether it came in a notebook or in an exam."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from markupsafe import Markup

from assignments.internal import InputError, Messages
from assignments.internal.exercises import Variant, blamed, to_html
from grader._access.refusals import Refused
from grader._course.folder import Course
from grader._feedback.cells import code_item
from grader._feedback.view import PageItem
from grader._homework.decision_log import Cause

say = Messages(__file__)


class ReviewRefused(Refused):
    messages = say


@dataclass(frozen=True)
class QuestionToMark:
    id: str  # unique in its assessment; it also names the rubric's file
    title: str  # the author's Markdown
    worth: float
    by_hand: bool = True
    exercise: str = ""  # empty in a plain nbgrader assignment


@dataclass(frozen=True)
class Marking:
    """What a person gave one answer."""

    points: float
    ticks: tuple[str, ...] = ()  # ids of rubric items
    extra: float = 0.0  # typed points, which are added to the ticked items'
    comment: str = ""
    marker: str = ""  # empty where another tool gave the points, such as the formgrader
    by_request: bool = False  # given to this student alone, so identical answers do not share it


@dataclass(frozen=True)
class Answer:
    key: str  # tells it from the question's other answers
    student: str
    worth: float
    automatic: float | None
    marking: Marking | None
    waiting: bool  # it has no points, or they were given to an earlier answer
    contents: str = ""  # its fingerprint, where listing the answers reads their text anyway

    @property
    def points(self) -> float | None:
        return self.marking.points if self.marking else self.automatic


@dataclass(frozen=True)
class OpenedAnswer:
    """An answer as it stands at this moment."""

    answer: Answer
    version: str
    blocked: str = ""  # the key of a message that says why it cannot be marked now


@dataclass(frozen=True)
class Work:
    """What a marker reads. Students' text in it has been made inert."""

    question: tuple[PageItem, ...]
    answer: tuple[PageItem, ...]
    model: tuple[PageItem, ...]
    elsewhere: tuple[PageItem, ...] = ()  # the student's cells in the rest of the notebook


@dataclass(frozen=True)
class AnswerSource(ABC):
    """The answers of one assignment or exam."""

    kind: ClassVar[str]
    course: Course
    name: str

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def questions(self, lang: str) -> list[QuestionToMark]: ...

    @abstractmethod
    def answers(self, question: QuestionToMark) -> list[Answer]:
        """The whole class's."""

    @abstractmethod
    def fingerprint(self, question: QuestionToMark, answer: Answer) -> str:
        """The same for two answers only if they say the same in reply to the same question."""

    @abstractmethod
    def open(self, question: QuestionToMark, key: str) -> OpenedAnswer: ...

    @abstractmethod
    def work(self, question: QuestionToMark, answer: Answer, lang: str) -> Work: ...

    @abstractmethod
    def give(self, question: QuestionToMark, opened: OpenedAnswer, marking: Marking, cause: Cause) -> None:
        """Signed by `marking.marker`. Raises `Outdated` if the answer or its mark has changed since it was opened."""

    def question(self, id_: str, lang: str) -> QuestionToMark:
        for question in self.questions(lang):
            if question.id == id_:
                return question
        raise ReviewRefused("not-found")


def title_of(course: Course, exercise: str, lang: str) -> str:
    try:
        return course.bank[exercise].title(lang)
    except InputError:  # its answers can still be marked
        return exercise


def prose(markdown: str) -> PageItem:
    """For an author's words."""
    return PageItem("prose", Markup(to_html(markdown)))


def model_answer(variant: Variant, lang: str) -> tuple[PageItem, ...]:
    """With this student's own numbers."""
    with blamed(variant.exercise):
        keys = [f"- `{part.name}`: {key}" for part in variant.parts if (key := variant.key_text(part, lang))]
        items = [prose("\n\n".join([variant.text("solution", lang), *keys]))]
        if variant.exercise.runs_code:
            items.append(code_item(variant.solution_code, "", (), lang))
        if rubric := variant.text("rubric", lang):
            items.append(PageItem("folded", Markup(to_html(rubric)), "authors-rubric"))
    return tuple(items)
