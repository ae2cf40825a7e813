"""The preprocessor that a course's `nbgrader_config.py` names, which prepares the page that a marker reads.

Rubrics are added as the page is drawn. In `autograded/` they would reach students through `nbgrader generate_feedback`.
"""

import re
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat.v4 import new_markdown_cell

from assignments.internal import SETUP, InputError, cell_id
from assignments.internal.exercises import Bank, blamed
from grader._course.issued import issued_path, read_issued

PICTURES = ("image/png", "image/jpeg", "image/gif")


class MarkersView(Preprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        if "submission_id" not in resources:  # only the formgrader's page has one
            return nb, resources
        whose = resources["assignment_id"], resources["student"]
        above = Path(resources["metadata"]["path"]).parents
        root = next((folder for folder in above if issued_path(folder, *whose).is_file()), None)
        if root is None or (issued := read_issued(root, *whose)) is None:
            return nb, resources
        ours = {cell["source"] for cell in issued.notebook["cells"] if cell["cell_type"] == "markdown"}
        answered = {cell_id(stored["exercise"], "answer"): stored for stored in issued.variants}
        bank, cells = Bank(root), []
        guide: list[Any] = []  # waits until after the cells that the student added, which are part of the answer
        for cell in nb.cells:
            grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
            if grade_id:
                cells += guide
                guide = []
            _keep_text_and_pictures(cell)
            if cell.cell_type != "code" and cell.source not in ours:
                cell.source = _inert(cell.source, cell.get("attachments", {}))
            if grade_id != SETUP:  # two screens of our own code
                cells.append(cell)
            if grade_id in answered and cell.cell_type == "markdown":
                guide = [new_markdown_cell(_guide(bank, answered[grade_id], issued.language))]
        nb.cells = cells + guide
        return nb, resources


def _inert(markdown: str, attachments: dict[str, Any]) -> str:
    """The formgrader would run a student's script with the marker's rights.

    A space ends every tag and link, and changes no formula. Only pictures pasted into the cell stay.
    """
    pasted = "".join(rf"(?!\(attachment:{re.escape(name)}\))" for name, bundle in attachments.items() if bundle)
    answer = re.sub(r"^<!-- gabarito: answer \S+ -->", "", markdown)
    return re.sub(rf"<(?=\S)|\](?=[(:]){pasted}", r"\g<0> ", answer)


def _keep_text_and_pictures(cell: Any) -> None:
    rich = [output for output in cell.get("outputs", ()) if "data" in output]
    for output in rich:
        output.metadata = {}
    for bundle in (*(output.data for output in rich), *cell.get("attachments", {}).values()):
        for kind, content in list(bundle.items()):
            if kind != "text/plain" and not (kind in PICTURES and re.fullmatch(r"[\w+/=\s]*", str(content))):
                del bundle[kind]


def _guide(bank: Bank, stored: dict[str, Any], lang: str) -> str:
    try:
        variant = bank.restore(stored)
        with blamed(variant.exercise):
            texts = {"Rubric": variant.text("rubric", lang), "Model answer": variant.text("solution", lang)}
    except InputError as error:
        texts = {"No rubric": str(error)}
    sections = [f"#### {title} (for the marker)\n\n{text}" for title, text in texts.items() if text]
    return "\n\n".join(['<div class="alert alert-info">', *sections, "</div>"])
