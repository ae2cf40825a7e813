"""An explanation, marked by a person."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from assignments._kinds.base import Kind

if TYPE_CHECKING:
    from assignments._variant import Asked, Variant


@dataclass(frozen=True)
class Written(Kind):
    """The words give a `## rubric`, and a model answer as the `## solution`."""

    name = "written"
    effort = 4
    by_hand = True
    control = "textarea"
    max_length = 20_000
    lms_type = "essay"

    def accept(self, answer: Any, key: None, lang: str) -> str:
        return str(answer)

    def credit(self, answer: str, key: None) -> float:
        raise TypeError("a written answer is marked by a person")

    def read_as(self, part: Asked, value: str, lang: str) -> str:
        return ""

    def key_text(self, variant: Variant, part: Asked, lang: str) -> str:
        return ""

    def paper_room(self, part: Asked) -> str:
        return "#space(6cm)"
