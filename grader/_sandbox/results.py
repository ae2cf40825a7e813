"""What a session answers."""

from dataclasses import dataclass
from typing import Any, Literal

from assignments.internal import InputError

# Why code failed, when that is not plainly its own fault. Empty for a success, a mistake or an endless loop.
Cause = Literal[
    "", "disk", "limit", "module", "input", "refused", "slow", "crash", "caught", "caught-in-module", "unknown"
]


@dataclass(frozen=True)
class CellResult:
    """Unless the status is "ok", the last output is an error. The outputs' content is the student's: escape it."""

    status: Literal["ok", "error", "timeout", "crash"]
    outputs: list[dict[str, Any]]
    reason: str = ""
    line: int | None = None  # of this cell, where it raised
    cause: Cause = ""  # also set if the cell went on after the system refused something

    @property
    def error(self) -> str:
        """The name of what the cell raised, if it did."""
        return str(self.outputs[-1]["ename"]) if self.status == "error" else ""


@dataclass(frozen=True)
class Value:
    """A variable, or what a function returned, as plain data."""

    status: Literal["ok", "missing", "unsupported", "error", "timeout", "crash"]
    value: Any = None
    error: str = ""  # a builtin exception's name, or the type of a variable that is not plain data
    line: int | None = None
    reason: str = ""
    cause: Cause = ""


class SandboxUnavailable(InputError):
    def __init__(self, why: str) -> None:
        super().__init__(why)

    def __str__(self) -> str:
        return (
            f"Student code cannot be isolated here: {self.args[0]}. "
            "Grade on Linux 5.13 or later, or pass --no-sandbox to run it with your own rights."
        )


class SandboxFailure(RuntimeError):
    """The machinery broke, not the student's code: no mark may be drawn from this."""
