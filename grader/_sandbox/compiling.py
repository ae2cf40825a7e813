"""Compiles an instructor's cell once for the whole class, as IPython would for each student.

Never give it a student's code: a short cell can take any time and memory to compile.
"""

import ast
import base64
import marshal
import warnings
from functools import lru_cache
from types import CodeType

from .child.rewriting import call_through_guard, may_be_a_command, report_in_handlers

_FILE = "<instructors-cell>"


@lru_cache(maxsize=1024)
def compiled_cell(source: str, checkers: tuple[str, ...]) -> str | None:
    """The cell's statements as text to send, or None if the cell is left to IPython."""
    if may_be_a_command(source) or "__future__" in source:
        return None
    try:
        with warnings.catch_warnings():
            # A warning belongs in the cell's output, so such a cell is compiled where it runs.
            warnings.filterwarnings("error", module=_FILE)
            cell = ast.parse(source, _FILE)
            report_in_handlers(cell)
            call_through_guard(cell, checkers)
            statements = [_statement(node, last=node is cell.body[-1]) for node in cell.body]
            return base64.b64encode(marshal.dumps(statements)).decode()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _statement(node: ast.stmt, last: bool) -> CodeType:
    """The value of a last expression is shown. Asserts stay even if the grader was started with `python -O`."""
    if last and isinstance(node, ast.Expr):
        return compile(ast.Interactive([node]), _FILE, "single", dont_inherit=True, optimize=0)
    return compile(ast.Module([node], []), _FILE, "exec", dont_inherit=True, optimize=0)
