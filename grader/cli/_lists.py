"""Titled lists in a command's report."""

from collections.abc import Sequence

from grader.cli._output import _printable


def print_list(title: str, lines: Sequence[str]) -> None:
    """Prints nothing for an empty list. Unlike a table, it costs little for ten thousand lines."""
    if lines:
        print(f"{title}:", *(f"  {_printable(line)}" for line in lines), sep="\n")
