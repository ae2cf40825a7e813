"""One question of an attempt: what was asked, what was answered, and what that earns today."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

from assignments.internal import InputError
from assignments.internal.exercises import Bank, Variant, blamed, mark
from grader._quizzes.asking import question, with_answer
from grader._quizzes.views import Field, Question

ITEM_COLUMNS = (
    "number",
    "exercise",
    "slot",
    "worth",
    "variant",
    "answers",
    "language",
    "saved_at",
    "override",
    "versions",
    "marking",
    "draft",
)


@dataclass(frozen=True, slots=True)
class AutoMark:
    """What the automatic marking makes of an item, before any override."""

    points: float = 0.0
    unreadable: bool = False
    mistakes: tuple[str, ...] = ()
    chosen: tuple[tuple[str, str], ...] = ()  # (part, the option's name)
    fault: str = ""  # why it cannot be marked
    by_hand: bool = False  # something was written, which only a person can mark


@dataclass(frozen=True)
class Item:
    """The fields after `voided` are `ITEM_COLUMNS`, in order."""

    bank: Bank
    voided: bool
    number: int
    exercise: str
    slot: str
    worth: float
    variant_json: str
    answers: str | None  # JSON; None while all parts are blank
    language: str | None
    saved_at: datetime | None
    override: float | None
    versions: str | None = None  # JSON
    marking: str | None = None  # JSON, from `written.mark_written`
    draft: str | None = None  # JSON: typed in homework, and not checked

    @property
    def variant(self) -> Variant:
        return restored(self.bank, self.variant_json)

    @property
    def typed(self) -> dict[str, str]:
        return dict(json.loads(self.answers or "{}"))

    @property
    def drafted(self) -> dict[str, str]:
        return dict(json.loads(self.draft or "{}"))

    @property
    def version_by_part(self) -> dict[str, int]:
        """How many times each part's answer has changed. A part that is not listed is at version 0."""
        return dict(json.loads(self.versions or "{}"))

    def question(self, lang: str) -> Question:
        """With its answers. The pieces are remembered, since an open page asks for them again and again."""
        blank, typed = blank_question(self.bank, self.variant_json, lang), self.typed
        fields = (
            _field(self.bank, self.variant_json, index, typed[field.name], lang) if field.name in typed else field
            for index, field in enumerate(blank.fields)
        )
        return replace(blank, fields=tuple(fields))

    @cached_property
    def auto_mark(self) -> AutoMark:
        return _auto_mark(self.bank, self.variant_json, self.answers or "{}", self.worth)

    @property
    def fault(self) -> str:
        """Why it has no points: it cannot be marked, and nobody has overridden it."""
        return self.auto_mark.fault if self.override is None else ""

    @property
    def waiting(self) -> bool:
        """Whether it is a written answer that nobody has marked yet. Its `points` are then not a zero."""
        return self.override is None and self.auto_mark.by_hand

    @property
    def how_marked(self) -> dict[str, Any]:
        """The ticks, comment and marker behind the override, where a marker gave it."""
        return {} if self.override is None else dict(json.loads(self.marking or "{}"))

    @property
    def points(self) -> float:
        return self.auto_mark.points if self.override is None else self.override


@lru_cache(maxsize=8192)  # a class of a thousand has several thousand in use
def restored(bank: Bank, stored: str) -> Variant:
    record = json.loads(stored)
    with blamed(bank[record["exercise"]]):
        return bank.restore(record)


@lru_cache(maxsize=8192)
def blank_question(bank: Bank, stored: str, lang: str) -> Question:
    return question(restored(bank, stored), {}, lang)


@lru_cache(maxsize=16384)
def _field(bank: Bank, stored: str, index: int, answer: str, lang: str) -> Field:
    blank = blank_question(bank, stored, lang).fields[index]
    return with_answer(blank, restored(bank, stored).parts[index], answer, lang)


@lru_cache(maxsize=65536)
def _auto_mark(bank: Bank, stored: str, answers: str, worth: float) -> AutoMark:
    """Remembered, since the instructor's view asks again for the whole class at every click."""
    typed = json.loads(answers)
    try:
        variant = restored(bank, stored)
        if lost := typed.keys() - {part.name for part in variant.parts}:
            raise InputError(f"{variant.id} no longer has the part {min(lost)!r}, which was answered.")
        with blamed(variant.exercise):
            if not typed:  # a blank is a zero only if the question can be shown
                for lang in variant.exercise.languages:
                    question(variant, {}, lang)
                return AutoMark()
            if variant.exercise.by_hand:
                return AutoMark(by_hand=True)
            marked = mark(variant, typed)
            parts = [part for part in variant.parts if part.name in typed]
            chosen = tuple((part.name, name) for part in parts for name in part.form.chosen(part, typed[part.name]))
    except InputError as error:
        return AutoMark(fault=f"{error} Mend the exercise, void the question or override its mark.")
    unreadable = any(part.verdict == "malformed" for part in marked.parts)
    return AutoMark(marked.out_of(worth), unreadable, marked.mistakes, chosen)
