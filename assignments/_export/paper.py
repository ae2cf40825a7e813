"""One student's exam on paper, and the marker's key to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from assignments._bank import blamed
from assignments._display import Shown
from assignments._export.groups import is_right
from assignments._export.markup import say
from assignments._export.typesetting import Typesetter, convert, string
from assignments._kinds.choice import Choice
from assignments._kinds.code import Code
from assignments._kinds.numeric import Numeric
from assignments._kinds.symbolic import Symbolic
from assignments._kinds.written import Written
from assignments._variant import Asked, Variant

_TEMPLATE = Path(__file__).with_name("paper.typ")


@dataclass(frozen=True)
class Paper:
    title: str
    student: str  # as printed
    variant_id: str
    questions: Sequence[tuple[Variant, float]]  # each with its points
    minutes: float | None = None


class Markdown(str):
    """A piece of a document that pandoc has yet to convert; the other pieces are Typst."""


def typeset(papers: Sequence[Paper], lang: str, typesetter: Typesetter) -> list[tuple[bytes, bytes]]:
    """Each paper's PDF, with its key's."""
    documents = [list(_document(paper, lang, typesetter.fonts, key)) for paper in papers for key in (False, True)]
    converted = convert(piece for pieces in documents for piece in pieces if isinstance(piece, Markdown))
    template = _TEMPLATE.read_text("utf-8")
    pdfs = [
        typesetter.pdf(template + "".join(converted[p] + "\n" if isinstance(p, Markdown) else p for p in pieces))
        for pieces in documents
    ]
    return list(zip(pdfs[::2], pdfs[1::2], strict=True))


def _document(paper: Paper, lang: str, fonts: Sequence[str], key: bool) -> Iterator[str]:
    terms = [_points(sum(points for _, points in paper.questions), lang)]
    if paper.minutes:
        terms.append(say("minutes", lang, minutes=Shown(paper.minutes).text(lang)))
    settings = {
        "title": string(paper.title),
        "student": string(paper.student),
        "variant": string(f"{say('variant', lang)} {paper.variant_id}"),
        "terms": string(" · ".join(terms)),
        "warning": string(say("key", lang)) if key else "none",
        "lang": string(lang),
        "fonts": f"({', '.join(map(string, fonts))},)",
    }
    yield f"\n#show: paper.with({', '.join(f'{name}: {value}' for name, value in settings.items())})\n"
    for number, (variant, points) in enumerate(paper.questions, 1):
        heading = f"{string(say('question', lang, number=number))}, {string(_points(points, lang))}"
        yield f"#question({heading}, {str(not key).lower()})[\n"
        with blamed(variant.exercise):
            yield Markdown(variant.text("prompt", lang))
            for part in variant.parts:
                worth = f" ({_points(points * part.points / variant.points, lang)})" if len(variant.parts) > 1 else ""
                if label := _label(variant, part, lang) + worth:
                    yield from ("\n#block(sticky: true)[", Markdown(label), "]\n")
                yield from _key(variant, part, lang) if key else _room(variant, part, lang)
            yield from _working(variant, points, lang) if key else _room_for_working(variant)
        yield "]\n"


def _points(points: float, lang: str) -> str:
    return say("point" if points == 1 else "points", lang, points=Shown(round(points, 2)).text(lang))


def _label(variant: Variant, part: Asked, lang: str) -> str:
    """Nobody needs telling how to type a formula with a pen."""
    return variant.text(f"part {part.name}", lang) if isinstance(part.kind, Symbolic) else variant.label(part, lang)


def _room(variant: Variant, part: Asked, lang: str) -> Iterator[str]:
    """Where the student answers."""
    for option in part.options:
        yield from (f"\n#option({string(option.letter)})[", Markdown(variant.option_text(part, option, lang)), "]\n")
    if part.options:
        return
    if isinstance(part.kind, Numeric):
        yield "\n#boxes({}, {})\n".format(*np.atleast_2d(part.key).shape)
    else:
        yield f"\n#space({9 if isinstance(part.kind, Code) else 6 if isinstance(part.kind, Written) else 1.4}cm)\n"


def _room_for_working(variant: Variant) -> Iterator[str]:
    if variant.exercise.kind in ("numeric", "symbolic"):
        yield "\n#v(3cm)\n"


def _key(variant: Variant, part: Asked, lang: str) -> Iterator[str]:
    if isinstance(part.kind, Code | Written):
        return
    letter = "".join(f"({option.letter}) " for option in part.options if is_right(part, option))
    rules = []
    if isinstance(part.kind, Numeric) and not (part.options or part.kind.whole):
        tolerance = part.kind.tolerance(part.key)
        alike = (tolerance == tolerance.max()).all()
        margin = Shown(tolerance.max() if alike else tolerance, significant=1).tex(lang)
        rules.append(say("within", lang, tolerance=f"${margin}$", key=f"${Shown(part.key).tex(lang)}$"))
    if part.definition.follow:
        rules.append(say("follow-through", lang))
    mistakes = [
        f"- {part.kind.markdown(value, lang)}: {' '.join(variant.text(f'mistake {name}', lang).split())}"
        for name, value in part.mistakes.items()
        if not isinstance(part.kind, Choice)
    ]
    if mistakes:
        rules.append(say("wrong-answers", lang))
    yield from ("\n#answer[", Markdown(f"**{say('answer', lang)}** {letter}{variant.key_text(part, lang)}"), "]\n")
    yield from ("#small[", Markdown("\n".join([" ".join(rules), "", *mistakes])), "]\n")


def _working(variant: Variant, points: float, lang: str) -> Iterator[str]:
    code = f"```python\n{variant.solution_code}\n```" if variant.exercise.kind == "code" else ""
    rubric = variant.text("rubric", lang)
    if rubric and points != variant.points:
        scale = say("rubric-scale", lang, rubric=_points(variant.points, lang), question=_points(points, lang))
        rubric = f"**{scale}**\n\n{rubric}"
    sections = {"rubric": rubric, "solution": f"{variant.text('solution', lang)}\n\n{code}"}
    for heading, text in sections.items():
        if text.strip():
            yield from (f"\n#subheading({string(say(heading, lang))})\n", Markdown(text))
