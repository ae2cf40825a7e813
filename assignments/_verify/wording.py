"""Checks of an exercise's words. Each yields the faults that it finds."""

import re
import warnings
from collections.abc import Iterator

from jinja2 import TemplateError

from assignments._blame import describe_error, line_of, place_of, suggest_name
from assignments._data_files import misspelt_files
from assignments._diagnosis.shared_mistakes import shared_mistake_text
from assignments._html import MARKDOWN, mathml
from assignments._loading import LoadedExercise
from assignments._pictures import mentions, picture_fault
from assignments._variant import Variant


def sections_fit(entry: LoadedExercise) -> Iterator[str]:
    options = [name for part in entry.parts.values() for name in part.answer.named_options]
    needed = {"title", "prompt", *(f"mistake {name}" for name in entry.mistakes), *(f"option {x}" for x in options)}
    if not entry.conceptual:
        needed.add("solution")
    if entry.by_hand:
        needed.add("rubric")
    slips = {slip.partition("/")[0] for part in entry.parts.values() for slip in part.slips}
    needed |= {f"mistake {slip}" for slip in slips if not shared_mistake_text(slip, "en")}
    labels = {f"part {name}" for name in entry.parts}
    if len(labels) > 1:
        needed |= labels
    anywhere = {section for words in entry.words.values() for section in words}
    known = needed | labels | {"hint", "solution"}
    known |= {section for section in anywhere if shared_mistake_text(section.removeprefix("mistake "), "en")}
    for name in {name for part in entry.parts.values() for name in part.shares} - slips - set(entry.mistakes):
        if not shared_mistake_text(name, "en"):
            yield f"shares= names {name!r}, which is not a mistake; check its spelling"
    for lang, words in entry.words.items():
        for section in sorted(needed | (anywhere & known)):
            if not words.get(section):
                missing = "its '# Title'" if section == "title" else f"the section '## {section}'"
                yield f"{lang}.md lacks {missing}. Add it."
        for section in sorted(set(words) - known):
            advice = suggest_name(section, sorted(known - {"title"}))
            yield f"{_place(entry, lang, section)} is a section that nothing shows. {advice}"


def pictures_fit(entry: LoadedExercise) -> Iterator[str]:
    figures = entry.logic.figures
    for lang in entry.languages:
        shown = list(mentions((entry.folder / f"{lang}.md").read_text("utf-8-sig")))
        for mention in shown:
            place = f"{lang}.md, line {mention.line}"
            if not mention.alt.strip():
                yield f"{place}: the picture has no alternative text. Write ![what it shows](NAME)."
            is_file = mention.is_local and mention.target not in figures and "<" not in mention.target
            if is_file and (fault := picture_fault(entry.folder, mention.target)):
                yield f"{place}: {fault} {suggest_name(mention.target, figures) if figures else ''}".strip()
        if not any("<" in mention.target for mention in shown):
            for name in sorted(figures.keys() - {mention.target for mention in shown}):
                yield f"{_place(entry, lang, 'prompt')}: nothing shows the figure {name}. Add ![what it shows]({name})."


def files_fit(entry: LoadedExercise) -> Iterator[str]:
    for written, meant in misspelt_files(entry.folder, entry.logic.files, entry.question_words).items():
        paths = (entry.folder / f"{lang}.md" for lang in entry.languages)
        path = next(path for path in paths if written in path.read_text("utf-8-sig"))
        line = line_of(path, f".*{re.escape(written)}")
        yield f"{path.name}, line {line}: students get no file {written}. Did you mean {meant}?"


def figures_draw(variant: Variant) -> Iterator[str]:
    for name, plot in variant.exercise.logic.figures.items():
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("error", "Glyph .* missing from")
                variant.picture(name)
        except UserWarning as warning:
            fix = "Use other characters. For Chinese, install the font Noto Sans CJK SC."
            yield f"the figure {name} would show empty boxes: {str(warning).rstrip('.')} {place_of(plot)}. {fix}"
        except Exception as error:
            yield f"the figure {name}: {describe_error(error, variant.exercise.folder)}"


def _place(entry: LoadedExercise, lang: str, section: str) -> str:
    line = line_of(entry.folder / f"{lang}.md", rf"## +{re.escape(section)} *$")
    return f"{lang}.md, line {line}, '## {section}'"


def words_render(variant: Variant, typeset: bool) -> Iterator[str]:
    """`typeset` also converts each formula, which is slow."""
    unmade = {f"mistake {name}" for name in variant.exercise.mistakes}
    unmade -= {f"mistake {name}" for part in variant.parts for name in part.mistakes}
    for lang, words in variant.exercise.words.items():
        for section in (section for section in words if section not in unmade):
            try:
                text = variant.text(section, lang)
            except TemplateError as error:
                yield f"'## {section}': {describe_error(error, variant.exercise.folder)}"
                continue
            if not variant.exercise.conceptual and re.search(r"\{\{ *[a-z_]\w* *\}\}(?![^$]*\$)|\bnan\b", text):
                place = _place(variant.exercise, lang, section)
                yield f"{place} shows 'nan' or a '{{{{ name }}}}'; values are written << name >>"
            if typeset:
                for fault in _maths_faults(text):
                    yield f"{_place(variant.exercise, lang, section)}: {fault}. Correct the TeX."


def _maths_faults(text: str) -> Iterator[str]:
    for block in MARKDOWN.parse(text):
        for token in (block, *(block.children or ())):
            if token.type.startswith("math_"):
                braces = re.sub(r"\\.", "", token.content)
                try:
                    unknown = re.search(r"<mi>(\\\w+)</mi>", mathml(token.content))
                except Exception as error:  # latex2mathml's errors share no base class
                    yield f"cannot typeset ${token.content}$ ({type(error).__name__})"
                    continue
                if unknown or braces.count("{") != braces.count("}"):
                    yield f"cannot typeset ${token.content}$ ({unknown[1] if unknown else 'unbalanced braces'})"
