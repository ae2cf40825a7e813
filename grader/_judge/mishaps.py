"""Holds lost points for a person, unless the loss is plainly the student's own doing.

The sandbox gives each failure a cause, which is empty only for an ordinary mistake or an endless loop. This module
works out which lost points a failure with a cause may have touched.
"""

import builtins
import keyword
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader._judge.job import Note, Score
from grader._judge.repair.reading import rows, table
from grader._judge.repair.repairing import Repaired, RepairedCell
from grader._judge.repair.template import defined_names
from grader._judge.running import Marked
from grader._sandbox import CellResult, Value

Results = Mapping[RepairedCell, CellResult]

_REASON_OF_CAUSE = {
    "disk": "disk-full",
    "limit": "over-limit",
    "crash": "over-limit",
    "slow": "too-slow",
    "module": "missing-module",
    "input": "asks-for-input",
    "refused": "refused",
    "caught": "caught-failure",
    "caught-in-module": "caught-failure",
    "unknown": "unexplained",
}
# For any other reason the machine may be put right, so the next run tries again.
_SAME_NEXT_TIME = ("too-slow", "asks-for-input")
_ERRORS_OF_OTHER_VERSIONS = ("AttributeError", "TypeError", "KeyError")
_WORD = re.compile(r"[^\W\d]\w*")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_IMPORT = re.compile(r"^[ \t]*(?:import|from) .*", re.MULTILINE)
_CHANGED_IN_PLACE = re.compile(r"^[ \t]*(\w+) *(?:[.\[]|[-+*/]?=(?!=))", re.MULTILINE)
_EVERYWHERE = frozenset({*vars(builtins), *keyword.kwlist, "np", "self"})


@dataclass(frozen=True)
class _Mishap:
    reason: str  # a key of messages.toml
    error: str
    cell: RepairedCell | None = None  # None if it may have touched any cell


def hold_doubtful_losses(
    marked: Marked, repaired: Repaired, results: Results, calls: Mapping[str, Iterable[Value]], lost_a_cell: bool
) -> Marked:
    """`calls` has the judge's calls that have a cause, by the id of the cell that they score."""
    if not marked.short:
        return marked
    mishaps = list(_mishaps(repaired, results))
    if lost_a_cell:
        mishaps.append(_Mishap("over-limit", "crash"))
    scores = []
    held: dict[tuple[str, str], list[str]] = defaultdict(list)
    for score in marked.scores:
        found = []
        if not score.manual and score.points is not None and score.points < score.max_points:
            found = _touching(score, mishaps, repaired, results) if mishaps else []
            # A call's error is a builtin's name. Its text could repeat a hidden input, and never leaves the sandbox.
            failed = calls.get(score.cell, ())
            found += [_Mishap(_REASON_OF_CAUSE[call.cause], call.error or call.status) for call in failed]
        if found:
            held[found[0].reason, found[0].error].append(score.exercise or score.cell)
        scores.append(score.left_open() if found else score)
    notes = [Note(key, {"error": error, "cells": ", ".join(cells)}) for (key, error), cells in held.items()]
    retry = marked.retry or any(note.key not in _SAME_NEXT_TIME for note in notes)
    return replace(marked, scores=tuple(scores), reasons=(*notes, *marked.reasons), retry=retry)


def _mishaps(repaired: Repaired, results: Results) -> Iterator[_Mishap]:
    for place, piece in enumerate(repaired.pieces):
        if (result := results.get(piece)) is None:
            continue
        # The model solution shows whether the instructor's own fallback works. No grader has Colab.
        expected = result.cause.startswith("caught") and (_is_provided(piece) or "google.colab" in piece.source)
        if result.cause and not expected:
            yield _Mishap(_REASON_OF_CAUSE[result.cause], _summary(result), None if result.cause == "disk" else piece)
        elif _ran_for_the_student(piece, result) or _passed_for_the_student(piece, result, repaired.pieces[:place]):
            yield _Mishap("unexplained", _summary(result), piece)
        elif result.status != "ok" and _is_provided(piece):
            above = repaired.pieces[:place]
            answered = any(other.slot and other.slot.answer for other in above)
            depends = not _names_from_student(above).isdisjoint(_words(piece.source))
            if not depends and not (answered and result.error == "NameError"):
                yield _Mishap("provided-cell-failed", _summary(result), piece)


def _ran_for_the_student(piece: RepairedCell, result: CellResult) -> bool:
    """Whether their own cell fails here as with another version of a library, though it was saved without an error."""
    if piece.as_issued or result.error not in _ERRORS_OF_OTHER_VERSIONS:
        return False
    return _clean_run(piece) > 0


