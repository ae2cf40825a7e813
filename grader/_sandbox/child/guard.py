"""Keeps a student from replacing the functions that a plain nbgrader notebook's tests judge with.

While a locked cell runs, its calls to `assert_allclose` and kin go to the functions that were there before the
student's code ran. The student's own names are left as they are.
"""

import ast
import builtins
import contextlib
import importlib
import os
import sys
import types
from collections.abc import Callable
from typing import Any

from .rewriting import LOOKUP, call_through_guard


class Guard:
    def __init__(self, shell: Any, paths: dict[str, str]) -> None:
        self.shell = shell
        self.trusted: dict[str, Any] = {}
        self.names: list[str] = []
        self.attributes: dict[int, tuple[Any, dict[str, Any]]] = {}
        self.codes: dict[types.FunctionType, types.CodeType] = {}
        self.others: list[Any] = []
        search = sys.path[:]
        sys.path[:] = [entry for entry in search if entry not in ("", os.getcwd())]  # noqa: PTH109
        for name, path in paths.items():
            with contextlib.suppress(Exception):  # then the test fails or passes as it would unguarded
                self.keep(name, _fetch(path))
        sys.path[:] = search
        self.watch(importlib.import_module("unittest").TestCase)
        if any(path.startswith("numpy") for path in paths.values()):
            # A private name, which holds `allclose`. tests/grader/sandbox/test_private_names.py fails if it moves.
            self.watch(sys.modules.get("numpy._core.numeric"))

    def keep(self, name: str, function: Any) -> None:
        self.trusted[name] = function
        inner = getattr(function, "__wrapped__", function)
        if isinstance(inner, types.FunctionType):
            self.codes[inner] = inner.__code__
            if inner.__globals__ is not self.shell.user_ns:
                self.watch(sys.modules.get(inner.__globals__.get("__name__", "")))

    def watch(self, owner: Any) -> None:
        if owner is not None and id(owner) not in self.attributes:
            self.attributes[id(owner)] = owner, {key: value for key, value in vars(owner).items() if callable(value)}

    def pin(self, names: list[str]) -> None:
        for name in names:
            with contextlib.suppress(Exception):
                self.keep(name, eval(name, self.shell.user_ns))

    def restore(self) -> None:
        for owner, attributes in self.attributes.values():
            current = vars(owner)
            for key, value in attributes.items():
                if current.get(key) is not value:
                    setattr(owner, key, value)
        for function, code in self.codes.items():
            if function.__code__ is not code:
                function.__code__ = code

    def lookup(self, name: str) -> Callable[..., Any]:
        function: Callable[..., Any] = self.trusted[name]
        if function.__class__ in (type, types.BuiltinFunctionType):
            return function

        def checker(*args: Any, **kwargs: Any) -> Any:
            self.restore()  # again: working out the arguments ran the student's code
            return function(*args, **kwargs)

        return checker

    def arm(self, names: list[str]) -> None:
        self.restore()
        self.names = [name for name in names if name in self.trusted]
        setattr(builtins, LOOKUP, self.lookup)
        self.shell.user_ns.pop(LOOKUP, None)
        self.others, self.shell.ast_transformers = self.shell.ast_transformers, [self]

    def disarm(self) -> None:
        if self in self.shell.ast_transformers:
            self.shell.ast_transformers = self.others

    def visit(self, cell: ast.AST) -> ast.AST:
        """IPython calls this on each parsed cell while the guard is armed."""
        call_through_guard(cell, self.names)
        return cell


def _fetch(path: str) -> Any:
    first, *rest = path.split(".")
    found = importlib.import_module(first)
    for part in rest:
        found = getattr(found, part, None) or importlib.import_module(f"{found.__name__}.{part}")
    return found
