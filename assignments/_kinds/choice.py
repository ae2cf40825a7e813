"""One of a few named options. It is also the form of a number or formula that is asked as multiple choice."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from assignments._kinds.base import say
from assignments._kinds.options import WithOptions

if TYPE_CHECKING:
    from assignments._variant import Asked, Variant


@dataclass(frozen=True)
class Choice(WithOptions):
    """`options` are names; the words give each an `## option NAME` section. They are shuffled unless told not to."""

    name = "choice"
    control = "radio"
    lms_type = "pick-one"
    shuffle: bool = True

    @property
    def shuffles(self) -> bool:
        return self.shuffle

    def value(self, solved: Any) -> str:
        if isinstance(solved, list | tuple | set):
            raise ValueError("a choice has one right option. For a list, use another kind: select-all or ordering")
        if solved not in self.options:
            raise ValueError(f"{solved!r} is not one of the options {self.options}. Give one of these names")
        return str(solved)

    def accept(self, answer: Any, key: str, lang: str) -> str:
        return self.value(answer)

    def credit(self, answer: str, key: str) -> float:
        return float(answer == key)

    def misjudging(self, option: str, key: str) -> str | None:
        return None if option == key else option

    def read(self, part: Asked, answer: Any, lang: str) -> Any:
        return part.options[picked(answer, len(part.options), lang)].value

    def can_be_sent(self, part: Asked, text: str) -> bool:
        return text in [option.letter for option in part.options]

    def chosen(self, part: Asked, text: str) -> tuple[str, ...]:
        return (part.order[picked(text, len(part.order), "en")],)

    def right_options(self, part: Asked) -> tuple[str, ...]:
        return tuple(option.name for option in part.options if part.kind.credit(option.value, part.key) == 1)

    def typed(self, part: Asked, value: Any, lang: str) -> str:
        """Empty for a mistake that no option shows."""
        return next((option.letter for option in part.options if part.kind.credit(option.value, value) == 1), "")

    def key_text(self, variant: Variant, part: Asked, lang: str) -> str:
        return variant.text(f"option {part.key}", lang)

    def tip(self, part: Asked, lang: str) -> str:
        return say("tip-letter", lang, letters=", ".join(f'"{option.letter}"' for option in part.options))

    def checks(self, part: Asked, solution_code: str) -> Iterator[str]:
        yield f'letter("{part.name}", "{ascii_lowercase[: len(part.options)]}")'


def picked(answer: object, count: int, lang: str) -> int:
    """The position of the option that `b`, `B)` or `(b)` names."""
    letters = ascii_lowercase[:count]
    letter = unicodedata.normalize("NFKC", answer[:20]).strip(" \t\n().").lower() if isinstance(answer, str) else ""
    if len(letter) != 1 or letter not in letters:
        raise ValueError(say("not-an-option", lang, letters=", ".join(f'"{each}"' for each in letters)))
    return letters.index(letter)
