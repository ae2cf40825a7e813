"""Which of a handout's own cells (set-up, illustrations, visible checks) a grading run can leave out."""

import builtins
import re
import symtable
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from grader._judge.repair.repairing import RepairedCell

LIGHT_SETUP = "shell.user_ns['np'] = __import__('numpy')"
_ALWAYS_THERE = frozenset({"np", *vars(builtins)})
_WORD = re.compile(r"[^\W\d]\w*")
_BY_NAME = frozenset({"globals", "locals", "vars", "eval", "exec"})
MAX_ANALYSED = 20_000  # characters of one cell


@dataclass(frozen=True)
class _Names:
    """A cell's global names."""

    touched: frozenset[str]  # read or assigned
    assigned: frozenset[str]
    imported: frozenset[str]


def left_out(pieces: Sequence[RepairedCell]) -> set[RepairedCell]:
    """The issued cells after the last one that sets, or could change, something that the student's code names."""
    issued = [piece for piece in pieces if piece.runs and piece.locked]
    own = [_names(piece.source) for piece in pieces if piece.runs and not piece.locked]
    wanted = {name for names in own for name in names.touched}
    if wanted & _BY_NAME:
        return set()
    wanted -= _ALWAYS_THERE
    objects: set[str] = set()
    needed = 0
    for count, piece in enumerate(issued, 1):
        if not wanted.isdisjoint(_WORD.findall(piece.source)):
            names = _names(piece.source)
            objects |= wanted & names.assigned
            if objects & names.touched or wanted & names.imported:
                needed = count
    return set(issued[needed:])


@lru_cache(maxsize=256)
def _names(source: str) -> _Names:
    table = _table(source)
    if table is None:
        words = frozenset(_WORD.findall(source))
        return _Names(words, words, words)
    symbols = [symbol for scope in _scopes(table) for symbol in scope.get_symbols() if symbol.is_global()]
    return _Names(
        touched=frozenset(symbol.get_name() for symbol in symbols if symbol.is_referenced() or symbol.is_assigned()),
        assigned=frozenset(symbol.get_name() for symbol in symbols if symbol.is_assigned()),
        imported=frozenset(symbol.get_name() for symbol in symbols if symbol.is_imported()),
    )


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
