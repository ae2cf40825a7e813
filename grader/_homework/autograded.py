"""What lies in a student's `submitted/` and `autograded/` folders."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from assignments.internal import InputError
from grader._course.paths import Layout
from grader._homework.results import digest, digest_files
from grader._judge.job import Files
from grader._judge.repair.reading import Cell, Unreadable, read_folder, read_notebook

# nbgrader's exchange needs these beside the feedback. They are not the student's work, and their code never sees them.
STAMPS = ("timestamp.txt", "submission_secret.txt")


@dataclass(frozen=True)
class HandIn:
    digest: str
    files: Files = field(default_factory=dict)
    stamps: Files = field(default_factory=dict)
    problem: str = ""  # why it could not be read


def read_handin(layout: Layout, student: str, assignment: str) -> HandIn | None:
    folder = layout.folder("submitted", student, assignment)
    try:
        if layout.is_linked(student, assignment):
            raise InputError(f"{folder} is reached through a link, which is not followed. Put the files there.")
        if not os.listdir(folder):  # noqa: PTH208 (the faster call, made for every student)
            return None
        files = read_folder(folder, layout.ignore)
    except (InputError, OSError) as error:
        problem = str(error).replace(f"{layout.root}{os.sep}", "")
        return HandIn(digest(problem), problem=problem)
    stamps = {name: files.pop(name) for name in STAMPS if name in files}
    return HandIn(digest_files(files), files, stamps)


def read_notebooks(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb") if path.is_file()}


def stock_graded(handin: HandIn, autograded: Path) -> bool:
    """Whether the notebooks that `nbgrader autograde` left were made from this hand-in, and from all of it."""
    graded = read_notebooks(autograded)
    stamp = autograded / STAMPS[0]
    if (stamp.read_bytes() if stamp.is_file() else b"").strip() != handin.stamps.get(STAMPS[0], b"").strip():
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
