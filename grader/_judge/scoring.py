"""The points of a plain nbgrader test cell. docs/nbgrader.md lists where this departs from nbgrader, and why."""

import re
from collections.abc import Iterable

from grader._judge.repair.reading import table, text
from grader._judge.writing import Outputs

_NUMPY_SCALAR = re.compile(r"(?:np|numpy)\.(?:float|u?int|longdouble)\d*\('?([^()']*)'?\)")
_WARNING = re.compile(r"^[^\n]{0,500}:\d+: \w*Warning: .*\n(?:  .*\n)?", re.MULTILINE)
_REPORTS_ON_STDERR = re.compile(r"stderr|print_exc|logging|unittest\.main|TextTestRunner|-m unittest")


class TooManyPoints(Exception):
    """The test ends in a number above its cell's points: a fault of the test, which no rule can settle."""


def reports_on_stderr(instructors_code: Iterable[str]) -> bool:
    return any(_REPORTS_ON_STDERR.search(source) for source in instructors_code)


def points_of(outputs: Outputs, max_points: float, *, stderr_fails: bool, ignored: str = "") -> float:
    """For a cell that is known to have run to its end."""
    for output in outputs:
        kind = output["output_type"]
        if kind == "error" or (stderr_fails and output.get("name") == "stderr" and _complains(output["text"], ignored)):
            return 0.0
        if kind == "execute_result":
            return _partial_credit(text(table(output["data"]).get("text/plain")), max_points)
    return max_points


def _complains(stream: object, ignored: str) -> bool:
    said = text(stream)
    return not (ignored and re.search(ignored, said)) and bool(_WARNING.sub("", said).strip())


def _partial_credit(shown: str, max_points: float) -> float:
    scalar = _NUMPY_SCALAR.fullmatch(shown)
    try:
        points = float(scalar[1] if scalar else shown)
    except ValueError:
        return max_points
    if points > max_points:
        raise TooManyPoints
    return points if points >= 0 else max_points
