"""Turns a variant and a student's answers into what the screens show."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from assignments.internal.exercises import Asked, Marked, PartMark, Variant, diagnosis_text
from grader._access.refusals import Refused, say
from grader._quizzes.views import Field, FieldReview, Option, Question, Review

Answers = Mapping[str, str | None]
_VERDICTS: dict[str, Literal["right", "partly", "wrong", "blank", "unreadable"]] = {
    "right": "right",
    "follow-through": "right",
    "partial": "partly",
    "wrong": "wrong",
    "blank": "blank",
    "malformed": "unreadable",
}


def valid_answers(variant: Variant, answers: Answers) -> dict[str, str]:
    """The answers that were sent, if this question's form could have sent them."""
    parts = {part.name: part for part in variant.parts}
    sent = {name: answer.strip() for name, answer in answers.items() if answer is not None}
    for name, answer in sent.items():
        if name not in parts:
            raise Refused("wrong-form")
        form = parts[name].form
        if len(answer) > form.max_length:
            raise Refused("answer-too-long", limit=form.max_length)
        if answer and not form.can_be_sent(parts[name], answer):
            raise Refused("wrong-form")
    return sent


def question(variant: Variant, answers: Mapping[str, str], lang: str) -> Question:
    """Holds no key."""
    fields = tuple(
        with_answer(_field(variant, part, lang), part, answers.get(part.name, ""), lang) for part in variant.parts
    )
    return Question(variant.exercise.title(lang), variant.text("prompt", lang), fields, variant.points)


def with_answer(blank: Field, part: Asked, answer: str, lang: str) -> Field:
    if not answer:
        return blank
    read_as, problem = _reading(part, answer, lang)
    return replace(blank, answer=answer, read_as=read_as, problem=problem)


def review(variant: Variant, shown: Question, marked: Marked, lang: str) -> Review:
    fields = tuple(
        FieldReview(
            field,
            _VERDICTS[result.verdict],
            variant.key_text(part, lang),
            _diagnosis(variant, result, lang),
            share=result.earned / result.points,
        )
        for part, field, result in zip(variant.parts, shown.fields, marked.parts, strict=True)
    )
    return Review(variant.id, shown, marked.out_of(shown.max_points), fields, variant.text("solution", lang))


def _field(variant: Variant, part: Asked, lang: str) -> Field:
    form = part.form
    label, hint = variant.text(f"part {part.name}", lang), form.instruction(part.key, lang)
    options = tuple(Option(option.letter, variant.option_text(part, option, lang)) for option in part.options)
    return Field(part.name, label, form.control or "line", options, hint, max_length=form.max_length)


def _reading(part: Asked, answer: str, lang: str) -> tuple[str, str]:
    """How the answer was understood, or else why it was not."""
    try:
        value = part.read(answer, lang)
    except ValueError as error:
        return "", str(error)
    return part.form.read_as(part, value, lang), ""


def _diagnosis(variant: Variant, result: PartMark, lang: str) -> str:
    if result.verdict == "follow-through":
        return say("follow-through", lang)
    unexplained = result.verdict in ("wrong", "partial") and not result.mistake
    texts = diagnosis_text(variant, [result.diagnosis], lang), variant.text("hint", lang) if unexplained else ""
    return "\n\n".join(filter(None, texts))
