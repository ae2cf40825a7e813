"""One student's own assignment, rebuilt from the record of what was issued."""

import shutil
from dataclasses import dataclass
from functools import lru_cache
from multiprocessing.util import Finalize
from pathlib import Path
from tempfile import mkdtemp

from assignments.internal import cell_id, marked_ids
from assignments.internal.exercises import Bank, Variant
from grader._course.issued import Issued
from grader._judge.job import Personal
from grader._judge.repair.reading import Cell, as_notebook
from grader._judge.repair.template import IssuedCell, Template


@dataclass(frozen=True)
class Exercise:
    variant: Variant
    answer: IssuedCell
    scored: IssuedCell  # the check cell; for a written exercise, the answer itself
    points: float


@dataclass(frozen=True)
class IssuedNotebook:
    record: Issued
    template: Template
    exercises: tuple[Exercise, ...]


def issued_notebook_of(personal: Personal) -> IssuedNotebook:
    return _rebuild(personal.issued, tuple(personal.exercises.items()))


@lru_cache(maxsize=4)  # the feedback page asks for the notebook that was just marked
def _rebuild(record: bytes, own_exercises: tuple[tuple[str, bytes], ...]) -> IssuedNotebook:
    issued = Issued.parse(record)
    handout = as_notebook(issued.notebook, issued.assignment)
    slots = {cell.grade_id: _slot(cell) for cell in handout.cells}
    bank = _bank(own_exercises)
    exercises = []
    for variant in map(bank.restore, issued.variants):
        answer = slots[cell_id(variant.id, "answer")]
        scored = slots.get(cell_id(variant.id, "check"), answer)
        assert scored.points is not None
        exercises.append(Exercise(variant, answer, scored, scored.points))
    template = Template(issued.assignment, tuple(slots.values()), handout.metadata)
    return IssuedNotebook(issued, template, tuple(exercises))


def _slot(cell: Cell) -> IssuedCell:
    nbgrader = cell.flags
    return IssuedCell(
        kind=cell.kind,
        source=cell.source,
        shown=cell.source,
        id=cell.grade_id,
        cell_id=cell.id,
        answer=nbgrader["solution"],
        locked=nbgrader["locked"],
        points=nbgrader.get("points"),
        checksum=nbgrader["checksum"],
        marked=cell.grade_id in marked_ids(cell.source),
    )


@lru_cache(maxsize=4)
def _bank(files: tuple[tuple[str, bytes], ...]) -> Bank:
    """A course's own exercises get a private folder for as long as their bank lives."""
    if not files:
        return Bank()
    folder = Path(mkdtemp(prefix="gabarito-exercises-"))
    bank = Bank(folder)
    Finalize(bank, shutil.rmtree, (folder, True), exitpriority=0)  # unlike `atexit`, it runs in a forked worker
    for name, content in files:
        path = folder / "exercises" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return bank
