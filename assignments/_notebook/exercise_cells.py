"""An exercise's three cells: the prompt, the student's answer and the visible checks."""

import ast
import pprint
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from assignments._display import Shown
from assignments._kinds.code import Code, tolerance
from assignments._kinds.numeric import Numeric
from assignments._messages import Messages
from assignments._notebook.cells import Cell, cell, cell_id, marker
from assignments._variant import Asked, Variant

say = Messages(__file__)

Form = Literal["handout", "solution", "source"]  # source is nbgrader's: the solution between its delimiters


def exercise_cells(variant: Variant, number: int, points: float, lang: str, form: Form) -> list[Cell]:
    heading = say("exercise", lang, number=number, title=variant.text("title", lang), points=Shown(points).text(lang))
    prompt = "\n\n".join([f"### {heading}", variant.text("prompt", lang), *_asked(variant, lang)])
    cells = [cell(cell_id(variant.id, "prompt"), "markdown", prompt)]
    answer, check = cell_id(variant.id, "answer"), cell_id(variant.id, "check")
    if variant.exercise.kind == "written":
        return [*cells, cell(answer, "markdown", _written(variant, lang, form), solution=True, points=points)]
    code = f"{marker(variant.id, 'answer')}\n{answer_code(variant, lang, form)}"
    checks = cell(check, "code", f"{marker(variant.id, 'check')}\n{check_code(variant)}", points=points)
    checks["metadata"]["tags"] = ["raises-exception"]  # so that Jupyter's Run All goes on past an unfinished exercise
    return [*cells, cell(answer, "code", code, solution=True), checks]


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
    typed = [part for part in variant.parts if not isinstance(part.kind, Code)]
    functions = [part.name for part in variant.parts if isinstance(part.kind, Code)]
    if form == "handout":
        stubs = [
            f"def {name}({_parameters(variant.solution_code)[name]}):\n"
            f"    # {say('your-code', lang)}\n    raise NotImplementedError"
            for name in functions
        ]
        blanks = "\n".join(f"{part.name} = None  # {_tip(part, lang)}" for part in typed)
        return "\n\n\n".join(filter(None, [*stubs, blanks]))
    filled = "\n".join(answer_line(part, part.key) for part in typed)
    code = "\n\n\n".join(filter(None, [variant.solution_code, filled]))
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION" if form == "source" else code


@lru_cache(maxsize=1024)
def _parameters(source: str) -> dict[str, str]:
    return {node.name: ast.unparse(node.args) for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


def _tip(part: Asked, lang: str) -> str:
    if part.options:
        return say("tip-letter", lang, letters=", ".join(f'"{option.letter}"' for option in part.options))
    if isinstance(part.kind, Numeric):
        form = say(("tip-number", "tip-list", "tip-rows")[part.key.ndim], lang)
        return say("tip-whole" if part.kind.whole else "tip-decimal", lang, form=form)
    return say("tip-text", lang)


def answer_line(part: Asked, value: Any) -> str:
    literal = f'"{part.typed(value, "en")}"' if part.options else part.kind.literal(value)
    return f"{part.name} = {literal}"


def check_code(variant: Variant) -> str:
    checks = [check for part in variant.parts for check in _checks(part, variant)]
    return "checks.report(\n" + "".join(f"    checks.{check},\n" for check in checks) + ")"


def _checks(part: Asked, variant: Variant) -> Iterator[str]:
    """Numbers are checked for their form alone: a check that knew the key would give it away."""
    if part.options:
        yield f'letter("{part.name}", "{"".join(option.letter for option in part.options)}")'
    elif isinstance(part.kind, Numeric):
        yield f'numbers("{part.name}", shape={part.key.shape}{", whole=True" * part.kind.whole})'
    elif isinstance(part.kind, Code):
        names = _parameters(variant.solution_code)[part.name].split(", ")
        for arguments, results in zip(part.examples, part.example_results, strict=True):
            outputs = dict(zip(part.kind.outputs or (f"{part.name}(...)",), results or (), strict=True))
            within = [0 if isinstance(x, str) else float(f"{tolerance(x):.2g}") for x in outputs.values()]
            lines = [
                f'"{part.name}",',
                "arguments=(",
                *(f"{_source(value, '    ')},  # {name}" for value, name in zip(arguments, names, strict=False)),
                "),",
                "expected={",
                *(_source(_rounded(value), f'    "{name}": ') + "," for name, value in outputs.items()),
                "},",
                f"within={within},",
            ]
            yield "function(\n" + textwrap.indent("\n".join(lines), 8 * " ") + "\n    )"
    else:
        yield f'formula("{part.name}")'


def _rounded(value: Any) -> Any:
    return value if isinstance(value, str) else (np.round(value, 7) + 0.0).tolist()


def _source(value: Any, before: str) -> str:
    """The value as Python, folded into aligned rows where it would run off the screen."""
    if isinstance(value, np.ndarray):
        return _source(value.tolist(), f"{before}np.array(") + ")"
    if isinstance(value, str):
        return before + repr(value)
    folded = pprint.pformat(value, width=max(40, 80 - len(before)), compact=True)
    return before + folded.replace("inf", "np.inf").replace("\n", "\n" + " " * len(before))
