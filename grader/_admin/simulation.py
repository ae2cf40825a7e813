"""Simulated students' notebooks, for the demo, the benchmarks and the tests."""

import copy
import random
from typing import Literal

from assignments.internal import Notebook, cell_id, marker
from assignments.internal.exercises import Variant, answer_code
from grader._course.folder import Course
from grader._course.issued import Issued

Effort = Literal["right", "partly right", "blank"]


def simulated_notebook(course: Course, issued: Issued, effort: Effort) -> Notebook:
    """The student's handout with its autograded answers filled in. Written answers are left as they are."""
    notebook = copy.deepcopy(issued.notebook)
    cells = {cell["metadata"]["nbgrader"]["grade_id"]: cell for cell in notebook["cells"]}
    variants = [course.bank.restore(stored) for stored in issued.variants] if effort != "blank" else []
    variants = [variant for variant in variants if not variant.exercise.by_hand]
    rng = random.Random(issued.variant_id)
    slipped = rng.sample(variants, len(variants) // 2) if effort == "partly right" else []
    for variant in variants:
        code = _slip(variant, issued.language, rng) if variant in slipped else None
        code = code or answer_code(variant, issued.language, "solution")
        cells[cell_id(variant.id, "answer")]["source"] = f"{marker(variant.id, 'answer')}\n{code}"
    return notebook


def _slip(variant: Variant, lang: str, rng: random.Random) -> str:
    """One of the exercise's known mistakes; code is simply left unwritten."""
    parts = [part for part in variant.parts if part.mistakes]
    if not parts or variant.exercise.runs_code:
        return answer_code(variant, lang, "handout")
    wrong = rng.choice(parts)
    value = rng.choice(list(wrong.mistakes.values()))
    return "\n".join(part.answer_line(value if part is wrong else part.key) for part in variant.parts)
