"""What the kinds with named options share. A student sees and answers with letters, never with the names."""

from __future__ import annotations

from dataclasses import dataclass
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

import numpy as np

from assignments._kinds.base import Drawn, Kind

if TYPE_CHECKING:
    from assignments._variant import Asked


@dataclass(frozen=True)
class WithOptions(Kind):
    options: tuple[str, ...]

    def __post_init__(self) -> None:
        if not 2 <= len(set(self.options)) == len(self.options) <= len(ascii_lowercase):
            raise ValueError(f"{type(self).__name__} takes from 2 to 26 different options")

    @property
    def named_options(self) -> tuple[str, ...]:
        return self.options

    def draw(self, part: Asked, rng: np.random.Generator, shuffle: bool) -> Drawn:
        return Drawn(order=shuffled(self.options, rng) if shuffle and self.shuffles else self.options)

    def fits(self, part: Asked) -> bool:
        return set(part.order) == set(self.options)

    def unfairness(self, part: Asked) -> str | None:
        """With a handful of options, a mistake often lands on the right answer, and is then simply not diagnosed."""
        return None

    def read_as(self, part: Asked, value: Any, lang: str) -> str:
        return ""

    def source(self, part: Asked, value: Any) -> str:
        return f'"{self.typed(part, value, "en")}"'

    def paper_room(self, part: Asked) -> str:
        return ""

    def lazy_answer(self, part: Asked) -> Any:
        return None


def shuffled(names: tuple[str, ...], rng: np.random.Generator) -> tuple[str, ...]:
    return tuple(names[index] for index in rng.permutation(len(names)))
