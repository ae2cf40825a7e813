"""Moodle XML: a category for each exercise, from which a quiz's "random question" draws one variant."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from lxml import etree

from assignments._export.groups import Format, Group, asked_parts, is_right, option_feedback, prompt
from assignments._export.markup import Element, add, decimal, html, xml
from assignments._kinds.base import LmsType
from assignments._pictures import replace_pictures
from assignments._variant import Asked, Variant

MAX_TO_TICK = 11  # Moodle imports only certain fractions, and 1/11 is not among them
FREE_ZEROS = "an entry whose key is zero earns its share even when nothing else is right"
ARRAY_AS_CHOICE = (
    "a vector or matrix is asked as multiple choice, since Moodle counts each box as at least one point "
    "(--typed-entries keeps the boxes)"
)
OTHER_WORTH = "Moodle makes it worth {worth}, since it adds up whole points: give it {points:g} in the quiz"


def _write(groups: Sequence[Group], title: str, lang: str) -> bytes:
    quiz = etree.Element("quiz")
    for group in groups:
        # A doubled slash is a slash within a category's name.
        path = f"$course$/top/{title.strip('/ ').replace('/', '//')}/{group.exercise}"
        add(add(add(quiz, "question", type="category"), "category"), "text", path)
        for number, variant in enumerate(group.variants, 1):
            _question(quiz, variant, f"{group.exercise} {number}", lang)
    return xml(quiz)


def _question(quiz: Element, variant: Variant, name: str, lang: str) -> None:
    parts = asked_parts(variant, MOODLE)
    part = parts[0]
    embedded = _is_cloze(parts)
    moodle_type, write = _QUESTIONS[part.form.lms_type]
    question = add(quiz, "question", type="cloze" if embedded else moodle_type)
    add(add(question, "name"), "text", name)
    _rich(question, "questiontext", _cloze(variant, parts, lang) if embedded else prompt(variant, lang, part))
    _rich(question, "generalfeedback", html(variant.text("solution", lang)))
    add(question, "penalty", 0)
    add(question, "defaultgrade", decimal(sum(each.points for each in parts)))
    if not embedded:
        write(question, variant, part, lang)


def _is_cloze(parts: Sequence[Asked]) -> bool:
    return len(parts) > 1 or any(part.form.lms_type == "numbers" and np.ndim(part.key) > 0 for part in parts)


def _essay(question: Element, variant: Variant, part: Asked, lang: str) -> None:
    add(question, "responseformat", "editor")
    add(question, "responsefieldlines", 10)
    _rich(question, "graderinfo", html(variant.text("rubric", lang)))


def _multichoice(question: Element, variant: Variant, part: Asked, lang: str) -> None:
    single = part.form.lms_type == "pick-one"
    right = len(part.right_options)
    cost = 0 if single else -100 / (len(part.options) - right)
    add(question, "single", str(single).lower())
    add(question, "shuffleanswers", str(part.form.shuffles).lower())
    add(question, "answernumbering", "abc")
    for option in part.options:
        fraction = 100 / right if is_right(part, option) else cost
        answer = add(question, "answer", fraction=f"{fraction:.7g}", format="html")
        _text_and_files(answer, html(variant.option_text(part, option, lang)))
        _rich(answer, "feedback", html(option_feedback(variant, part, option, lang)))


def _numerical(question: Element, variant: Variant, part: Asked, lang: str) -> None:
    for right, value, tolerance, feedback in _numbers(variant, part, (), lang):
        answer = add(question, "answer", fraction="100" if right else "0")
        add(answer, "text", value)
        add(answer, "tolerance", tolerance)
        _rich(answer, "feedback", html(feedback))


def _shortanswer(question: Element, variant: Variant, part: Asked, lang: str) -> None:
    add(question, "usecase", 0)
    for name, value in (("", part.key), *part.mistakes.items()):
        for spelling in part.kind.spellings(value):
            answer = add(question, "answer", fraction="0" if name else "100")
            add(answer, "text", spelling.replace("*", r"\*"))  # or it would stand for any text
            _rich(answer, "feedback", html(variant.text(f"mistake {name}", lang) if name else ""))


_QUESTIONS: dict[LmsType | None, tuple[str, Callable[[Element, Variant, Asked, str], None]]] = {
    "essay": ("essay", _essay),
    "pick-one": ("multichoice", _multichoice),
    "pick-several": ("multichoice", _multichoice),
    "short-text": ("shortanswer", _shortanswer),
    "numbers": ("numerical", _numerical),
}


def _rich(parent: Element, tag: str, content: str) -> None:
    _text_and_files(add(parent, tag, format="html"), content)


def _text_and_files(parent: Element, content: str) -> None:
    text, pictures = replace_pictures(content, lambda picture: f"@@PLUGINFILE@@/{picture.name}")
    add(parent, "text", text)
    for name, picture in pictures.items():
        add(parent, "file", picture.encoded, name=name, path="/", encoding="base64")


def _numbers(variant: Variant, part: Asked, entry: tuple[int, ...], lang: str) -> Iterator[tuple[bool, str, str, str]]:
    """(is right, value, tolerance, feedback) for one entry. Moodle takes the first that fits, so the key leads."""
    listed: list[float] = []
    for name, value in (("", part.key), *part.mistakes.items()):
        if value.shape != part.key.shape:
            continue
        tolerance = part.kind.tolerance(value)[entry]
        if all(abs(value[entry] - other) > tolerance for other in listed):
            listed.append(value[entry])
            feedback = variant.text(f"mistake {name}", lang) if name else ""
            yield not name, str(decimal(value[entry])), str(decimal(tolerance)), feedback


def _box_count(part: Asked) -> int:
    return 1 if part.options else int(part.key.size)


def _weights(parts: Sequence[Asked]) -> list[int]:
    """Each part's weight for one box, in proportion to the points.

    Moodle takes only whole numbers, and makes a cloze question worth their sum whatever its `defaultgrade` says.
    """
    shares = [Fraction(part.points).limit_denominator(100) / _box_count(part) for part in parts]
    unit = math.lcm(*(share.denominator for share in shares))
    return [int(share * unit) for share in shares]


def _cloze(variant: Variant, parts: Sequence[Asked], lang: str) -> str:
    """A box for each entry of each part."""
    blocks = [prompt(variant, lang)]
    for part, weight in zip(parts, _weights(parts), strict=True):
        boxes = _options if part.options else _boxes
        blocks += [html(variant.label(part, lang)), boxes(variant, part, weight, lang)]
    return "\n".join(filter(None, blocks))


def _options(variant: Variant, part: Asked, weight: int, lang: str) -> str:
    answers = [
        _alternative(
            is_right(part, option),
            _embedded(variant.option_text(part, option, lang)),
            option_feedback(variant, part, option, lang),
        )
        for option in part.options
    ]
    # Radio buttons, since a drop-down list cannot show formulas.
    return f"<div>{{{weight}:{'MCVS' if part.form.shuffles else 'MCV'}:{'~'.join(answers)}}}</div>"


def _boxes(variant: Variant, part: Asked, weight: int, lang: str) -> str:
    def box(entry: tuple[int, ...]) -> str:
        numbers = _numbers(variant, part, entry, lang)
        answers = (_alternative(right, f"{value}:{tolerance}", said) for right, value, tolerance, said in numbers)
        return f"<td>{{{weight}:NUMERICAL:{'~'.join(answers)}}}</td>"

    cells = [box(entry) for entry in np.ndindex(part.key.shape)]
    width = part.key.shape[-1] if part.key.ndim else 1
    rows = ("".join(cells[start : start + width]) for start in range(0, len(cells), width))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def _alternative(right: bool, answer: str, feedback: str) -> str:
    return f"%{100 if right else 0}%{answer}" + (f"#{_embedded(feedback)}" if feedback else "")


def _embedded(markdown: str) -> str:
    """Moodle decodes entities once inside an embedded answer, which lets its own delimiters through as text."""
    text = " ".join(html(markdown, inline=True).replace("&", "&amp;").split())
    text = re.sub(r"[{}~#\\]", lambda found: f"&#{ord(found[0])};", text)
    return text.replace('src="data:', 'src="data&#58;')  # it has no files of its own, so its pictures stay inside it


def _losses(variant: Variant) -> Iterator[str]:
    for part in variant.parts:
        if part.form.lms_type == "numbers" and (abs(part.key) <= part.kind.tolerance(part.key)).any():
            yield FREE_ZEROS
        if part.kind.lms_type == "numbers" and part.options:
            yield ARRAY_AS_CHOICE
    parts = asked_parts(variant, MOODLE)
    if _is_cloze(parts):
        worth = sum(weight * _box_count(part) for part, weight in zip(parts, _weights(parts), strict=True))
        points = sum(part.points for part in parts)
        if not math.isclose(worth, points):
            yield OTHER_WORTH.format(worth=worth, points=points)


def _takes(variant: Variant, part: Asked, lms_type: LmsType) -> bool:
    """Several parts make one cloze question, which is given only numbers and single choices."""
    if lms_type == "pick-several" and len(part.options) > MAX_TO_TICK:
        return False
    return len(variant.parts) == 1 or lms_type in ("numbers", "pick-one")


def _takes_at_its_worth(variant: Variant, part: Asked, lms_type: LmsType) -> bool:
    """Boxes that would each be worth a fraction of a point give way to options, where that makes the worth right."""
    can_be_right = len(variant.parts) == 1 or all(each.points % 1 == 0 for each in variant.parts)
    if lms_type == "numbers" and part.options and part.key.size > 1 and can_be_right:
        return part.points % int(part.key.size) == 0
    return _takes(variant, part, lms_type)


MOODLE = Format(takes=_takes_at_its_worth, shuffles=True, losses=_losses, write=_write)
MOODLE_WITH_BOXES = replace(MOODLE, takes=_takes)
