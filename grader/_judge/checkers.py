"""Finds the functions that a plain nbgrader notebook's tests judge with, so that a student cannot replace them."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from grader._judge.repair.template import IssuedCell

LIBRARIES = frozenset({"numpy", "math", "cmath", "unittest", "nose", "pytest", "pandas", "scipy", "torch"})
BUILTINS = frozenset({"abs", "all", "any", "isinstance", "len", "round", "type"})
_CHECKER = re.compile(r"_*(assert|check|verify|expect)\w*|allclose|isclose|array_equ(al|iv)|approx|raises|eq_|ok_")
_MEASURES = frozenset({"abs", "fabs", "all", "any", "max", "norm"})
_MAGIC = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)


@dataclass(frozen=True)
class Checkers:
    """Names are dotted, as the tests spell them."""

    paths: Mapping[str, str]  # those of libraries, to be fetched before any of the student's code runs
    provided: Mapping[IssuedCell, list[str]]  # the instructor's own, to be kept once their cell has run
    used: Mapping[IssuedCell, tuple[str, ...]]


@lru_cache(maxsize=64)
def checkers_of(slots: tuple[IssuedCell, ...]) -> Checkers:
    trees = {slot: _parse(slot.source) for slot in slots if slot.kind == "code"}
    pairs = {pair for tree in trees.values() for pair in _imports(tree)}
    meanings = Counter(name for name, _ in pairs)
    imports = {name: path for name, path in pairs if meanings[name] == 1}
    asked = frozenset().union(*(slot.names for slot in slots if slot.answer))
    # A course may ask for a home-made `abs` or a better `check_prime`: names in its text are left to the student.
    words = set(re.findall(r"\w+", " ".join(slot.source for slot in slots if slot.answer or slot.kind != "code")))
    mentioned = {word for word in words if not word.startswith("assert")}
    provided = {slot: _provided(tree) - mentioned for slot, tree in trees.items() if not slot.answer}
    builtins = _unshadowed_builtins(slots, trees, imports) - mentioned
    paths: dict[str, str] = {}
    kept: dict[IssuedCell, list[str]] = {}
    used: dict[IssuedCell, list[str]] = {}
    for slot, tree in trees.items():
        own = _bound(tree) | asked
        if slot.locked and re.search(r"\.assert[A-Z]", slot.source):  # no name to fetch, but TestCase is restored
            used[slot] = []
        for name in sorted(_called(tree)) if slot.locked else ():
            root, last = name.partition(".")[0], name.rpartition(".")[2]
            judges = bool(_CHECKER.fullmatch(last))
            path = _library_path(name, imports)
            if root in own:
                continue
            providers = [other for other, names in provided.items() if root in names] if judges else []
            if name in builtins:
                paths[name] = f"builtins.{name}"
            elif providers and not (path and root in imports):
                for other in providers:
                    kept.setdefault(other, []).append(name)
                if slot in providers:
                    continue
            elif path and (judges or ("." in name and last in _MEASURES)):
                paths[name] = path
            else:
                continue
            used.setdefault(slot, []).append(name)
    return Checkers(paths, kept, {slot: tuple(names) for slot, names in used.items()})


def _parse(source: str) -> ast.Module:
    for attempt in (source, _MAGIC.sub(r"\1pass", source)):
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            return ast.parse(attempt)
    return ast.Module([], [])


def _imports(tree: ast.AST) -> Iterator[tuple[str, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                star = alias.name == "*"
                yield (f"*{node.module}" if star else alias.asname or alias.name), f"{node.module}.{alias.name}"


def _library_path(name: str, imports: Mapping[str, str]) -> str:
    root, dot, rest = name.partition(".")
    path = imports[root] + dot + rest if root in imports else ""
    if not path and name.startswith("assert_"):
        path = next((f"{star[1:]}.{name}" for star in ("*numpy.testing", "*nose.tools") if star in imports), "")
    return path if path.partition(".")[0] in LIBRARIES else ""


def _provided(tree: ast.Module) -> set[str]:
    functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    return functions | {name for name, _ in _imports(tree)}


def _bound(tree: ast.AST) -> set[str]:
    nodes = list(ast.walk(tree))
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
    return stored | {node.arg for node in nodes if isinstance(node, ast.arg)}


def _called(tree: ast.AST) -> set[str]:
    names = (ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {name for name in names if re.fullmatch(r"[\w.]+", name)}


def _unshadowed_builtins(
    slots: tuple[IssuedCell, ...], trees: Mapping[IssuedCell, ast.Module], imports: Mapping[str, str]
) -> frozenset[str]:
    if any(name.startswith("*") for name in imports) or any("%pylab" in slot.source for slot in slots):
        return frozenset()
    if any(slot.shown is None for slot in slots):  # the text is not known
        return frozenset()
    return BUILTINS.difference(*(_bound(tree) | _provided(tree) for tree in trees.values()))
