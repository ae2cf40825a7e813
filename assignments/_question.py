"""A conceptual question's `question.toml`, as an exercise."""

import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from assignments._blame import line_of
from assignments._errors import InputError, invalid
from assignments._exercise import Exercise
from assignments._kinds.base import Kind
from assignments._kinds.choice import Choice
from assignments._kinds.several import Ordering, SelectAll
from assignments._kinds.short_text import ShortText

Answer = str | tuple[str, ...] | dict[str, str | tuple[str, ...]]


class _Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int = 1
    topic: str = "other"
    kind: Literal["choice", "select-all", "ordering", "short-text"] = "choice"
    options: tuple[str, ...] = ()
    right: Answer
    shuffle: bool = True
    mistakes: dict[str, Answer] = {}


_KINDS: dict[str, Callable[[_Question], Kind]] = {
    "choice": lambda question: Choice(question.options, question.shuffle),
    "select-all": lambda question: SelectAll(question.options, question.shuffle),
    "ordering": lambda question: Ordering(question.options),
    "short-text": lambda _: ShortText(),
}


def read_question(path: Path, words: Mapping[str, Mapping[str, str]]) -> Exercise[None]:
    question = _parsed(path)
    setting = "options"
    try:
        kind = _KINDS[question.kind](question)
        if question.options and not kind.named_options:
            raise ValueError("this kind of question has no options. Remove them")
        for name, answer in {"right": question.right, **question.mistakes}.items():
            setting = name
            kind.value(answer)
    except ValueError as error:
        raise InputError(f"{path}, line {line_of(path, rf'.?{setting}.? *=')}: {error}.") from error
    explained = [name for name in question.options if any(f"mistake {name}" in text for text in words.values())]
    slips = {name: kind.misjudging(name, kind.value(question.right)) for name in explained} | question.mistakes
    return Exercise(
        topic=question.topic,
        answer=kind,
        solve=_always(question.right),
        mistakes={name: _always(answer) for name, answer in slips.items() if answer is not None},
    )


def _parsed(path: Path) -> _Question:
    try:
        question = _Question.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}. Put texts between quotes, and lists between [ and ].") from error
    except ValidationError as error:
        line = line_of(path, rf"\[?{error.errors()[0]['loc'][0]}\b")
        raise invalid(f"{path}, line {line}", error) from error
    if question.format != 1:
        raise InputError(f"{path} has format {question.format}, and this Gabarito reads format 1. Upgrade Gabarito.")
    return question


def _always(answer: Any) -> Callable[[None], Any]:
    return lambda _: answer
