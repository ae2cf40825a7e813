"""One HTML page that shows an author several variants as a student sees them, each with its key and mistakes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from assignments._bank import Bank, blamed
from assignments._data_files import read_files
from assignments._html import to_html
from assignments._notebook.exercise_cells import answer_code, check_code
from assignments._sheet import sheet
from assignments._variant import Variant

LINES_OF_A_FILE = 6


def preview_page(bank: Bank, exercise: str, count: int, lang: str) -> str:
    """It needs no script or network. The variants are those that `show --seed` gives, from 0."""
    entry = bank[exercise]
    shared = read_files(entry.data_files)
    with blamed(entry):
        variants = [
            _shown(bank.draw(exercise, seed), shared, lang) for seed in range(count if entry.parametrized else 1)
        ]
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters["prose"] = lambda markdown: Markup(to_html(markdown))
    template = templates.from_string(Path(__file__).with_name("preview.html").read_text("utf-8"))
    return template.render(exercise=exercise, lang=entry.language(lang), variants=variants)


def _shown(variant: Variant, shared_files: Mapping[str, bytes], lang: str) -> dict[str, Any]:
    data = sheet(variant, lang)
    for shown, part in zip(data["parts"], variant.parts, strict=True):
        shown["key_text"] = variant.key_text(part, lang)
        shown["typed"] = not (part.options or part.kind.runs_code)
    data["stub"] = ""
    if variant.exercise.runs_code:
        data["stub"] = f"{answer_code(variant, lang, 'handout')}\n\n\n{check_code(variant, lang)}"
    data["files"] = {name: _opening(content) for name, content in {**shared_files, **variant.own_files}.items()}
    return data


def _opening(content: bytes) -> str:
    if b"\0" in content[:1000]:
        return f"{len(content):,} bytes"
    return "\n".join(content[:1000].decode(errors="replace").splitlines()[:LINES_OF_A_FILE])
