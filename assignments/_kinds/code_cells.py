"""Python source for a code answer's stub and visible check."""

import ast
import inspect
import pprint
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime
from functools import lru_cache
from typing import Any

import numpy as np

from assignments._blame import SOLUTION_FILE, with_place
from assignments._kinds.base import Arguments, say
from assignments._kinds.data import is_table


@lru_cache(maxsize=1024)
def stub_source(name: str, solution_code: str, lang: str, may_be_class: bool) -> str:
    """The model solution's function, or its class with each public method, without their bodies."""
    definition = _definition(name, solution_code)
    body = f"    # {say('your-code', lang)}\n    raise NotImplementedError"
    if isinstance(definition, ast.FunctionDef):
        skeleton = f"def {name}({ast.unparse(definition.args)}):\n{body}"
    elif may_be_class:
        skeleton = _class_skeleton(definition, body)
    else:
        fix = "Give Code a function calls= that uses it and returns what is compared."
        raise with_place(ValueError(f"{name} is a class"), SOLUTION_FILE, definition.lineno, fix)
    return "\n\n\n".join(filter(None, ["\n".join(_imports(solution_code, skeleton)), skeleton]))


def _class_skeleton(definition: ast.ClassDef, body: str) -> str:
    members = []
    for node in definition.body:
        if isinstance(node, ast.AnnAssign):  # a dataclass's field
            members.append(ast.unparse(node))
        elif isinstance(node, ast.FunctionDef) and (node.name.endswith("__") or not node.name.startswith("_")):
            members.append(f"{_decorators(node)}def {node.name}({ast.unparse(node.args)}):\n{body}")
    bases = f"({', '.join(map(ast.unparse, definition.bases))})" if definition.bases else ""
    inside = textwrap.indent("\n\n".join(members) or "pass", "    ")
    return f"{_decorators(definition)}class {definition.name}{bases}:\n{inside}"


def _decorators(node: ast.FunctionDef | ast.ClassDef) -> str:
    return "".join(f"@{ast.unparse(decorator)}\n" for decorator in node.decorator_list)


def _imports(solution_code: str, skeleton: str) -> Iterator[str]:
    """Those that the skeleton needs, and pandas. Any other could give the method away."""
    needed = {node.id for node in ast.walk(ast.parse(skeleton)) if isinstance(node, ast.Name)} - {"np"} | {"pd"}
    for node in ast.parse(solution_code).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [each for each in node.names if (each.asname or each.name.partition(".")[0]) in needed]
            if node.names:
                yield ast.unparse(node)


@lru_cache(maxsize=1024)
def _definition(name: str, solution_code: str) -> ast.FunctionDef | ast.ClassDef:
    for node in reversed(ast.parse(solution_code, SOLUTION_FILE).body):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
            return node
    fix = "Rename its function or class, or give the exercise that name with name=."
    raise with_place(ValueError(f"the model solution does not define {name}"), SOLUTION_FILE, 1, fix)


def portable_source(function: Callable[..., Any]) -> str:
    """The source of an author's `calls`, from its opening bracket on, to be run among a student's names."""
    if not inspect.isfunction(function) or function.__name__ == "<lambda>":
        raise ValueError("calls= takes a function written with def")
    definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(definition, ast.FunctionDef)
    parameters = ", ".join(inspect.signature(function).parameters)
    code = function.__code__
    names = [node for line in definition.body for node in ast.walk(line) if isinstance(node, ast.Name)]
    used = {node.id for node in names} - {node.id for node in names if isinstance(node.ctx, ast.Store)}
    outside = {*function.__globals__, *code.co_freevars} - {*code.co_varnames, *code.co_cellvars, "np"}
    if missing := sorted(used & outside):
        raise ValueError(f"calls= runs in the student's notebook, which lacks {missing[0]}. Pass it in through cases")
    return f"({parameters}):\n" + textwrap.indent("\n".join(map(ast.unparse, definition.body)), "    ")


