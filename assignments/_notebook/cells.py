"""How a handout's cells are named and recognised, also after an editor has stripped their metadata."""

import hashlib
import re
from typing import Any, Literal

Cell = dict[str, Any]
Notebook = dict[str, Any]
Role = Literal["prompt", "hint", "answer", "check"]

SETUP = "setup"
TEXTBOOK_ID = "0" * 16  # carried by release/, which is nobody's own handout

_MARKER = re.compile(r"^[ \t]*(?:#|<!--)[ \t]*gabarito: (answer|check) (\S+)", re.MULTILINE)
_STAMP = re.compile(r"gabarito-variant: ([0-9a-f]{16})")


def cell_id(exercise: str, role: Role) -> str:
    return f"{exercise}-{role}"


def only_illustrates(grade_id: str) -> bool:
    return re.fullmatch(r"illustration-\d+", grade_id) is not None


def marker(exercise: str, role: Role, cell_type: str = "code") -> str:
    """The first line of an answer or check cell."""
    text = f"gabarito: {role} {exercise}"
    return f"# {text}" if cell_type == "code" else f"<!-- {text} -->"


def marked_ids(source: str) -> list[str]:
    """The ids of the cells whose first lines stand in this source."""
    return [f"{exercise}-{role}" for role, exercise in _MARKER.findall(source)]


def stamp(variant_id: str) -> str:
    return f"gabarito-variant: {variant_id}"


def carried_ids(text: str) -> set[str]:
    """The variant ids in a notebook's raw text. A handout has its own in its metadata, first cell and setup cell."""
    return set(_STAMP.findall(text))


def cell(grade_id: str, cell_type: str, source: str, solution: bool = False, points: float | None = None) -> Cell:
    """A cell in nbgrader's schema 3, locked unless it is the student's to fill."""
    graded, locked = points is not None, not solution
    hashed = f"{source}{cell_type}{graded}{solution}{locked}{grade_id}{float(points) if points is not None else ''}"
    nbgrader = {
        "cell_type": cell_type,
        "checksum": hashlib.md5(hashed.encode(), usedforsecurity=False).hexdigest(),
        "grade": graded,
        "grade_id": grade_id,
        "locked": locked,
        "schema_version": 3,
        "solution": solution,
        "task": False,
        **({"points": points} if graded else {}),
    }
    return {
        "cell_type": cell_type,
        "id": grade_id if len(grade_id) <= 64 else hashlib.sha256(grade_id.encode()).hexdigest(),
        "metadata": {"deletable": False, **({"editable": False} if locked else {}), "nbgrader": nbgrader},
        "source": source,
        **({"execution_count": None, "outputs": []} if cell_type == "code" else {}),
    }
