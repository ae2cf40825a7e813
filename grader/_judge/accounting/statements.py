"""A cell's top-level statements, and the global names that each sets and reads. Nothing is run."""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from grader._judge.repair.template import defined_names

MAX_PARSED = 20_000  # characters of one cell; a longer one counts as a single statement that could not be parsed
WORD = re.compile(r"[^\W\d]\w*")
_MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
_STAMP = re.compile(r"# gabarito-variant: \w+")
_NUMBERS = re.compile(r"\[[-\d., ]++(?:(?<=\d)e[-+]\d[-\d., ]*+)*\]")
_DECIMAL = re.compile(r" -?\d+\.\d+")
_TIMED = re.compile(r"^([ \t]*)%time +", re.MULTILINE)
_STARTS_STATEMENT = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
_SIMPLE = (ast.Pass, ast.Expr, ast.Return, ast.Raise)
_DOES_NOTHING = re.compile(r"pass|\.\.\.|return( None)?|raise NotImplementedError.*|['\"].*", re.DOTALL)


@dataclass(frozen=True)
class Statement:
    text: str
    lines: range  # of its cell, counted from 0
    sets: frozenset[str]
    reads: frozenset[str]
    changes: frozenset[str] = frozenset()  # in place, as in `x[0] = 1` or `x.append(1)`
    placeholder: bool = False  # `x = None`, `raise NotImplementedError`, or a function with no body of its own
    definition: bool = False  # an import, a function, a class or a constant: it means the same wherever it runs
    parameters: int | None = None  # how many, if it defines a function; 0 for a class


@dataclass(frozen=True)
class GlobalNames:
    read: frozenset[str]
    assigned: frozenset[str]
    imported: frozenset[str]


@lru_cache(maxsize=512)
def statements(source: str) -> tuple[Statement, ...]:
    """Where a cell has a syntax error, the statements around the error are still found."""
    lines = textwrap.dedent(source).split("\n")
    if len(source) > MAX_PARSED:
        return (_unparsed(source, range(len(lines))),)
    whole = _parsed(lines, range(len(lines)))
    if whole is not None:
        return whole
    starts = [number for number, line in enumerate(lines) if _STARTS_STATEMENT.match(line)]
    found: list[Statement] = []
    for span in map(range, starts, [*starts[1:], len(lines)]):
        found += _parsed(lines, span) or [_unparsed("\n".join(lines[span.start : span.stop]), span)]
    return tuple(found)


def impersonal(source: str) -> str:
    """Code less its variant id and its data. It has the same names, and is analysed once for the class."""
    return _DECIMAL.sub(" -0.0", _NUMBERS.sub("[0]", _STAMP.sub("#", source)))


def names_set(found: Iterable[Statement]) -> frozenset[str]:
    """The names that are given a real value. A placeholder gives none."""
    return frozenset(name for statement in found if not statement.placeholder for name in statement.sets)


def names_needed(found: Iterable[Statement]) -> frozenset[str]:
    """The names that must come from another cell."""
    known: set[str] = set()
    needed: set[str] = set()
    needed_by_functions: set[str] = set()
    for statement in found:
        if statement.parameters is None:
            needed |= statement.reads - known
        else:
            needed_by_functions |= statement.reads
        known |= statement.sets
    return frozenset(needed | (needed_by_functions - known))


@lru_cache(maxsize=1024)
def global_names(source: str) -> GlobalNames | None:
    """None if the source is not plain Python, or too long to analyse."""
    if len(source) > MAX_PARSED:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # about the student's code, and not for the instructor
            table = symtable.symtable(source, "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    symbols = [symbol for scope in _scopes(table) for symbol in scope.get_symbols() if symbol.is_global()]
    return GlobalNames(
        read=frozenset(symbol.get_name() for symbol in symbols if symbol.is_referenced()),
        assigned=frozenset(symbol.get_name() for symbol in symbols if symbol.is_assigned()),
        imported=frozenset(symbol.get_name() for symbol in symbols if symbol.is_imported()),
    )


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    pending = [table]
    while pending:
        scope = pending.pop()
        yield scope
        pending += scope.get_children()


def _parsed(lines: list[str], span: range) -> tuple[Statement, ...] | None:
    source = "\n".join(lines[span.start : span.stop])
    without_magics = _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", source))
    for text in (source, without_magics):
        try:
            with warnings.catch_warnings(action="ignore"):
                nodes = ast.parse(text).body
                alone = text if len(nodes) == 1 else ""
                return tuple(_statement(node, span.start, alone) for node in nodes)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def _unparsed(text: str, lines: range) -> Statement:
    return Statement(text, lines, defined_names(text), frozenset(WORD.findall(text)))


def _statement(node: ast.stmt, offset: int, whole_cell: str) -> Statement:
    """`whole_cell` is given where it holds only this statement, since its names are wanted anyway."""
    text = ast.unparse(node)
    lines = range(offset + node.lineno - 1, offset + (node.end_lineno or node.lineno))
    names = global_names(whole_cell or impersonal(text)) if len(text) <= MAX_PARSED else None
    if names is None:
        return _unparsed(text, lines)
    value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
    function = node if isinstance(node, ast.FunctionDef) else value if isinstance(value, ast.Lambda) else None
    class_parameters = 0 if isinstance(node, ast.ClassDef) else None
    constant = value is not None and not names.read
    return Statement(
        text,
        lines,
        sets=names.assigned | names.imported,
        reads=names.read,
        changes=frozenset(re.findall(r"^ *(\w+)(?:\[.*\] \S?= |\.(?:append|extend|insert|update)\()", text, re.M)),
        placeholder=_is_placeholder(node),
        definition=isinstance(node, _DEFINITIONS) or function is not None or constant,
        parameters=len(function.args.args) if function else class_parameters,
    )


def _is_placeholder(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Constant) and node.value.value in (None, ...)
    body = node.body if isinstance(node, ast.FunctionDef) else [node]
    return all(isinstance(line, _SIMPLE) and _DOES_NOTHING.fullmatch(ast.unparse(line)) for line in body)
