"""The marking rules, shared by notebooks, quizzes and exports."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from assignments._variant import Asked, Variant, as_python

Verdict = Literal["right", "follow-through", "partial", "wrong", "blank", "malformed", "unmarked"]


@dataclass(frozen=True)
class PartMark:
    """`message` says why a malformed answer could not be read. `unmarked` waits for a person."""

    name: str
    points: float
    earned: float
    verdict: Verdict
    mistake: str | None = None
    message: str = ""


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
        return tuple(dict.fromkeys(part.mistake for part in self.parts if part.mistake))

    def out_of(self, points: float) -> float:
        """The score where the exercise is worth `points`, rounded as it is recorded."""
        return min(round(self.fraction * points, 4), points)


def mark(variant: Variant, answers: Mapping[str, Any], lang: str = "en") -> Marked:
    """Marks answers given by part name.

    An answer is typed text, an option's letter or a notebook's value. For code it is a list of what each of
    `part.cases` returned, with `Failed` for a call that did not return. None, or no entry, is a blank.
    """
    marks: list[PartMark] = []
    stated: dict[str, Any] = {}  # earlier answers as given
    carried: dict[str, Any] = {}  # the same, unrounded where we can tell what was meant
    for part in variant.parts:
        result, value = _mark_part(part, answers.get(part.name), lang, (stated, carried))
        marks.append(result)
        if value is not None:
            stated[part.name] = as_python(value)
            exact = part.key if result.verdict == "right" else part.mistakes.get(result.mistake or "", value)
            carried[part.name] = as_python(exact)
    return Marked(tuple(marks))


def _mark_part(part: Asked, answer: Any, lang: str, earlier: tuple[dict[str, Any], ...]) -> tuple[PartMark, Any]:
    def result(credit: float, verdict: Verdict, mistake: str | None = None, message: str = "") -> PartMark:
        return PartMark(part.name, part.points, credit * part.points, verdict, mistake, message)

    if answer is None or answer is ... or (isinstance(answer, str) and not answer.strip()):
        return result(0, "blank"), None
    if part.kind.by_hand:
        return result(0, "unmarked"), None
    part.key, part.options  # noqa: B018 - an author's ValueError must not pass for the student's
    try:
        value = part.read(answer, lang)
    except ValueError as error:
        return result(0, "malformed", message=str(error)), None
    credit = part.kind.credit(value, part.key)
    if credit == 1:
        return result(1, "right"), value
    followed = max((part.kind.credit(value, key) for key in _followed_keys(part, earlier)), default=0.0)
    if followed == 1:
        return result(1, "follow-through"), value
    mistake = part.kind.likely_mistake(part, value)
    credit = max(credit, followed)
    return result(credit, "partial" if credit else "wrong", mistake), value


def _followed_keys(part: Asked, earlier: tuple[dict[str, Any], ...]) -> Iterator[Any]:
    if part.definition.follow is None:
        return
    for answers in earlier:
        try:
            key = part.worked(part.definition.follow(part.given, answers))
        except (LookupError, ArithmeticError, ValueError, TypeError):
            continue  # the earlier answers are blank, or lead nowhere
        if not part.kind.trivial(key):
            yield key
