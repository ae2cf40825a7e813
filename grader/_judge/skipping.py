"""Which of a handout's own cells (set-up, illustrations, visible checks) a grading run can leave out."""

import builtins
from collections.abc import Sequence

from grader._judge.accounting.statements import WORD, GlobalNames, global_names, impersonal
from grader._judge.repair.repairing import RepairedCell

LIGHT_SETUP = "shell.user_ns['np'] = __import__('numpy')"
_ALWAYS_THERE = frozenset({"np", *vars(builtins)})
_BY_NAME = frozenset({"globals", "locals", "vars", "eval", "exec"})  # code that uses one could name anything


def left_out(pieces: Sequence[RepairedCell]) -> set[RepairedCell]:
    """The issued cells after the last one that sets, or could change, something that the student's code names."""
    issued = [piece for piece in pieces if piece.runs and piece.locked]
    own = [_names(piece.source) for piece in pieces if piece.runs and not piece.locked]
    wanted = {name for names in own for name in names.read | names.assigned}
    if wanted & _BY_NAME:
        return set()
    wanted -= _ALWAYS_THERE
    objects: set[str] = set()
    needed = 0
    for count, piece in enumerate(issued, 1):
        names = _names(impersonal(piece.source))
        objects |= wanted & names.assigned
        if objects & (names.read | names.assigned) or wanted & names.imported:
            needed = count
    return set(issued[needed:])


def _names(source: str) -> GlobalNames:
    """In a cell that cannot be parsed, any word may be a name."""
    if names := global_names(source):
        return names
    words = frozenset(WORD.findall(source))
    return GlobalNames(words, words, words)