def _passed_for_the_student(test: RepairedCell, result: CellResult, above: Sequence[RepairedCell]) -> bool:
    """Whether a test fails here in a line that it passed in their kernel, after the last run of their answer."""
    if not (test.slot and test.slot.test and test.found and result.line and (passed := _clean_run(test))):
        return False
    lines = test.source.split("\n")[: result.line]
    answers = [piece for piece in above if piece.slot and piece.slot.answer and piece.runs]
    in_their_copy = lines == test.found.source.split("\n")[: result.line]
    return in_their_copy and bool(answers) and 0 < _clean_run(answers[-1]) < passed


def _clean_run(piece: RepairedCell) -> int:
    """The number that the student's kernel gave this cell, or 0 if it was saved unrun or with an error."""
    saved = piece.found.raw if piece.found else {}
    failed = any(table(output).get("output_type") == "error" for output in rows(saved.get("outputs")))
    count = saved.get("execution_count")
    return count if isinstance(count, int) and not failed else 0


def _names_from_student(pieces: Iterable[RepairedCell]) -> set[str]:
    """The names whose values depend on the student's code, once these cells have run."""
    names: set[str] = set()
    for piece in pieces:
        if piece.kind == "code" and not (_is_provided(piece) and names.isdisjoint(_words(piece.source))):
            names |= _names_set(piece) - _EVERYWHERE
    return names


def _touching(score: Score, mishaps: list[_Mishap], repaired: Repaired, results: Results) -> list[_Mishap]:
    """The mishaps in this score's own question, in a provided cell above it, or in a cell that it may depend on."""
    block = next(block for block in repaired.template.blocks if any(slot.id == score.cell for slot in block))
    test = next(repaired.piece(slot) for slot in block if slot.id == score.cell)
    question = [test, *(repaired.piece(slot) for slot in block if slot.answer and slot.kind == "code")]
    above = repaired.pieces[: repaired.pieces.index(test)]
    imported = {name for piece, result in results.items() for name in _imported(piece, result)}
    needed = _needed_by(question, repaired, imported)

    def touches(cell: RepairedCell | None) -> bool:
        if cell is None or cell in question:
            return True
        for_colab = "google.colab" in cell.source  # no grader has it, and the notebook is meant to go on without it
        if cell in above and ((_is_provided(cell) and not for_colab) or "import *" in cell.source):
            return True
        return not needed.isdisjoint(_names_set(cell))

    return [mishap for mishap in mishaps if touches(mishap.cell)]


def _imported(piece: RepairedCell, result: CellResult) -> set[str]:
    """What a cell has imported is there, whatever else failed, unless the failure may be that of the import."""
    if result.error or result.cause == "caught-in-module":
        return set()
    lines = _IMPORT.findall(piece.source)
    return _words("\n".join(line for line in lines if not (result.cause and line[0].isspace())))


def _needed_by(question: list[RepairedCell], repaired: Repaired, imported: set[str]) -> set[str]:
    """The words in these cells, in the cells that set those names, and so on. `imported` names are left out."""
    needed = {name for piece in question if piece.slot for name in piece.slot.names}
    needed |= {word for piece in question for word in _words(piece.source)} - imported
    others = {piece: _names_set(piece) for piece in repaired.pieces if piece.runs and piece not in question}
    while used := [piece for piece, names in others.items() if not needed.isdisjoint(names)]:
        for piece in used:
            needed |= _words(piece.source) - imported
            del others[piece]
    return needed


def _is_provided(piece: RepairedCell) -> bool:
    return piece.slot is not None and piece.as_issued and not piece.slot.answer and not piece.slot.test


def _words(source: str) -> set[str]:
    return set(_WORD.findall(_COMMENT.sub("", source))) - _EVERYWHERE


def _names_set(piece: RepairedCell) -> set[str]:
    """Names that a cell may define or change. It is found without parsing, and errs toward too many."""
    source = piece.source
    if piece.slot and piece.slot.test:  # it calls much, but is not meant to change anything
        return {*defined_names(source), *_words("\n".join(_IMPORT.findall(source)))}
    headers = re.findall(r"^[ \t]*(?:for .*? in |(?:def|class) +\w+)|\bas +\w+|^[ \t]+[\w, ]+=", source, re.MULTILINE)
    text = "\n".join([*_IMPORT.findall(source), *_CHANGED_IN_PLACE.findall(source), *headers])
    return {*defined_names(source), *_words(text)}


def _summary(result: CellResult) -> str:
    if result.status != "error":
        return result.reason or "see the cell's output"
    message = " ".join(result.outputs[-1]["evalue"].split())
    return f"{result.error}: {message}"[:160].removesuffix(": ")
