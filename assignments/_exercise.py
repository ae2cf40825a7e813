"""What an author writes in Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np

from assignments._kinds.base import Kind

Vector = tuple[float, ...]
Matrix = tuple[Vector, ...]

G = TypeVar("G")


@dataclass(frozen=True, kw_only=True)
class Part(Generic[G]):
    """One thing asked. A mistake returns None for a variant in which it cannot be made.

    `follow(given, earlier)` works this part out from the student's own answers to the earlier parts, so that one slip
    costs points once.
    """

    answer: Kind
    solve: Callable[[G], Any] | None = None
    mistakes: Mapping[str, Callable[[G], Any]] = field(default_factory=dict)
    points: float = 1
    follow: Callable[[G, Mapping[str, Any]], Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Exercise(Generic[G]):
    """Asks for one `answer`, or for several named `parts`. `G` is a frozen dataclass of the numbers drawn.

    In a notebook the student defines a variable or function named after each part; a lone answer is called `name`,
    or else after the exercise. `steps` gives the worked solution its intermediate values. `few_variants` is the
    reason, if there is one, why fewer than 200 can be drawn. `draw` returns None to reject what it drew, and is then
    called again. `textbook` is the variant that stands for the exercise; without it, the first one drawn does.
    """

    draw: Callable[[np.random.Generator], G | None] | None = None
    textbook: G | None = None
    topic: str = "other"
    answer: Kind | None = None
    solve: Callable[[G], Any] | None = None
    mistakes: Mapping[str, Callable[[G], Any]] = field(default_factory=dict)
    points: float = 1
    name: str = ""
    parts: Mapping[str, Part[G]] = field(default_factory=dict)
    steps: Callable[[G], Mapping[str, Any]] | None = None
    few_variants: str = ""

    def __post_init__(self) -> None:
        if (self.answer is None) == (not self.parts):
            raise ValueError("an exercise takes either answer= or parts=. Give it one of them")
