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

    `flawed(given, made)` returns a function with the set of `slips` that is `made`, so that they can be tried together.
    `shares` says what an answer earns that is right but for the mistake named.
    """

    answer: Kind
    solve: Callable[[G], Any] | None = None
    mistakes: Mapping[str, Callable[[G], Any]] = field(default_factory=dict)
    points: float = 1
    follow: Callable[[G, Mapping[str, Any]], Any] | None = None
    slips: tuple[str, ...] = ()
    flawed: Callable[[G, frozenset[str]], Any] | None = None
    shares: Mapping[str, float] = field(default_factory=dict)
    first_rule_follow: Callable[[G, Mapping[str, Any]], Any] | None = None  # not public: `follow` under marking rule 1

    def __post_init__(self) -> None:
        if bool(self.slips) != bool(self.flawed) or (self.slips and not self.answer.runs_code):
            raise ValueError("slips= and flawed= go together, with a Code answer")
        if not all(0 <= share < 1 for share in self.shares.values()):
            raise ValueError("each of shares= is at least 0 and less than 1")


@dataclass(frozen=True, kw_only=True)
class Exercise(Generic[G]):
    """Asks for one `answer`, or for several named `parts`. `G` is a frozen dataclass of the numbers drawn.

    In a notebook the student defines a variable or function named after each part; a lone answer is called `name`,
    or else after the exercise. `steps` gives the worked solution its intermediate values. `few_variants` is the
    reason, if there is one, why fewer than 200 can be drawn. `draw` returns None to reject what it drew, and is then
    called again. `textbook` is the variant that stands for the exercise; without it, the first one drawn does.

    `figures[name](given, figure)` draws on a Matplotlib figure, which the words show as `![what it shows](name)`.
    `files[name](given)` returns a data file that the student gets beside their notebook.
    """

    draw: Callable[[np.random.Generator], G | None] | None = None
    textbook: G | None = None
    topic: str = "other"
    answer: Kind | None = None
    solve: Callable[[G], Any] | None = None
    mistakes: Mapping[str, Callable[[G], Any]] = field(default_factory=dict)
    slips: tuple[str, ...] = ()
    flawed: Callable[[G, frozenset[str]], Any] | None = None
    shares: Mapping[str, float] = field(default_factory=dict)
    points: float = 1
    name: str = ""
    parts: Mapping[str, Part[G]] = field(default_factory=dict)
    steps: Callable[[G], Mapping[str, Any]] | None = None
    few_variants: str = ""
    figures: Mapping[str, Callable[[G, Any], object]] = field(default_factory=dict)
    files: Mapping[str, Callable[[G], Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if (self.answer is None) == (not self.parts):
            raise ValueError("an exercise takes either answer= or parts=. Give it one of them")
