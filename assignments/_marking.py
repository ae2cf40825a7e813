"""The marking rules, shared by notebooks, quizzes and exports."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from assignments._diagnosis.credit import credit_for
from assignments._diagnosis.findings import Diagnosis
from assignments._notebook.checks import option_named
from assignments._variant import FIRST_RULE, Asked, Variant, as_python

Verdict = Literal["right", "follow-through", "partial", "wrong", "blank", "malformed", "unmarked"]
Earlier = tuple[dict[str, Any], ...]
NOTHING_FOUND = Diagnosis()


@dataclass(frozen=True)
class PartMark:
    """`message` says why a malformed answer could not be read. `unmarked` waits for a person."""

    name: str
    points: float
    earned: float
    verdict: Verdict
    diagnosis: Diagnosis = NOTHING_FOUND
    message: str = ""

    @property
    def mistake(self) -> str | None:
        """The first that was found."""
        return next(iter(self.diagnosis.mistakes), None)


@dataclass(frozen=True)
class Marked:
    parts: tuple[PartMark, ...]

    @property
    def earned(self) -> float:
        return sum(part.earned for part in self.parts)

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)

    @property
    def fraction(self) -> float:
        return self.earned / self.points

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.diagnosis.mistakes))

    def out_of(self, points: float) -> float:
        """The score where the exercise is worth `points`, rounded as it is recorded."""
        return min(round(self.fraction * points, 4), points)


def mark(variant: Variant, answers: Mapping[str, Any], lang: str = "en", search: bool = True) -> Marked:
    """Marks answers given by part name.

    An answer is typed text, an option's letter or a notebook's value. For code it is a list of what each of
    `part.cases` returned, with `Failed` for a call that did not return. None, or no entry, is a blank.
    Without `search`, only the author's own mistakes are looked for. That is for `verify`, and never for a student.
    """
    marks: list[PartMark] = []
    stated: dict[str, Any] = {}  # earlier answers as given
    carried: dict[str, Any] = {}  # the same, unrounded where we can tell what was meant
    for part in variant.parts:
        result, value = _mark_part(variant, part, answers.get(part.name), lang, (stated, carried), search)
        if result.verdict == "follow-through" and search:
            marks = _explained_by_later(marks, part, value)
        marks.append(result)
        if value is not None:
            stated[part.name] = as_python(value)
            carried[part.name] = as_python(_unrounded(part, value, result))
    return Marked(tuple(marks))


def _explained_by_later(marks: list[PartMark], part: Asked, value: Any) -> list[PartMark]:
    """Diagnoses the one unexplained wrong answer, if this part follows from it and gives a known mistake's value.

    No points change.
    """
    wrong = [each for each in marks if each.verdict in ("wrong", "partial")]
    # A whole number or an option matches too easily by chance.
    if len(wrong) != 1 or wrong[0].mistake or part.form.exact:
        return marks
    found = replace(wrong[0].diagnosis, explanations=part.kind.known_mistakes(part, value).explanations)
    return [replace(each, diagnosis=found) if each is wrong[0] else each for each in marks]


def _unrounded(part: Asked, value: Any, result: PartMark) -> Any:
    """The exact value behind an answer that is the key, or a known mistake, rounded."""
    if result.verdict == "right":
        return part.key
    if part.kind.runs_code or not result.diagnosis.explanations:
        return value
    return next((slip for slip in part.mistakes.values() if part.kind.credit(value, slip) == 1), value)


def _mark_part(
    variant: Variant, part: Asked, answer: Any, lang: str, earlier: Earlier, search: bool
) -> tuple[PartMark, Any]:
    def result(credit: float, verdict: Verdict, diagnosis: Diagnosis = NOTHING_FOUND, message: str = "") -> PartMark:
        return PartMark(part.name, part.points, credit * part.points, verdict, diagnosis, message)

    if answer is None or answer is ... or (isinstance(answer, str) and not answer.strip()):
        return result(0, "blank"), None
    if part.kind.by_hand:
        return result(0, "unmarked"), None
    part.key, part.options  # noqa: B018 - an author's ValueError must not pass for the student's
    try:
        value = _read(variant, part, answer, lang)
    except ValueError as error:
        diagnosis = part.form.diagnose_unreadable(part, answer, lang)
        credit = _credit(variant, part, diagnosis, 0)
        return result(credit, "partial" if credit else "malformed", diagnosis, str(error)), None
    credit = part.kind.credit(value, part.key)
    if credit == 1:
        return result(1, "right"), value
    keys = list(_followed_keys(variant, part, earlier))
    followed = max((part.kind.credit(value, key) for key in keys), default=0.0)
    if followed == 1:
        return result(1, "follow-through"), value
    diagnosis = part.kind.diagnose(variant, part, value, keys) if search else part.kind.known_mistakes(part, value)
    credit = _credit(variant, part, diagnosis, max(credit, followed))
    return result(credit, "partial" if credit else "wrong", diagnosis), value


def _read(variant: Variant, part: Asked, answer: Any, lang: str) -> Any:
    try:
        return part.read(answer, lang)
    except ValueError:
        if variant.rule > FIRST_RULE and isinstance(answer, str) and (letter := _letter_of(variant, part, answer)):
            return part.read(letter, lang)
        raise


def _letter_of(variant: Variant, part: Asked, text: str) -> str:
    """The option that has this text in any of the exercise's languages."""
    words = variant.words_only
    options = [
        (option.letter, words.option_text(part, option, lang))
        for option in part.options
        for lang in variant.exercise.languages
    ]
    return option_named(text[: part.kind.max_length], options)


def _credit(variant: Variant, part: Asked, diagnosis: Diagnosis, by_entries: float) -> float:
    # A number picked from a list shows no working to give credit for.
    if variant.rule == FIRST_RULE or part.form is not part.kind:
        return by_entries
    return credit_for(diagnosis, by_entries, part.definition.shares, usual=part.kind.runs_code)


def _followed_keys(variant: Variant, part: Asked, earlier: Earlier) -> Iterator[Any]:
    first_rule = variant.rule == FIRST_RULE
    follow = part.definition.follow
    if first_rule and part.definition.first_rule_follow:
        follow = part.definition.first_rule_follow
    if follow is None:
        return

    def followed(answers: Mapping[str, Any]) -> Any:
        try:
            return part.worked(follow(part.given, answers))
        except (LookupError, ArithmeticError, ValueError, TypeError):
            return None  # the earlier answers are blank, or lead nowhere

    for answers in earlier:
        key = followed(answers)
        if key is not None and part.kind.trivial(key):
            # Zero may follow from an answer that took some work, but not from another zero.
            key = None if first_rule else followed(_without_zeros(variant, answers))
        if key is not None:
            yield key


def _without_zeros(variant: Variant, answers: Mapping[str, Any]) -> dict[str, Any]:
    parts = [part for part in variant.parts if part.name in answers]
    return {part.name: answers[part.name] for part in parts if not part.kind.trivial(_as_array(answers[part.name]))}


def _as_array(answer: Any) -> Any:
    """Undoes `as_python`."""
    return np.asarray(answer, dtype=float) if isinstance(answer, int | float) else answer
