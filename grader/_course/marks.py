"""A student's mark in one assignment or exam, and the arithmetic of its total."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from assignments.internal import InputError

Status = Literal["graded", "missing", "needs-review", "unmarked"]
DECIMALS = 9  # rounding here drops the noise of float sums, and nothing else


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

    @property
    def so_far(self) -> float | None:
        """The final points, or the provisional ones while there are no final ones."""
        return self.provisional if self.points is None else self.points

    def put_on_hold(self, reason: str) -> "Mark":
        """The same points, no longer final: a person must look first."""
        return replace(self, status="needs-review", points=None, provisional=self.so_far, reason=reason)


class Outdated(InputError):
    """A change by staff that was decided on facts which have changed since."""

    def __init__(self, message: str = "This has changed since you read it, so nothing was saved. Look again.") -> None:
        super().__init__(message)


def question_points(automatic: float | None, by_hand: float | None, extra_credit: float = 0.0) -> float | None:
    """A mark by hand replaces the automatic one. A question with neither has no points yet, which is not a zero."""
    points = automatic if by_hand is None else by_hand
    return None if points is None else points + extra_credit


def total(points: Iterable[float | None], penalty: float = 0.0) -> float:
    """What the questions have earned so far, less the penalty, and never below zero."""
    return round(max(0.0, sum(each or 0.0 for each in points) - penalty), DECIMALS)
