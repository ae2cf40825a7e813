"""The notebooks in a student's folder in `autograded/`, which either Gabarito or stock nbgrader wrote."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from grader._course.contents import Files
from grader._course.handins import HandIn
from grader._course.timestamps import TIMESTAMP
from grader._judge.repair.reading import Cell, Unreadable, read_notebook


def read_notebooks(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb") if path.is_file()}


def made_from(handin: HandIn, autograded: Path, notebooks: Iterable[str]) -> bool:
    """Whether `nbgrader autograde` made these notebooks from this hand-in, and from all of it.

    `notebooks` are the assignment's, by name. nbgrader gives a renamed one a zero, which must not pass for a mark.
    """
    expected, graded = {f"{name}.ipynb" for name in notebooks}, read_notebooks(autograded)
    skipped = expected - graded.keys()
    handed_in = {name for name in handin.files if name.lower().endswith(".ipynb")}
    if skipped and handed_in - (expected - skipped):
        return False
    stamp = autograded / TIMESTAMP
    if (stamp.read_bytes() if stamp.is_file() else b"").strip() != handin.stamps.get(TIMESTAMP, b"").strip():
        return False
    try:
        return bool(graded) and all(
            _own_text(content, name) <= {cell.source for cell in read_notebook(handin.files[name], name).cells}
            for name, content in graded.items()
        )
    except (KeyError, Unreadable):
        return False


def _own_text(notebook: bytes, name: str) -> set[str]:
    return {cell.source for cell in read_notebook(notebook, name).cells if _is_students(cell)}


def _is_students(cell: Cell) -> bool:
    return bool(cell.flags.get("solution")) or not any(cell.flags.get(flag) for flag in ("grade", "locked", "task"))


def answers(notebooks: Files) -> dict[tuple[str, str], list[str]]:
    """The student's work that each graded cell's mark is for, by (notebook, grade id)."""
    found = {}
    for name, content in notebooks.items():
        work: list[str] = []  # shared by a question's graded cells, so that it takes in the cells added under them
        scored = False
        with suppress(Unreadable):
            for cell in read_notebook(content, name).cells:
                if scored and (cell.flags.get("solution") or cell.flags.get("task")):
                    work, scored = [], False
                if _is_students(cell) and cell.source.strip():
                    work.append(cell.source)
                if cell.flags.get("grade") or cell.flags.get("task"):
                    found[name.removesuffix(".ipynb"), cell.grade_id], scored = work, True
    return found
