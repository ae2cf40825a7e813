"""`rubrics/<assessment>/<question>.json`: the items that markers tick, and what each is worth."""

import math
import re
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from assignments.internal import InputError, invalid
from grader._course.contents import digest
from grader._course.files import is_there, read_record, write_record
from grader._course.locks import locked
from grader._review.answers import AnswerSource, QuestionToMark, ReviewRefused

MAX_ITEMS = 30
MAX_TEXT = 1000  # characters in an item
DECIMALS = 4  # so that three items of 1/3 add up to exactly 1
_AUTHORS_ITEM = re.compile(r"[-*] +(\d+(?:[.,]\d+)?) *(?:points?|pontos?|分) *[:\N{FULLWIDTH COLON}] *(.+)")


@dataclass(frozen=True)
class RubricItem:
    id: str
    text: str
    points: Annotated[float, Field(allow_inf_nan=False)]  # below zero for a deduction


@dataclass(frozen=True)
class Rubric:
    items: tuple[RubricItem, ...] = ()
    changed_by: str = ""  # who signs the marks that its last change moves

    @property
    def version(self) -> str:
        return digest(repr(self.items))

    def knows(self, ticks: Collection[str]) -> bool:
        return set(ticks) <= {item.id for item in self.items}

    def sum_of(self, ticks: Collection[str], extra: float) -> float:
        return round(math.fsum([extra, *(item.points for item in self.items if item.id in ticks)]), DECIMALS)

    def points(self, ticks: Collection[str], extra: float, worth: float) -> float:
        """The ticked items and the typed points, kept between zero and what the question is worth."""
        return min(max(0.0, self.sum_of(ticks, extra)), worth)


_RUBRIC = TypeAdapter(Rubric)


def marking_locked(source: AnswerSource) -> AbstractContextManager[None]:
    """Held while marks are given, so that no save uses points that are being changed."""
    return locked(source.course.root / "rubrics" / source.name, f"the marking of {source.name}")


def read_rubric(source: AnswerSource, question: QuestionToMark) -> Rubric:
    path = _path(source, question)
    if not is_there(path):
        return _from_the_exercise(source, question)
    try:
        return _RUBRIC.validate_python(read_record(path))
    except ValidationError as error:
        raise invalid(path, error) from error


def write_rubric(source: AnswerSource, question: QuestionToMark, rubric: Rubric) -> None:
    write_record(_path(source, question), _RUBRIC.dump_python(rubric, mode="json"), durable=True)


def store_if_new(source: AnswerSource, question: QuestionToMark, rubric: Rubric) -> None:
    """Call before the first tick is stored, so that a later edit of the exercise cannot change what the tick means."""
    if not _path(source, question).exists():
        write_rubric(source, question, rubric)


def check_items(items: Sequence[RubricItem], worth: float) -> None:
    if len(items) > MAX_ITEMS or any(len(item.text) > MAX_TEXT for item in items):
        raise ReviewRefused("rubric-too-long", items=MAX_ITEMS, characters=MAX_TEXT)
    if not all(abs(item.points) <= worth for item in items):
        raise ReviewRefused("item-range", worth=f"{worth:g}")


def _path(source: AnswerSource, question: QuestionToMark) -> Path:
    return source.course.root / "rubrics" / source.name / f"{question.id}.json"


def _from_the_exercise(source: AnswerSource, question: QuestionToMark) -> Rubric:
    """Lines such as `- 1 point: ...` under `## rubric`, scaled where the assessment gives the question other points."""
    if not (question.exercise and question.by_hand):
        return Rubric()
    try:
        entry = source.course.bank[question.exercise]
    except InputError:
        return Rubric()
    text = entry.words[entry.language(source.course.settings.language)].get("rubric", "")
    lines = [_AUTHORS_ITEM.fullmatch(" ".join(line.split())) for line in re.split(r"\n(?=[-*] )", text.strip())]
    listed = [(line[2], float(line[1].replace(",", "."))) for line in lines if line]
    whole = sum(points for _, points in listed)
    differs_by_student = "<<" in text
    if not whole or len(listed) < len(lines) or differs_by_student:
        return Rubric()
    scale = question.worth / whole
    return Rubric(tuple(RubricItem(str(n), words, points * scale) for n, (words, points) in enumerate(listed, 1)))
