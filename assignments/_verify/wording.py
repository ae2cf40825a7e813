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
    """Each language has the sections that are needed and those that another language has, and none that is unused."""
    needed = _needed_sections(entry)
    written = {section for words in entry.words.values() for section in words}
    optional = {"hint", "solution", *(f"part {name}" for name in entry.parts)}
    optional |= {section for section in written if _has_general_words(section.removeprefix("mistake "))}
    known = needed | optional
    for lang, words in entry.words.items():
        for section in sorted(needed | (optional & written)):
            if not words.get(section):
                missing = "its '# Title'" if section == "title" else f"the section '## {section}'"
                yield f"{lang}.md lacks {missing}. Add it."
        for section in sorted(set(words) - known):
            advice = suggest_name(section, sorted(known - {"title"}))
            yield f"{_place(entry, lang, section)} is a section that nothing shows. {advice}"


def shares_name_mistakes(entry: LoadedExercise) -> Iterator[str]:
    for name in {name for part in entry.parts.values() for name in part.shares}:
        if name not in entry.mistakes and name not in _slips(entry) and not _has_general_words(name):
            yield f"shares= names {name!r}, which is not a mistake; check its spelling"


def _needed_sections(entry: LoadedExercise) -> set[str]:
    needed = {"title", "prompt"}
    needed |= {f"option {name}" for part in entry.parts.values() for name in part.answer.named_options}
    needed |= {f"mistake {name}" for name in entry.mistakes}
    needed |= {f"mistake {name}" for name in _slips(entry) if not _has_general_words(name)}
    if len(entry.parts) > 1:
        needed |= {f"part {name}" for name in entry.parts}
    if not entry.conceptual:
        needed.add("solution")
    if entry.by_hand:
        needed.add("rubric")
    return needed


def _slips(entry: LoadedExercise) -> set[str]:
    """Their names, without the `/FORM` that some have."""
    return {slip.partition("/")[0] for part in entry.parts.values() for slip in part.slips}


def _has_general_words(mistake: str) -> bool:
    return bool(shared_mistake_text(mistake, "en"))


def pictures_fit(entry: LoadedExercise) -> Iterator[str]:
    figures = entry.logic.figures
    for lang in entry.languages:
        shown = list(mentions((entry.folder / f"{lang}.md").read_text("utf-8-sig")))
        for mention in shown:
            place = f"{lang}.md, line {mention.line}"
            if not mention.alt.strip():
                yield f"{place}: the picture has no alternative text. Write ![what it shows](NAME)."
            is_file = mention.is_local and mention.target not in figures and not mention.is_template
            if is_file and (fault := picture_fault(entry.folder, mention.target)):
                yield f"{place}: {fault} {suggest_name(mention.target, figures) if figures else ''}".strip()
        if not any(mention.is_template for mention in shown):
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


def words_render(variant: Variant, typeset: bool, fixed_sections: set[tuple[str, str]]) -> Iterator[str]:
    """`typeset` also converts each formula, which is slow.

    A section that has nothing to fill in reads the same in every variant. Once checked, it is added to
    `fixed_sections` as (language, section), and passed over from then on.
    """
    entry = variant.exercise
    made = {name for part in variant.parts for name in part.mistakes}
    never_shown = {f"mistake {name}" for name in entry.mistakes if name not in made}
    for lang, words in entry.words.items():
        for section, template in words.items():
            if section in never_shown or (lang, section) in fixed_sections:
                continue
            try:
                text = variant.text(section, lang)
            except TemplateError as error:
                yield f"'## {section}': {describe_error(error, entry.folder)}"
                continue
            if text == template:
                fixed_sections.add((lang, section))
            if not entry.conceptual and _shows_no_value(text):
                yield f"{_place(entry, lang, section)} shows 'nan' or a '{{{{ name }}}}'; values are written << name >>"
            if typeset:
                for fault in _maths_faults(text):
                    yield f"{_place(entry, lang, section)}: {fault}. Correct the TeX."


def _shows_no_value(text: str) -> bool:
    """Whether it holds `nan`, or a `{{ name }}` that is not TeX."""
    if "nan" in text and re.search(r"\bnan\b", text):
        return True
    return re.search(r"\{\{ *[a-z_]\w* *\}\}(?![^$]*\$)", text) is not None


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
