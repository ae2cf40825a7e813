"""One of a few named options."""

import unicodedata
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from assignments._kinds.base import Kind, say


@dataclass(frozen=True)
class Choice(Kind):
    """`options` are names; the words give each an `## option NAME` section. They are shuffled unless told not to."""

    name = "choice"
    options: tuple[str, ...]
    shuffle: bool = True

    def __post_init__(self) -> None:
        if not 2 <= len(set(self.options)) == len(self.options) <= len(ascii_lowercase):
            raise ValueError("Choice takes from 2 to 26 different options")

    def value(self, solved: Any) -> str:
        if solved not in self.options:
            raise ValueError(f"{solved!r} is not one of the options {self.options}")
        return str(solved)

    def accept(self, answer: Any, key: str, lang: str) -> str:
        return self.value(answer)

    def credit(self, answer: str, key: str) -> float:
        return float(answer == key)


def picked(answer: object, count: int, lang: str) -> int:
    """The position of the option that `b`, `B)` or `(b)` names."""
    letters = ascii_lowercase[:count]
    letter = unicodedata.normalize("NFKC", answer[:20]).strip(" \t\n().").lower() if isinstance(answer, str) else ""
    if len(letter) != 1 or letter not in letters:
        raise ValueError(say("not-an-option", lang, letters=", ".join(f'"{each}"' for each in letters)))
    return letters.index(letter)
