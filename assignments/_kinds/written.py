"""An explanation, marked by a person."""

from dataclasses import dataclass
from typing import Any

from assignments._kinds.base import Kind


@dataclass(frozen=True)
class Written(Kind):
    """The words give a `## rubric`, and a model answer as the `## solution`."""

    name = "written"

    def accept(self, answer: Any, key: None, lang: str) -> str:
        return str(answer)

    def credit(self, answer: str, key: None) -> float:
        raise TypeError("a written answer is marked by a person")
