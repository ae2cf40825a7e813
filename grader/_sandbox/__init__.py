"""Runs students' code in processes that can reach nothing of the course. See docs/security.md."""

from grader._limits import Limits

from .pool import Sandbox, unavailable, uses_plots
from .results import CellResult, SandboxFailure, SandboxUnavailable, Value
from .session import Session

__all__ = [
    "CellResult",
    "Limits",
    "Sandbox",
    "SandboxFailure",
    "SandboxUnavailable",
    "Session",
    "Value",
    "unavailable",
    "uses_plots",
]
