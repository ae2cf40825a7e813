"""The cells of a graded notebook that belong to each question, as a marker sees them."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from mimetypes import guess_type
from pathlib import Path

from grader._access.site import stamp
from grader._course.contents import Files, digest
from grader._course.handins import STAMPS
from grader._feedback.cells import (
    IMAGE,
    MARKER_COMMENT,
    code_item,
    outputs_of,
    own_item,
    pictures_of,
    without_picture_files,
)
from grader._feedback.plain import QuestionCells, runs_by_question
from grader._feedback.view import PageItem
from grader._judge.repair.reading import Cell, Unreadable, read_notebook, rows, table
from grader._judge.repair.template import IssuedCell, Template
from grader._review.answers import prose

MAX_PICTURE = 30_000_000  # characters. A photograph of handwriting may be the whole answer, so none is left out.
# As in the header that nbgrader suggests. It would name the student, and make identical answers differ.
_SIGNATURE = re.compile(r"(?:NAME *=|COLLABORATORS *=|\W{0,4}(?:Name|Nome|姓名)\W{0,2}[:\N{FULLWIDTH COLON}]).{0,100}")
_PASTED_PICTURE = re.compile(r"!\[[^\]]{0,200}\]\(attachment:[^)]{0,200}\)")


def cells_in(path: Path) -> list[Cell]:
    """Empty where the file is gone or is no notebook."""
    try:
        return list(read_notebook(path.read_bytes(), path.name).cells)
    except (FileNotFoundError, Unreadable):
        return []


def runs_in(path: Path, template: Template) -> list[QuestionCells]:
    return list(runs_by_question(template, cells_in(path)))


def is_students(slot: IssuedCell | None, cell: Cell) -> bool:
    if slot:
        return slot.answer
    has_work = any(line.strip() and not _SIGNATURE.fullmatch(line.strip()) for line in cell.source.splitlines())
    return not cell.grade_id and (has_work or bool(cell.raw.get("attachments")))


def pictures_shown(cells: Iterable[Cell], folder: Path) -> Files:
    """The files in the notebook's folder that its cells show. A student wrote the names, so none may lead outside."""
    files = {}
    for name in {name.removeprefix("./") for cell in cells for name in IMAGE.findall(cell.source)}:
        with suppress(OSError, ValueError):
            path = (folder / name).resolve()
            if path.is_relative_to(folder.resolve()) and (guess_type(name)[0] or "").startswith("image/"):
                files[name] = path.read_bytes()
    return files


def students_items(run: QuestionCells, files: Files, lang: str) -> tuple[PageItem, ...]:
    return tuple(
        students_item(cell, "answer-cell" if slot else "added-cell", files, lang)
        for slot, cell in run
        if is_students(slot, cell)
    )


def students_item(cell: Cell, label: str, files: Files, lang: str) -> PageItem:
    """`files` are those handed in with the notebook, since the cell may show a picture among them."""
    if cell.kind == "code":
        return own_item(cell, label, outputs_of(cell, lang), lang)
    text = _PASTED_PICTURE.sub("", cell.source) if cell.raw.get("attachments") else cell.source
    item = own_item(replace(cell, source=MARKER_COMMENT.sub("", text)), label, (), lang)
    return replace(item, outputs=pictures_of(cell, files, MAX_PICTURE))


def authors_items(cells: Iterable[Cell], files: Files, lang: str) -> tuple[PageItem, ...]:
    return tuple(
        code_item(cell.source, "", outputs_of(cell, lang), lang)
        if cell.kind == "code"
        else replace(prose(without_picture_files(cell.source)), outputs=pictures_of(cell, files))
        for cell in cells
    )


def fingerprints(path: Path, template: Template) -> dict[str, str]:
    """By graded cell. One whose work cannot be compared by its cells alone is left out."""
    return _fingerprints(path, stamp(path), template.slots)


@lru_cache(maxsize=8192)  # asked for the whole class at every save
def _fingerprints(path: Path, _stamp: object, slots: tuple[IssuedCell, ...]) -> dict[str, str]:
    found, runs = {}, runs_in(path, Template("", slots, {}))
    # "See below" and "see the photo" are different answers when what they point at differs.
    added = [_content(cell) for run in runs for slot, cell in run if not slot and is_students(slot, cell)]
    beside = [file for file in path.parent.rglob("*") if file.suffix != ".ipynb" and file.name not in STAMPS]
    files = sorted((file.name, file.stat().st_size) for file in beside if file.is_file())
    for run in runs:
        own = [cell for slot, cell in run if is_students(slot, cell)]
        shows_a_file = any(not name.startswith("attachment:") for cell in own for name in IMAGE.findall(cell.source))
        counted = [cell for slot, cell in run if slot or cell.grade_id or is_students(slot, cell)]
        contents = digest(repr(files), *added, *map(_content, counted))
        for slot, _ in run:
            # The work for a task may be anywhere in the notebook.
            if slot and slot.points is not None and not slot.task and not shows_a_file:
                found[slot.id] = contents
    return found


def _content(cell: Cell) -> str:
    """All that the cell shows, less the spaces at the ends of its lines and the order in which it was run."""
    lines = [line.rstrip() for line in cell.source.splitlines()]
    text = "\n".join(lines if cell.kind == "code" else filter(None, lines)).strip("\n")
    outputs = [{**table(output), "execution_count": None} for output in rows(cell.raw.get("outputs"))]
    return json.dumps([cell.kind, text, outputs, cell.raw.get("attachments") or None], sort_keys=True)
