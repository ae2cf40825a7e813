"""Other ways to read a notebook's code. Each is marked on trial, to see whether it would have earned more."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grader._judge.accounting.additions import Addition
from grader._judge.accounting.gathering import names_behind, own_code
from grader._judge.accounting.questions import Question, provided_names
from grader._judge.accounting.statements import Statement, names_needed, names_set, statements
from grader._judge.repair.repairing import Repaired, RepairedCell

MAX_SEPARATE = 50  # statements of one cell that are run one by one
_LEFT_OVER = re.compile(r"^( +)raise NotImplementedError.*$", re.MULTILINE)
_CODE_MARKUP = re.compile(r"^```.*$|`", re.MULTILINE)


def other_readings(
    repaired: Repaired, question: Question, additions: Sequence[Addition], unfilled: bool
) -> Iterator[tuple[Addition, Repaired]]:
    """A reading for each cell that sets a name behind the question, and did not have the last word on it."""
    pieces = repaired.pieces
    provided = provided_names(repaired.template)
    behind = names_behind(question.names, pieces, provided)
    wanted = question.names | (behind - provided)
    places = {id(piece.found): place for place, piece in enumerate(pieces) if piece.runs and not piece.locked}
    for addition in additions:
        place = places.get(id(addition.cell))
        if place is not None:
            code = own_code(pieces[place])
            if _bears_on(code, wanted) and not _had_last_word(repaired, question, place, unfilled):
                yield addition, _with_last_word(repaired, question, code, place)
            hiding = [statement for statement in code if not statement.text.startswith(("import ", "from "))]
            if pieces[place].slot is None and names_set(hiding) & behind & provided:  # as in `sum = 0`
                yield addition, replace(repaired, pieces=pieces[:place] + pieces[place + 1 :])
        code = statements(not_run(addition, ran=place is not None))
        if _bears_on(code, wanted):
            yield addition, _with_last_word(repaired, question, code, None)


def only_answer(
    repaired: Repaired, question: Question, additions: Sequence[Addition], unfilled: frozenset[str]
) -> tuple[Addition, Repaired] | None:
    """Where just one place sets the names that are unfilled, a reading that runs those statements and no others.

    With two such places the student could hand in several guesses, so a person decides.
    """
    running = {id(piece.found): piece for piece in repaired.pieces if piece.runs and not piece.locked}
    found = []
    for addition in additions:
        piece = running.get(id(addition.cell))
        for code in (own_code(piece) if piece else (), statements(not_run(addition, ran=piece is not None))):
            if names_set(code) & unfilled:
                found.append((addition, _statements_behind(unfilled, code, keep=question.names - unfilled)))
    if len(found) != 1:
        return None
    addition, needed = found[0]
    cell = RepairedCell("code", "\n".join(statement.text for statement in needed), None, None)
    test = _first_test(repaired, question)
    return addition, replace(repaired, pieces=(*repaired.pieces[:test], cell, *repaired.pieces[test:]))


def _statements_behind(names: frozenset[str], code: Sequence[Statement], keep: frozenset[str]) -> list[Statement]:
    """Those that set `names` or what they need, other than those that would replace an answer in `keep`."""
    usable = [statement for statement in code if not statement.placeholder and not statement.sets & keep]
    while True:
        chosen = [statement for statement in usable if (statement.sets | statement.changes) & names]
        needed = names.union(*(statement.reads for statement in chosen))
        if needed == names:
            return chosen
        names = needed


def not_run(addition: Addition, ran: bool) -> str:
    """What may be code in a text cell, in comments, or in a cell that was left out."""
    if ran:
        return addition.comments
    if addition.is_code and addition.cell and not (addition.slot and addition.slot.locked):
        return addition.cell.source
    return _CODE_MARKUP.sub("", addition.text)


def _bears_on(code: Sequence[Statement], names: frozenset[str]) -> bool:
    return any(
        (statement.sets | statement.changes) & names or statement.text.endswith("import *")
        for statement in code
        if not statement.placeholder
    )


def _had_last_word(repaired: Repaired, question: Question, place: int, unfilled: bool) -> bool:
    """Whether the whole cell ran before all that needs it, and nothing undid it before the tests."""
    pieces, code = repaired.pieces, own_code(repaired.pieces[place])
    tests = _first_test(repaired, question)
    answer = max(pieces.index(repaired.piece(slot)) for slot in question.answers)
    sets = names_set(code)
    if place > tests or (place > answer and not sets & question.names):
        return False
    if unfilled and (len(code) > 1 or any(_LEFT_OVER.search(statement.text) for statement in code)):
        return False  # an error or a leftover line of the stub may have kept the rest from running
    later = [statement for piece in pieces[place + 1 : tests] for statement in own_code(piece)]
    used = sets | (names_needed(code) if sets & question.names else frozenset())
    return not any((statement.sets | statement.changes) & used for statement in later)


def _with_last_word(repaired: Repaired, question: Question, code: Sequence[Statement], place: int | None) -> Repaired:
    """Runs `code` just before the question's tests, which move down to it if it stood below them."""
    tests = [repaired.piece(slot) for slot in question.scored]
    again = list(code)
    if not _bears_on(code, question.names) or any(statement.text.endswith("import *") for statement in code):
        again += [statement for slot in question.answers for statement in own_code(repaired.piece(slot))]
    cut = max(_first_test(repaired, question), place or 0)
    before = [piece for piece in repaired.pieces[:cut] if piece not in tests]
    after = [piece for piece in repaired.pieces[cut:] if piece not in tests]
    return replace(repaired, pieces=(*before, *_separately(again), *tests, *after))


def _separately(code: Iterable[Statement]) -> Iterator[RepairedCell]:
    """A cell for each statement, so that one error does not stop the others. What is left of a stub is dropped."""
    texts = [_LEFT_OVER.sub(r"\1pass", statement.text) for statement in code if not statement.placeholder]
    for text in (*texts[:MAX_SEPARATE], "\n".join(texts[MAX_SEPARATE:])):
        yield RepairedCell("code", text, None, None)


def _first_test(repaired: Repaired, question: Question) -> int:
    return min(repaired.pieces.index(repaired.piece(slot)) for slot in question.scored)
