"""The preprocessor that a course's `nbgrader_config.py` names, so that the formgrader shows a marker each rubric.

Rubrics are added as the page is drawn. In `autograded/` they would reach students through `nbgrader generate_feedback`.
"""

from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat.v4 import new_markdown_cell

from assignments._bank import Bank, blamed
from assignments._errors import InputError
from assignments._notebook.cells import SETUP, cell_id
from grader._course.issued import issued_path, read_issued


class ShowRubrics(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        if "submission_id" not in resources:  # only the formgrader's page has one
            return nb, resources
        whose = resources["assignment_id"], resources["student"]
        above = Path(resources["metadata"]["path"]).parents
        root = next((folder for folder in above if issued_path(folder, *whose).is_file()), None)
        if root is None or (issued := read_issued(root, *whose)) is None:
            return nb, resources
        bank, cells = Bank(root), []
        answered = {cell_id(stored["exercise"], "answer"): stored for stored in issued.variants}
        for cell in nb.cells:
            grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
            if grade_id != SETUP:  # two screens of our own code
                cells.append(cell)
            if grade_id in answered and cell.cell_type == "markdown":
                cells.append(new_markdown_cell(_guide(bank, answered[grade_id], issued.language)))
        nb.cells = cells
        return nb, resources


def _guide(bank: Bank, stored: dict[str, Any], lang: str) -> str:
    try:
        variant = bank.restore(stored)
        with blamed(variant.exercise):
            texts = {"Rubric": variant.text("rubric", lang), "Model answer": variant.text("solution", lang)}
    except InputError as error:
        texts = {"No rubric": str(error)}
    return "\n\n".join(f"#### {title} (for the marker)\n\n{text}" for title, text in texts.items() if text)
