"""What is done to a cell's code before it runs, whether the grader or the student's process compiles it."""

import ast
import re
from collections.abc import Collection

LOOKUP = "__checker__"  # the builtin that gives a guarded function, by the name that the test calls it

# A function that was sent to a new interpreter finds no such hook there, and must still run.
_REPORT = '__import__("sys").__dict__.get("_note_caught", lambda: None)()'
_COMPILER = re.compile(r"jit|compile|vectorize|cfunc")  # a decorator that could not translate the report
_NEVER_A_COMMAND = ("import ", "from ", "assert ", "print(")
_MAY_BE_IPYTHON = re.compile(
    r"""
      \A\s                                # an indented cell
    | ^[ \t]*(?:[%!,;/>.]|In[ ]\[)        # a magic, a shell command or a pasted prompt
    | =[\s\\]*[%!]                        # the same, assigned to a name
    | \?                                  # a call for help
    | [^\S \t\n]                          # another space or line break, which may hide one of these
    """,
    re.MULTILINE | re.VERBOSE,
)


def may_be_a_command(source: str) -> bool:
    """IPython takes a cell of one line, such as `ls`, for a magic even if it is valid Python."""
    return "\n" not in source.strip() and not source.startswith(_NEVER_A_COMMAND)


def is_plain_python(source: str) -> bool:
    """Whether there is nothing for IPython to translate. Its own search would be most of a cell's cost."""
    if may_be_a_command(source):
        return False
    try:
        if _MAY_BE_IPYTHON.search(source):
            ast.parse(source)
    except (SyntaxError, ValueError):
        return False
    return True


def report_in_handlers(code: ast.AST) -> None:
    """Starts each `except` block with a call to the hook of `caught.py`."""
    pending = [code]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef) and any(_COMPILER.search(ast.unparse(d)) for d in node.decorator_list):
            continue
        pending += ast.iter_child_nodes(node)
        if isinstance(node, ast.ExceptHandler):
            report = ast.parse(_REPORT).body[0]
            for part in ast.walk(report):
                ast.copy_location(part, node.body[0])
            node.body.insert(0, report)


def call_through_guard(code: ast.AST, names: Collection[str]) -> None:
    """Makes each call of these dotted names ask `guard.py` for the function."""
    for node in ast.walk(code) if names else ():
        if isinstance(node, ast.Call) and (name := _dotted(node.func)) in names:
            call = ast.Call(ast.Name(LOOKUP, ast.Load()), [ast.Constant(name)], [])
            node.func = ast.fix_missing_locations(ast.copy_location(call, node.func))


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else "?"
