"""Marks one exercise inside stock nbgrader's kernel, where the student's code runs beside the key."""

import contextlib
import io
from pathlib import Path
from typing import Any

from assignments.internal.exercises import Asked, Bank, Failed, mark
from grader._course.issued import plan_path, read_issued, read_plan
from grader._sandbox.child.values import NotPlain, decode, encode


def score(assignment: str, student: str, exercise: str, namespace: dict[str, Any]) -> float:
    """A plain float, which nbgrader reads as partial credit."""
    start = Path(namespace["_dh"][0])  # IPython's first folder, under autograded/, wherever the student has gone since
    root = next(folder for folder in start.parents if plan_path(folder, assignment).is_file())
    plan, issued = read_plan(root, assignment), read_issued(root, assignment, student)
    assert plan and issued
    variant = Bank(root).restore(next(each for each in issued.variants if each["exercise"] == exercise))
    answers = {part.name: _answer(part, namespace.get(part.name)) for part in variant.parts}
    return float(mark(variant, answers).out_of(plan.points[exercise]))


def _answer(part: Asked, held: Any) -> Any:
    # nbgrader gives 0 for any warning, and would show the student what was printed of a hidden input.
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return part.kind.fetch(part, held, _plain)


def _plain(value: Any) -> Any:
    """The value as the outside judge would receive it."""
    try:
        return decode(encode(value))
    except NotPlain:
        return Failed(type(value).__name__)
