"""A notebook as it may have run for the student: on their machine, and not from top to bottom."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader._judge.accounting.additions import Addition
from grader._judge.accounting.gathering import own_code
from grader._judge.accounting.statements import WORD
from grader._judge.repair.repairing import Repaired, RepairedCell

_FORGETS = re.compile(
    r"(?:%reset|%xdel|get_ipython\(\)\.\w+\(['\"]%?reset|globals\(\)\.clear).*|\bdel +\w+(?: *, *\w+)*(?= *(?:[;#]|$))",
    re.MULTILINE,
)
_ASKS_THE_MACHINE = re.compile(
    r"\b(?:exists|is_?file|is_?dir|access|glob|listdir|getcwd|which|getenv|get_ipython|find_spec)\("
    r"|\b(?:os\.name|environ|platform|sys\.modules|sys\.version\w*|__version__|__IPYTHON__)\b"
)


def as_run_by_the_student(repaired: Repaired, additions: Sequence[Addition]) -> Iterator[tuple[Addition, Repaired]]:
    """One reading in which no name is deleted, and one for each cell with a branch that depends on the machine."""
    written = {id(addition.cell): addition for addition in additions}
    own = [piece for piece in repaired.pieces if piece.runs and not piece.locked and id(piece.found) in written]
    if forgetting := {piece: _FORGETS.sub("pass", piece.source) for piece in own if _FORGETS.search(piece.source)}:
        yield written[id(next(iter(forgetting)).found)], _with_sources(repaired, forgetting)
    asking = [piece for piece in own if _ASKS_THE_MACHINE.search(piece.source)]
    code = [statement for piece in asking for statement in own_code(piece)]
    flags = {name for statement in code if _ASKS_THE_MACHINE.search(statement.text) for name in statement.sets}
    for piece in own if asking else ():
        if source := _other_branches(piece, flags):
            yield written[id(piece.found)], _with_sources(repaired, {piece: source})


def _other_branches(piece: RepairedCell, flags: set[str]) -> str:
    """The cell with each test of the machine or of one of the `flags` turned round. Empty if it has none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("\n".join(statement.text for statement in own_code(piece)))
        branches = [node for node in ast.walk(tree) if isinstance(node, ast.If | ast.IfExp)]
        turned = [node for node in branches if _depends_on_the_machine(ast.unparse(node.test), flags)]
        for node in turned:
            node.test = ast.UnaryOp(ast.Not(), node.test)
        return ast.unparse(tree) if turned else ""
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""


def _depends_on_the_machine(test: str, flags: set[str]) -> bool:
    return bool(_ASKS_THE_MACHINE.search(test)) or not flags.isdisjoint(WORD.findall(test))


def _with_sources(repaired: Repaired, sources: dict[RepairedCell, str]) -> Repaired:
    pieces = (replace(piece, source=sources[piece]) if piece in sources else piece for piece in repaired.pieces)
    return replace(repaired, pieces=tuple(pieces))
