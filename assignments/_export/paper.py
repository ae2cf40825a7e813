"""One student's exam on paper, and the marker's key to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from assignments._bank import blamed
from assignments._display import Shown
from assignments._export.markup import say
from assignments._export.typesetting import Typesetter, markdown_to_typst, typst_string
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
    documents = [list(_document(paper, lang, typesetter.fonts, is_key)) for paper in papers for is_key in (False, True)]
    converted = markdown_to_typst(
        (p for pieces in documents for p in pieces if isinstance(p, Markdown)), typesetter.folder
    )
    template = _TEMPLATE.read_text("utf-8")
    pdfs = [
        typesetter.pdf(template + "".join(converted[p] + "\n" if isinstance(p, Markdown) else p for p in pieces))
        for pieces in documents
    ]
    return list(zip(pdfs[::2], pdfs[1::2], strict=True))


def _document(paper: Paper, lang: str, fonts: Sequence[str], is_key: bool) -> Iterator[str]:
    terms = [_points(sum(points for _, points in paper.questions), lang)]
    if paper.minutes:
        terms.append(say("minutes", lang, minutes=Shown(paper.minutes).text(lang)))
    settings = {
        "title": typst_string(paper.title),
        "student": typst_string(paper.student),
        "variant": typst_string(f"{say('variant', lang)} {paper.variant_id}"),
        "terms": typst_string(" · ".join(terms)),
        "warning": typst_string(say("key", lang)) if is_key else "none",
        "lang": typst_string(lang),
        "fonts": f"({', '.join(map(typst_string, fonts))},)",
    }
    yield f"\n#show: paper.with({', '.join(f'{name}: {value}' for name, value in settings.items())})\n"
    for number, (variant, points) in enumerate(paper.questions, 1):
        heading = f"{typst_string(say('question', lang, number=number))}, {typst_string(_points(points, lang))}"
        yield f"#question({heading}, {str(not is_key).lower()})[\n"
        with blamed(variant.exercise):
            yield Markdown(variant.text("prompt", lang))
            for part in variant.parts:
                worth = f" ({_points(points * part.points / variant.points, lang)})" if len(variant.parts) > 1 else ""
                if label := _label(variant, part, lang) + worth:
                    yield from ("\n#block(sticky: true)[", Markdown(label), "]\n")
                yield from _key(variant, part, lang) if is_key else _answer_space(variant, part, lang)
            if is_key:
                yield from _solution_and_rubric(variant, points, lang)
            elif variant.exercise.worked_out:
                yield "\n#v(3cm)\n"  # room for working
        yield "]\n"


def _points(points: float, lang: str) -> str:
    return say("point" if points == 1 else "points", lang, points=Shown(round(points, 2)).text(lang))


def _label(variant: Variant, part: Asked, lang: str) -> str:
    return f"{variant.text(f'part {part.name}', lang)} {part.form.paper_instruction(part, lang)}".strip()


def _answer_space(variant: Variant, part: Asked, lang: str) -> Iterator[str]:
    for option in part.options:
        text = Markdown(variant.option_text(part, option, lang))
        yield from (f"\n{part.form.paper_option(option.letter)}[", text, "]\n")
    yield f"\n{part.form.paper_room(part)}\n"


def _key(variant: Variant, part: Asked, lang: str) -> Iterator[str]:
    key = variant.key_text(part, lang)
    if not key:
        return
    letters = f"({part.typed(part.key, lang)}) " if part.options else ""
    rules = [part.form.marking_rule(part, lang)]
    if part.definition.follow:
        rules.append(say("follow-through", lang))
    mistakes = [
        f"- {part.kind.markdown(value, lang)}: {' '.join(variant.text(f'mistake {name}', lang).split())}"
        for name, value in part.mistakes.items()
        if not part.kind.named_options
    ]
    if mistakes:
        rules.append(say("wrong-answers", lang))
    yield from ("\n#answer[", Markdown(f"**{say('answer', lang)}** {letters}{key}"), "]\n")
    yield from ("#small[", Markdown("\n".join([" ".join(filter(None, rules)), "", *mistakes])), "]\n")


def _solution_and_rubric(variant: Variant, points: float, lang: str) -> Iterator[str]:
    code = f"```python\n{variant.solution_code}\n```" if variant.exercise.runs_code else ""
    rubric = variant.text("rubric", lang)
    if rubric and points != variant.points:
        scale = say("rubric-scale", lang, rubric=_points(variant.points, lang), question=_points(points, lang))
        rubric = f"**{scale}**\n\n{rubric}"
    sections = {"rubric": rubric, "solution": f"{variant.text('solution', lang)}\n\n{code}"}
    for heading, text in sections.items():
        if text.strip():
            yield from (f"\n#subheading({typst_string(say(heading, lang))})\n", Markdown(text))
