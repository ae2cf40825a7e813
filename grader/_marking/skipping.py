"""Whether a handout's own cells (set-up, illustrations, visible checks) can be left out of a grading run."""

import builtins
import re
import symtable
import warnings
from collections.abc import Iterator, Sequence

from grader._marking.repairing import Piece

LIGHT_SETUP = "shell.user_ns['np'] = __import__('numpy')"
_ALWAYS_THERE = frozenset({"np", *vars(builtins)})
_WORD = re.compile(r"[^\W\d]\w*")
_UPDATE = re.compile(r"^[ \t]*(\w+)[ \t]*(?:[-+*/@]+=|=.*\b\1\b)", re.MULTILINE)
_BY_NAME = frozenset({"globals", "locals", "vars", "eval", "exec"})
MAX_ANALYSED = 20_000  # characters of one cell


def needs_issued_cells(pieces: Sequence[Piece]) -> bool:
    """True if the student's code may use a name that one of them sets. In doubt they run."""
    issued = [piece.source for piece in pieces if piece.runs and piece.slot and piece.slot.locked]
    own = [piece.source for piece in pieces if piece.runs and not (piece.slot and piece.slot.locked)]
    wanted = {name for source in own for name in _free_names(source)}
    if wanted & _BY_NAME:
        return True
    wanted -= _ALWAYS_THERE
    return any(wanted & _bound_names(source) for source in issued if any(name in source for name in wanted))


def _free_names(source: str) -> set[str]:
    table = _table(source)
    if table is None:
        return set(_WORD.findall(source))
    used = {
        s.get_name() for scope in _scopes(table) for s in scope.get_symbols() if s.is_global() and s.is_referenced()
    }
    bound = _bound(table)
    return (used - bound) | (bound & set(_UPDATE.findall(source)))


def _bound_names(source: str) -> set[str]:
    table = _table(source)
    return set(_WORD.findall(source)) if table is None else _bound(table)


def _bound(table: symtable.SymbolTable) -> set[str]:
    return {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned() or symbol.is_imported()}


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    pending = [table]
    while pending:
        yield (scope := pending.pop())
        pending += scope.get_children()


def _table(source: str) -> symtable.SymbolTable | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # about the student's code, and not for the instructor
            return symtable.symtable(source, "<cell>", "exec") if len(source) <= MAX_ANALYSED else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # a magic, or a mistake
        return None