def calls_name(name: str) -> str:
    """What the author's `calls` is called in a notebook."""
    return f"_try_{name}"


def example_check(
    name: str, solution_code: str, arguments: Arguments, expected: Mapping[str, Any], within: Sequence[float]
) -> str:
    lines = [*_arguments(arguments, _parameters(name, solution_code)), *_expected(expected), f"within={within},"]
    return _call("function", name, lines)


def data_check(
    name: str, solution_code: str, arguments: Arguments, expected: Mapping[str, Any] | None, calls_source: str
) -> str:
    labels = (
        re.findall(r"\w+", calls_source.partition(")")[0])[1:] if calls_source else _parameters(name, solution_code)
    )
    lines = [*_arguments(arguments, labels), *(_expected(expected) if expected else ())]
    return _call("example", name, [*lines, f"calls={calls_name(name)},"] if calls_source else lines)


def _parameters(name: str, solution_code: str) -> list[str]:
    definition = _definition(name, solution_code)
    return ast.unparse(definition.args).split(", ") if isinstance(definition, ast.FunctionDef) else []


def _call(method: str, name: str, lines: Sequence[str]) -> str:
    return f"{method}(\n" + textwrap.indent("\n".join([f'"{name}",', *lines]), 8 * " ") + "\n    )"


def _arguments(arguments: Arguments, labels: Sequence[str]) -> list[str]:
    comments = [f"  # {label}" for label in labels] + [""] * len(arguments)
    lines = [f"{_source(value, '    ')},{comment}" for value, comment in zip(arguments, comments, strict=False)]
    return ["arguments=(", *lines, "),"]


def _expected(expected: Mapping[str, Any]) -> list[str]:
    return ["expected={", *(_source(_rounded(x), f'    "{name}": ') + "," for name, x in expected.items()), "},"]


def _rounded(value: Any) -> Any:
    return (np.round(value, 7) + 0.0).tolist() if isinstance(value, np.ndarray) and value.dtype.kind == "f" else value


class _Python:
    """Source that `pprint` copies as it is."""

    def __init__(self, source: str) -> None:
        self.source = source

    def __repr__(self) -> str:
        return self.source


def _source(value: Any, before: str) -> str:
    """The value as Python, folded into aligned rows where it would run off the screen."""
    if isinstance(value, np.ndarray):
        return _source(value.tolist(), f"{before}np.array(") + ")"
    if isinstance(value, str):
        return before + repr(value)
    if is_table(value):
        return _table_source(value, before)
    folded = pprint.pformat(_printable(value), width=max(40, 80 - len(before)), compact=True, sort_dicts=False)
    return before + folded.replace("\n", "\n" + " " * len(before))


def _table_source(table: Any, before: str) -> str:
    indent = " " * (len(before) - len(before.lstrip()))
    if table.ndim == 1:
        kind, lines = "Series", [_source(table.tolist(), f"{indent}    "), _source(table.name, f"{indent}    name=")]
    else:
        kind, lines = "DataFrame", [_source(table.to_dict("list"), f"{indent}    ")]
    if list(table.index) != list(range(len(table))) or table.index.name is not None:
        name = table.index.name if table.index.nlevels == 1 else tuple(table.index.names)
        lines.append(_source(list(table.index), f"{indent}    index=checks.pd.Index(") + f", name={name!r})")
    return f"{before}checks.pd.{kind}(\n" + "".join(f"{line},\n" for line in lines) + f"{indent})"


def _printable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_printable, value))
    if isinstance(value, Mapping):
        return {_printable(key): _printable(entry) for key, entry in value.items()}
    if isinstance(value, float) and not np.isfinite(value):
        return _Python(str(value).replace("inf", "np.inf").replace("nan", "np.nan"))
    if isinstance(value, date):
        timestamp = f"checks.pd.Timestamp({str(value)!r})"
        return _Python(timestamp if isinstance(value, datetime) else f"{timestamp}.date()")
    return _Python(_source(value, "")) if isinstance(value, np.ndarray) or is_table(value) else value
