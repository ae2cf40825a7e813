"""What a function raised on its visible example.

The exercise's check cell runs it there before any hidden input exists in the process, so all of it can be shown.
"""

import re

from grader._sandbox import CellResult

_ERROR = re.compile(r"\w*(?:Error|Exception|Iteration|Warning): .*", re.ASCII | re.DOTALL)


def error_on_example(check: CellResult | None, function: str) -> str:
    """The error with its message and the student's line; "" if the function did not raise there."""
    if check is None or not check.error:
        return ""
    for result in re.split(r"^(?=[✓✗] )", check.outputs[-1]["evalue"], flags=re.MULTILINE):
        if result.startswith(f"✗ {function}: ") and (error := _ERROR.search(result)):
            return error[0].strip()
    return ""
