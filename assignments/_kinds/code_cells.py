"""Python source for a code answer's stub and visible check."""

import ast
import pprint
import textwrap
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from assignments._kinds.base import Arguments, say


def function_stub(name: str, solution_code: str, lang: str) -> str:
    body = f"    # {say('your-code', lang)}\n    raise NotImplementedError"
    return f"def {name}({_parameters(solution_code)[name]}):\n{body}"


def example_check(
    name: str, solution_code: str, arguments: Arguments, expected: Mapping[str, Any], within: Sequence[float]
) -> str:
    parameters = _parameters(solution_code)[name].split(", ")
    lines = [
        f'"{name}",',
        "arguments=(",
        *(f"{_source(value, '    ')},  # {label}" for value, label in zip(arguments, parameters, strict=False)),
        "),",
        "expected={",
        *(_source(_rounded(value), f'    "{output}": ') + "," for output, value in expected.items()),
        "},",
        f"within={within},",
    ]
    return "function(\n" + textwrap.indent("\n".join(lines), 8 * " ") + "\n    )"


@lru_cache(maxsize=1024)
def _parameters(source: str) -> dict[str, str]:
    return {node.name: ast.unparse(node.args) for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


def _rounded(value: Any) -> Any:
    return value if isinstance(value, str) else (np.round(value, 7) + 0.0).tolist()


def _source(value: Any, before: str) -> str:
    """The value as Python, folded into aligned rows where it would run off the screen."""
    if isinstance(value, np.ndarray):
        return _source(value.tolist(), f"{before}np.array(") + ")"
    if isinstance(value, str):
        return before + repr(value)
    folded = pprint.pformat(value, width=max(40, 80 - len(before)), compact=True)
    return before + folded.replace("inf", "np.inf").replace("\n", "\n" + " " * len(before))
