"""What a function raised on its visible example.

The session runs a cell only in a process that has seen no hidden input, so all of the error can be shown.
"""

import re

from assignments.internal import SETUP
from grader._judge.issued_notebook import Exercise, IssuedNotebook
from grader._sandbox import CellResult, Session

_PLOTS = "import matplotlib.pyplot as plt\n"  # slow, and no check draws
_ERROR = re.compile(r"\w*(?:Error|Exception|Iteration|Warning): .*", re.ASCII | re.DOTALL)


def run_visible_check(issued: IssuedNotebook, exercise: Exercise, session: Session) -> CellResult:
    """Grading leaves out the set-up and check cells, so they run here, for a function that raised."""
    setup = next((cell.source for cell in issued.template.slots if cell.id == SETUP), "")
    return session.run(f"{setup.replace(_PLOTS, '')}\n{exercise.scored.source}")


def error_on_example(check: CellResult | None, function: str) -> str:
    """The error with its message and the student's line; "" if the function did not raise there."""
    if check is None or not check.error:
        return ""
    for result in re.split(r"^(?=[✓✗] )", check.outputs[-1]["evalue"], flags=re.MULTILINE):
        if result.startswith(f"✗ {function}: ") and (error := _ERROR.search(result)):
            return error[0].strip()
    return ""
