"""An exercise's cells: the prompt, a folded hint if there is one, the student's answer and the visible checks."""

import json
from collections.abc import Iterator
from typing import Literal

from assignments._display import Shown
from assignments._messages import Messages
from assignments._notebook.cells import Cell, cell, cell_id, marker
from assignments._variant import FIRST_RULE, Variant

say = Messages(__file__)

Form = Literal["handout", "solution", "source"]  # source is nbgrader's: the solution between its delimiters


def exercise_cells(variant: Variant, number: int, points: float, lang: str, form: Form) -> list[Cell]:
    heading = say("exercise", lang, number=number, title=variant.text("title", lang), points=Shown(points).text(lang))
    prompt = "\n\n".join([f"### {heading}", variant.text("prompt", lang), *_asked(variant, lang)])
    cells = [cell(cell_id(variant.id, "prompt"), "markdown", prompt)]
    if hint := variant.text("hint", lang):
        cells.append(cell(cell_id(variant.id, "hint"), "markdown", _folded(say("hint", lang), hint)))
    answer, check = cell_id(variant.id, "answer"), cell_id(variant.id, "check")
    if variant.exercise.by_hand:
        return [*cells, cell(answer, "markdown", _written(variant, lang, form), solution=True, points=points)]
    code = f"{marker(variant.id, 'answer')}\n{answer_code(variant, lang, form)}"
    checks = cell(check, "code", f"{marker(variant.id, 'check')}\n{check_code(variant, lang)}", points=points)
    checks["metadata"]["tags"] = ["raises-exception"]  # so that Jupyter's Run All goes on past an unfinished exercise
    return [*cells, cell(answer, "code", code, solution=True), checks]


def _folded(summary: str, markdown: str) -> str:
    """The blank lines keep the Markdown and its maths rendered. A viewer that drops the tags shows plain text."""
    return f"<details><summary><b>{summary}</b></summary>\n\n{markdown}\n\n</details>"


def _asked(variant: Variant, lang: str) -> Iterator[str]:
    for part in variant.parts:
        label = variant.label(part, lang)
        if label:
            yield say("part", lang, name=part.name, label=label)
        if part.options:
            yield "\n".join(
                f"- **({option.letter})** " + variant.option_text(part, option, lang).replace("\n", "\n  ")
                for option in part.options
            )


def _written(variant: Variant, lang: str, form: Form) -> str:
    text = say("write-here", lang)
    if form == "source":
        text = f"BEGIN SOLUTION\n\n{variant.text('solution', lang)}\n\n{variant.text('rubric', lang)}\n\nEND SOLUTION"
    return f"{marker(variant.id, 'answer', 'markdown')}\n{text}"


def answer_code(variant: Variant, lang: str, form: Form) -> str:
    typed = [part for part in variant.parts if not part.kind.runs_code]
    if form == "handout":
        stubs = [part.form.stub(part, variant.solution_code, lang) for part in variant.parts if part not in typed]
        blanks = "\n".join(part.form.stub(part, variant.solution_code, lang) for part in typed)
        return "\n\n\n".join(filter(None, [*stubs, blanks]))
    filled = "\n".join(part.answer_line(part.key) for part in typed)
    code = "\n\n\n".join(filter(None, [variant.solution_code, filled]))
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION" if form == "source" else code


def check_code(variant: Variant, lang: str = "en") -> str:
    checks = [check for part in variant.parts for check in part.form.checks(part, variant.solution_code)]
    calls = "".join(f"    checks.{check},\n" for check in checks)
    report = "".join(_option_texts(variant, lang)) + f"checks.report(\n{calls})"
    return "\n\n\n".join(filter(None, [*(part.form.before_checks(part) for part in variant.parts), report]))


def _option_texts(variant: Variant, lang: str) -> Iterator[str]:
    """Marking accepts an option's own text for its letter, so the check must know the texts too."""
    for part in variant.parts:
        if part.options and variant.rule > FIRST_RULE:
            texts = {option.letter: variant.words_only.option_text(part, option, lang) for option in part.options}
            yield f'checks.options["{part.name}"] = {json.dumps(texts, ensure_ascii=False, indent=4)}\n'
