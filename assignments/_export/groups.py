"""The variants of one exercise from which an LMS draws one, and what is lost on the way there."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from assignments._bank import Bank, blamed
from assignments._export.markup import html, say
from assignments._kinds.base import Kind, LmsType
from assignments._variant import Asked, Option, Variant

DRAWS_PER_VARIANT = 5  # before giving up on an exercise that has few variants

CODE = "left out: an LMS cannot run code"
DATA_FILES = "left out: its data files come only with a notebook"
NO_DISTRACTOR = "left out: the format cannot take this answer typed, and no mistake supplies a wrong option"
PART_LEFT_OUT = "a part is left out: the format cannot take it typed, and no mistake supplies a wrong option"
NO_SUCH_QUESTION = "left out: the {kind} answer {part}, which the format cannot ask here as Gabarito marks it"
FORMULA = "a formula is asked as multiple choice"
FOLLOW_THROUGH = "no follow-through marks: each part is marked against the key alone"
EXACT_TEXT = "a short text must have the accents, spaces and hyphens of an accepted spelling"
ESSAY = "an essay, to be marked by hand"
FEWER = "fewer different variants exist than were asked for"


@dataclass(frozen=True)
class Group:
    exercise: str
    variants: tuple[Variant, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Format:
    takes: Callable[[Variant, Asked, LmsType], bool]  # whether it can ask a part as that type of question
    shuffles: bool  # if it cannot shuffle one question's options, each order is a variant
    losses: Callable[[Variant], Iterable[str]]
    write: Callable[[Sequence[Group], str, str], bytes]  # (groups, title, language)


def draw_group(bank: Bank, exercise: str, count: int, seed: Callable[[int], int], lms: Format) -> Group:
    entry = bank[exercise]
    if entry.runs_code:
        return Group(exercise, (), (CODE,))
    if entry.has_data_files:
        return Group(exercise, (), (DATA_FILES,))
    found: dict[str, Variant] = {}
    for attempt in range(count * DRAWS_PER_VARIANT if entry.parametrized or not lms.shuffles else 1):
        variant = bank.draw(exercise, seed(attempt), as_choice=True)
        typed = {part.name for part in variant.parts if part.kind.worked_out and _takes(variant, part, part.kind, lms)}
        variant = replace(variant, order={name: order for name, order in variant.order.items() if name not in typed})
        stored = variant.stored()
        found.setdefault(json.dumps(stored["given" if entry.parametrized else "order"]), variant)
        if len(found) == count:
            break
    # Every variant of a group must ask the same parts, or some students would get an easier one.
    names = {variant: [part.name for part in asked_parts(variant, lms)] for variant in found.values()}
    most = max(names.values(), key=len)
    variants = tuple(variant for variant in names if names[variant] == most)
    if not most:
        return Group(exercise, (), tuple(dict.fromkeys(_left_out(variants[0], lms, NO_DISTRACTOR))))
    with blamed(entry):
        notes = [note for variant in variants for note in (*_losses(variant, lms), *lms.losses(variant))]
    if entry.parametrized and len(variants) < count:
        notes.append(FEWER)
    return Group(exercise, variants, tuple(dict.fromkeys(notes)))


def asked_parts(variant: Variant, lms: Format) -> list[Asked]:
    """The parts that the format can ask."""
    return [part for part in variant.parts if _takes(variant, part, part.form, lms)]


def _takes(variant: Variant, part: Asked, kind: Kind, lms: Format) -> bool:
    return kind.lms_type is not None and lms.takes(variant, part, kind.lms_type)


def _left_out(variant: Variant, lms: Format, calculation: str) -> Iterable[str]:
    """A note for each part that is not asked. `calculation` is the note for a number or formula."""
    for part in variant.parts:
        if part not in asked_parts(variant, lms):
            yield calculation if part.kind.worked_out else NO_SUCH_QUESTION.format(part=part.name, kind=part.kind.name)


def _losses(variant: Variant, lms: Format) -> Iterable[str]:
    yield from _left_out(variant, lms, PART_LEFT_OUT)
    for part in variant.parts:
        if part.options and part.kind.worked_out and not part.kind.lms_type:
            yield FORMULA
        if part.kind.lms_type == "short-text" and part in asked_parts(variant, lms):
            yield EXACT_TEXT
        if part.definition.follow:
            yield FOLLOW_THROUGH
        if part.kind.by_hand:
            yield ESSAY


def is_right(part: Asked, option: Option) -> bool:
    return option.name in part.right_options


def option_feedback(variant: Variant, part: Asked, option: Option, lang: str) -> str:
    """Markdown for the mistake that leads a student to pick a wrong option, if one does."""
    if is_right(part, option):
        return ""
    answer = part.kind.misjudging(option.name, part.key) if part.kind.named_options else option.value
    names = (name for name, value in part.mistakes.items() if part.kind.credit(answer, value) == 1)
    return next((variant.text(f"mistake {name}", lang) for name in names), "")


def prompt(variant: Variant, lang: str, part: Asked | None = None) -> str:
    """HTML for the prompt, followed by what `part` asks where a question holds only that part."""
    label = variant.label(part, lang) if part else ""
    only = say("only-this", lang) if part and len(variant.parts) > 1 else ""
    return html("\n\n".join((variant.text("prompt", lang), only, label)))
