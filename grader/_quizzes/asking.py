"""Turns a variant and a student's answers into what the screens show."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from assignments.internal.exercises import Asked, Marked, Numeric, PartMark, Shown, Variant, read_typed
from grader._access.refusals import Refused, say
from grader._quizzes.views import Field, FieldReview, Option, Question, Review

MAX_ANSWER = 2000

Answers = Mapping[str, str | None]
_VERDICTS: dict[str, Literal["right", "partly", "wrong", "blank", "unreadable"]] = {
    "right": "right",
    "follow-through": "right",
    "partial": "partly",
    "wrong": "wrong",
    "blank": "blank",
    "malformed": "unreadable",
}


def checked(variant: Variant, answers: Answers) -> dict[str, str]:
    """The answers that were sent, if this question's form could have sent them."""
    parts = {part.name: part for part in variant.parts}
    sent = {name: answer.strip() for name, answer in answers.items() if answer is not None}
    for name, answer in sent.items():
        if len(answer) > MAX_ANSWER:
            raise Refused("answer-too-long", limit=MAX_ANSWER)
        if name not in parts or (parts[name].order and answer not in ["", *(o.letter for o in parts[name].options)]):
            raise Refused("wrong-form")
    return sent


def question(variant: Variant, answers: Mapping[str, str], lang: str) -> Question:
    """Holds no key."""
    fields = tuple(_field(variant, part, answers.get(part.name, ""), lang) for part in variant.parts)
    return Question(variant.exercise.title(lang), variant.text("prompt", lang), fields, variant.points)


def review(variant: Variant, shown: Question, marked: Marked, lang: str) -> Review:
    fields = tuple(
        FieldReview(field, _VERDICTS[result.verdict], variant.key_text(part, lang), _diagnosis(variant, result, lang))
        for part, field, result in zip(variant.parts, shown.fields, marked.parts, strict=True)
    )
    return Review(variant.id, shown, marked.out_of(shown.max_points), fields, variant.text("solution", lang))


def _field(variant: Variant, part: Asked, answer: str, lang: str) -> Field:
    label = variant.text(f"part {part.name}", lang)
    if part.options:
        options = tuple(Option(option.letter, variant.option_text(part, option, lang)) for option in part.options)
        return Field(part.name, label, "choice", options, answer=answer)
    kind: Literal["numeric", "symbolic"] = "numeric" if isinstance(part.kind, Numeric) else "symbolic"
    reading = _reading(part, answer, lang) if answer else ("", "")
    return Field(part.name, label, kind, (), part.kind.instruction(part.key, lang), answer, *reading)


def _reading(part: Asked, answer: str, lang: str) -> tuple[str, str]:
    """How the answer was understood, or else why it was not."""
    try:
        value = read_typed(part, answer, lang)
    except ValueError as error:
        return "", str(error)
    if isinstance(part.kind, Numeric):
        # With all its digits: rounded to the precision asked, a wrong answer could look like the right one.
        return f"${_unrounded(value).tex(lang)}$", ""
    return part.kind.markdown(value, lang), ""


def _unrounded(value: object) -> Shown:
    """In as few significant digits as give every entry back, up to twelve."""
    entries = np.ravel(np.asarray(value)).tolist()
    enough = next((n for n in range(6, 12) if all(float(f"{x:.{n}g}") == x for x in entries)), 12)
    return Shown(value, significant=None if enough == 6 else enough)


def _diagnosis(variant: Variant, result: PartMark, lang: str) -> str:
    if result.verdict == "follow-through":
        return say("follow-through", lang)
    if result.mistake:
        return variant.text(f"mistake {result.mistake}", lang)
    return variant.text("hint", lang) if result.verdict in ("wrong", "partial") else ""
