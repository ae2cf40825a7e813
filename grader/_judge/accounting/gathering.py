"""Arranges a personal notebook so that its code is read as the student plainly meant it.

A plain nbgrader notebook is never arranged, because it must get nbgrader's marks.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from grader._judge.accounting.questions import Question, provided_names
from grader._judge.accounting.statements import Statement, names_needed, names_set, statements
from grader._judge.job import Note
from grader._judge.repair.repairing import Repaired, RepairedCell


def gather_code(repaired: Repaired, questions: Sequence[Question]) -> Repaired:
    pieces, notes = list(repaired.pieces), list(repaired.notes)
    coded = [question for question in questions if not question.written]
    below = [question.name for question in coded if _use_answers_elsewhere(pieces, question)]
    if below:
        notes.append(Note("below-check", {"cells": ", ".join(below)}))
    asked = frozenset(name for question in coded for name in question.names)
    if copied := _copy_definitions_up(pieces, asked, provided_names(repaired.template)):
        notes.append(Note("defined-later", {"names": ", ".join(sorted(copied)[:6])}))
    return replace(repaired, pieces=tuple(pieces), notes=tuple(notes))


def own_code(piece: RepairedCell) -> tuple[Statement, ...]:
    """The statements of a cell that is the student's and that runs."""
    return statements(piece.source) if piece.runs and not piece.locked else ()


def names_behind(names: frozenset[str], pieces: Iterable[RepairedCell], provided: frozenset[str]) -> frozenset[str]:
    """`names`, and all that the student's cells need in order to set them."""
    cells = [(names_set(code), names_needed(code)) for code in map(own_code, pieces) if code]
    found, newest = set(names), set(names)
    while newest:
        needed = {name for sets, needs in cells if sets & newest for name in needs}
        newest = needed - found - provided
        found |= needed
    return frozenset(found)


def _use_answers_elsewhere(pieces: list[RepairedCell], question: Question) -> bool:
    """A name that the answer cell leaves open is read from the last cell that sets it. True if the check moved."""
    places = {piece.slot: place for place, piece in enumerate(pieces)}
    answer, check = places[question.answers[0]], places[question.scored[0]]
    last = check
    for name in sorted(question.names):
        settings = [statement for statement in own_code(pieces[answer]) if name in statement.sets]
        if settings and not settings[-1].placeholder:
            continue
        setters = [place for place in _reach(pieces, answer, name) if name in names_set(own_code(pieces[place]))]
        if setters and setters[-1] <= answer:
            pieces[answer] = _commented_out(pieces[answer], [each for each in settings if each.placeholder])
        last = max([last, *setters])
    pieces.insert(last, pieces.pop(check))
    return last != check


def _reach(pieces: list[RepairedCell], answer: int, name: str) -> range:
    """The cells around an answer, as far as another exercise that asks for the same name."""
    rivals = [place for place, piece in enumerate(pieces) if piece.slot and piece.slot.answer]
    rivals = [place for place in rivals if place != answer and _asks_for(pieces[place], name)]
    start = max((place + 1 for place in rivals if place < answer), default=0)
    return range(start, min((place for place in rivals if place > answer), default=len(pieces)))


def _asks_for(piece: RepairedCell, name: str) -> bool:
    return piece.slot is not None and name in piece.slot.names


def _commented_out(piece: RepairedCell, placeholders: list[Statement]) -> RepairedCell:
    """So that what is left of the stub does not undo an answer above it."""
    numbers = {number for statement in placeholders for number in statement.lines}
    lines = [f"# {line}" if number in numbers else line for number, line in enumerate(piece.source.split("\n"))]
    return replace(piece, source="\n".join(lines))


def _copy_definitions_up(pieces: list[RepairedCell], asked: frozenset[str], provided: frozenset[str]) -> set[str]:
    """An import or helper that stands below the answer that needs it worked in the student's own kernel."""
    wanted = names_behind(asked, pieces, provided)
    definitions = {
        name: statement
        for piece in pieces
        for statement in own_code(piece)
        if statement.definition and not statement.placeholder
        for name in statement.sets - asked
    }
    known = set(provided)
    copied: set[str] = set()
    arranged = []
    for place, piece in enumerate(pieces):
        code = own_code(piece)
        if names_set(code) & wanted:
            in_time = names_set(code)
            if all(statement.definition for statement in code):  # a function needs nothing until it is tested
                until_test = takewhile(lambda other: not (other.slot and other.slot.test), pieces[place:])
                in_time = names_set(statement for other in until_test for statement in own_code(other))
            earlier = _definitions_of(names_needed(code), definitions, known | in_time)
            if earlier:
                arranged.append(RepairedCell("code", "\n".join(each.text for each in earlier), None, None))
                copied |= names_set(earlier)
        known |= names_set(code) | copied
        arranged.append(piece)
    pieces[:] = arranged
    return copied


def _definitions_of(names: frozenset[str], definitions: dict[str, Statement], known: set[str]) -> list[Statement]:
    """Those of `names` and of what they need in turn, which comes first."""
    found: list[Statement] = []
    pending = sorted(names)
    while pending:
        name = pending.pop()
        if name in definitions and name not in known:
            found.append(definitions[name])
            known = known | definitions[name].sets
            pending += sorted(definitions[name].reads)
    return found[::-1]
