"""A lesson and one student's variants as a notebook that needs only NumPy and Matplotlib."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from assignments._lesson import Lesson
from assignments._notebook.cells import SETUP, Cell, Notebook, cell, stamp
from assignments._notebook.exercise_cells import Form, exercise_cells, say
from assignments._variant import Variant
from assignments._words import fill, fill_code


def notebook(
    lesson: Lesson, variants: Sequence[Variant], points: Mapping[str, float], lang: str, variant_id: str, form: Form
) -> Notebook:
    """The notebook as JSON data. `points` is what each exercise is worth in this assignment."""
    by_id = {variant.id: variant for variant in variants}
    values = {"given": {variant.id: variant.given for variant in variants}}
    opening = f"# {lesson.title}\n\n{say('how-to', lang)}\n\n`{stamp(variant_id)}`"
    cells = [cell("title", "markdown", opening), _setup_cell(lang, variant_id, needs_more_checks(variants))]
    for index, block in enumerate(lesson.blocks, 1):
        if block.kind == "exercise":
            number = lesson.exercises.index(block.content) + 1
            cells += exercise_cells(by_id[block.content], number, points[block.content], lang, form)
        elif block.kind == "code":
            cells.append(cell(f"illustration-{index}", "code", fill_code(block.content, values)))
        else:
            cells.append(cell(f"text-{index}", "markdown", fill(block.content, values, lang)))
    metadata = {
        "gabarito": {"format": 1, "language": lang, "stamp": stamp(variant_id)},
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def notebook_text(data: Notebook) -> str:
    return json.dumps(data, ensure_ascii=False, indent=1) + "\n"


def _setup_cell(lang: str, variant_id: str, more: bool) -> Cell:
    source = f"# {say('run-first', lang)}\n# {stamp(variant_id)}\n{checks_source(lang, more)}"
    made = cell(SETUP, "code", source.replace("import numpy", "import matplotlib.pyplot as plt\nimport numpy", 1))
    made["metadata"] |= {"jupyter": {"source_hidden": True}, "cellView": "form"}  # folded in Jupyter and in Colab
    return made


def needs_more_checks(variants: Sequence[Variant]) -> bool:
    return any(part.form.needs_more_checks(part) for variant in variants for part in variant.parts)


@cache
def checks_source(lang: str, more: bool = False) -> str:
    """Python that defines `np`, `checks` and `ready`."""
    files = ("checks.py", "../_kinds/shared_rules.py", "more_checks.py") if more else ("checks.py",)
    source = "\n\n\n".join(
        (Path(__file__).parent / name).read_text("utf-8").partition("\n")[2].strip() for name in files
    )
    source = re.sub(r"^from assignments.*\n", "", source, flags=re.MULTILINE)
    words = {key: say.template(key, lang) for key in dict.fromkeys(re.findall(r"check-[a-z-]+", source))}
    table = json.dumps(words, ensure_ascii=False, indent=4)
    return f"{source}\n\n\nchecks = {'MoreChecks' if more else 'Checks'}(globals(), {table})\nready = checks.ready"
