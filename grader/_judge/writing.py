"""The autograded notebook, built so that it is valid nbformat 4.5 with nbgrader's schema 3 whatever was handed in."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from grader._judge.repair.reading import Json, table, text
from grader._judge.repair.repairing import Repaired, RepairedCell
from grader._judge.repair.template import IssuedCell

Outputs = Sequence[Mapping[str, Any]]
PYTHON = {"display_name": "Python 3", "language": "python", "name": "python3"}


def autograded(repaired: Repaired, outputs: Mapping[RepairedCell, Outputs]) -> bytes:
    counts = {piece: count for count, piece in enumerate(outputs, 1)}
    cells: dict[str, Json] = {}
    for number, piece in enumerate(repaired.pieces):
        cell_id = piece.slot.cell_id if piece.slot else ""
        if not re.fullmatch(r"[\w-]{1,64}", cell_id, re.ASCII) or cell_id in cells or cell_id.startswith("graded-"):
            cell_id = f"graded-{number}"
        cell = cells[cell_id] = {"cell_type": piece.kind, "id": cell_id, "metadata": {}, "source": piece.source}
        if piece.slot and piece.slot.id:
            cell["metadata"] = {"nbgrader": _nbgrader(piece.slot)}
        if piece.kind == "code":
            cell |= {"execution_count": counts.get(piece), "outputs": list(outputs.get(piece, ()))}
        elif attachments := _attachments(piece):
            cell["attachments"] = attachments
    issued = repaired.template.metadata
    metadata = {
        "kernelspec": {**PYTHON, **table(issued.get("kernelspec"))},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    document = {"cells": list(cells.values()), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, ensure_ascii=False).encode(errors="replace") + b"\n"


def _nbgrader(slot: IssuedCell) -> Json:
    optional = {"points": slot.points, "checksum": slot.checksum}
    return {
        "schema_version": 3,
        "grade_id": slot.id,
        "cell_type": slot.kind,
        "grade": slot.points is not None and not slot.task,
        "solution": slot.answer,
        "locked": slot.locked,
        "task": slot.task,
        **{key: value for key, value in optional.items() if value is not None},
    }


def _attachments(piece: RepairedCell) -> Json:
    """Pictures pasted into a cell: a written answer may be one."""
    raw = piece.found.raw if piece.found else {}
    if piece.slot and piece.slot.locked:
        raw = piece.slot.raw
    return {
        name: {kind: text(data) for kind, data in table(bundle).items()}
        for name, bundle in table(raw.get("attachments")).items()
    }
