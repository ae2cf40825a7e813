"""Notices a failure that the notebook's own `except` hides, such as a missing module or a refused file."""

import ast
import sys

from .blame import may_be_the_machines

# A function that was sent to a new interpreter finds no such hook there, and must still run.
_REPORT = '__import__("sys").__dict__.get("_note_caught", lambda: None)()'


class Caught:
    """`seen` says whether such a failure was caught since it was last set to False."""

    def __init__(self) -> None:
        self.seen = False
        vars(sys)["_note_caught"] = self._note

    def _note(self) -> None:
        self.seen = self.seen or may_be_the_machines(sys.exception())


def report_in_handlers(cell: ast.AST) -> None:
    """Starts each `except` block with a call to the hook. A decorator may compile its function, so that is left."""
    pending = [cell]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef) and node.decorator_list:
            continue
        pending += ast.iter_child_nodes(node)
        if isinstance(node, ast.ExceptHandler):
            report = ast.parse(_REPORT).body[0]
            for part in ast.walk(report):
                ast.copy_location(part, node.body[0])
            node.body.insert(0, report)
