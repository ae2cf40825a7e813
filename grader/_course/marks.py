"""Where a student stands in one assignment or exam."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["graded", "missing", "needs-review", "unmarked"]


@dataclass(frozen=True)
class Mark:
    """`points` is the final mark, and is None unless the status is `graded`: nothing else may become a zero.

    `unmarked` work was handed in and waits for `grade`, for a person's marks, or for an exam attempt to end.
    `provisional` is what it has earned so far.
    """

    student: str
    status: Status
    max_points: float
    points: float | None = None
    provisional: float | None = None
    penalty: float = 0.0
    reason: str = ""
    repairs: tuple[str, ...] = ()
    mistakes: tuple[tuple[str, str], ...] = ()  # (exercise, mistake)
