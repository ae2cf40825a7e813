"""A student's whole notebook as the instructor reads it, with the cells that hold its mark pointed out."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from markupsafe import Markup

from grader._course.contents import Files
from grader._feedback.view import PageItem
from grader._judge.repair.reading import Cell, Unreadable, read_notebook
from grader._review import notebook_work
from grader._review.notebook_answers import NotebookAnswers, cell_of
from grader._review.students import StudentReview

MAX_SUMMARY = 80  # characters that stand for a folded cell


@dataclass(frozen=True)
class ShownCell:
    item: PageItem
    pointed_out: bool
    folded_as: str  # the first line of a cell that came with the assignment, and else empty


@dataclass(frozen=True)
class ShownNotebook:
    file: str
    as_graded: bool  # if not, it is as it was handed in
    cells: tuple[ShownCell, ...]


def notebooks(source: NotebookAnswers, review: StudentReview, lang: str) -> list[ShownNotebook]:
    """As graded where that was possible, and as handed in where the graded one lacks the cell in question."""
    record = review.record
    files = {**record.handin.files, **record.handin.checkpoints} if record.handin else {}
    unread = record.current_result.outcome.unread if record.current_result else ()
    graded = list(_as_graded(source, review, files, lang)) if record.current_result else []
    left_out = [place for place in unread if place.autograded_position is None]
    handed_in: list[ShownNotebook] = []
    for name in [place.file for place in left_out] if graded else files:
        if name in files and all(shown.file != name for shown in handed_in):
            positions = [place.position for place in left_out if place.file == name]
            if cells := _cells_of(name, files[name], named=bool(positions)):
                whole_file = None in positions
                pointed = range(len(cells)) if whole_file else positions
                handed_in.append(ShownNotebook(name, False, _shown(cells, pointed, (), files, lang)))
    return [*handed_in, *graded]


def _as_graded(source: NotebookAnswers, review: StudentReview, files: Files, lang: str) -> Iterator[ShownNotebook]:
    record, held = review.record, {cell_of(question) for question in review.held_questions}
    unread = record.current_result.outcome.unread if record.current_result else ()
    for name, template in source.templates.items():
        runs = notebook_work.runs_in(source.graded_notebook(record.student, name), template)
        pairs = [(slot, cell, run) for run in runs for slot, cell in run]
        pointed = {place.autograded_position for place in unread if place.notebook == name}
        for position, (slot, _, run) in enumerate(pairs):
            in_held_question = any(other and (name, other.id) in held for other, _ in run)
            if in_held_question and slot and slot.answer:
                pointed.add(position)
        given = [n for n, (slot, cell, _) in enumerate(pairs) if not notebook_work.is_students(slot, cell)]
        if pairs:
            yield ShownNotebook(
                f"{name}.ipynb", True, _shown([cell for _, cell, _ in pairs], pointed, given, files, lang)
            )


def _cells_of(name: str, content: bytes, named: bool) -> list[Cell]:
    """A file that is no notebook, such as a script, is shown only if a reason names it."""
    with suppress(Unreadable):
        return list(read_notebook(content, name).cells)
    return [Cell("code", content.decode(errors="replace"))] if named and b"\0" not in content else []


def _shown(
    cells: list[Cell], pointed: Collection[int | None], given: Collection[int], files: Files, lang: str
) -> tuple[ShownCell, ...]:
    shown = []
    for position, cell in enumerate(cells):
        item = notebook_work.students_item(cell, "", files, lang)
        failed = any(output.kind == "error" for output in item.outputs)
        folded = position in given and position not in pointed and not failed
        shown.append(ShownCell(item, position in pointed, _summary(cell) if folded else ""))
    return tuple(shown)


def _summary(cell: Cell) -> str:
    first_line = cell.source.strip().partition("\n")[0]
    return Markup(first_line).striptags().lstrip("# ")[:MAX_SUMMARY] or "…"
