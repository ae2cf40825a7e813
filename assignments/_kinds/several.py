"""Answers made of several options: all that apply, or all of them in order."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from assignments._diagnosis.findings import Diagnosis, Finding
from assignments._kinds.base import Drawn, say
from assignments._kinds.options import WithOptions, shuffled
from assignments._kinds.shared_rules import letters_in

if TYPE_CHECKING:
    from assignments._variant import Asked, Variant

Names = tuple[str, ...]


@dataclass(frozen=True)
class Several(WithOptions):
    ordered: ClassVar[bool]

    @abstractmethod
    def errors(self, answer: Names, key: Names) -> set[Any]:
        """The single things that an answer has wrong."""

    def _names(self, solved: Any) -> Names:
        names = (solved,) if isinstance(solved, str) else tuple(solved)
        if unknown := [name for name in names if name not in self.options]:
            raise ValueError(f"{unknown[0]!r} is not an option. Use names from {self.options}")
        return names

    def accept(self, answer: Any, key: Names, lang: str) -> Names:
        return tuple(self.value(answer))

    def known_mistakes(self, part: Asked, value: Names) -> Diagnosis:
        """The mistakes that the answer makes in full. The largest come first, and no error is explained twice."""
        unexplained = self.errors(value, part.key)
        made = {name: self.errors(slip, part.key) for name, slip in part.mistakes.items()}
        found = []
        for name in sorted(made, key=lambda name: len(made[name]), reverse=True):
            if made[name] <= unexplained:
                found.append(Finding(name))
                unexplained -= made[name]
        return Diagnosis((tuple(found),), complete=not unexplained) if found else Diagnosis()

    def read(self, part: Asked, answer: Any, lang: str) -> Names:
        letters = ascii_lowercase[: len(part.options)]
        found = letters_in(answer, letters, self.ordered)
        if not found:
            raise ValueError(say(f"not-{self.name}", lang, letters=", ".join(letters)))
        return self.accept([part.order[letters.index(letter)] for letter in found], part.key, lang)

    def instruction(self, key: Names, lang: str) -> str:
        return say(self.name, lang)

    def typed(self, part: Asked, value: Names, lang: str) -> str:
        letters = [ascii_lowercase[part.order.index(name)] for name in value]
        return ", ".join(letters if self.ordered else sorted(letters))

    def tip(self, part: Asked, lang: str) -> str:
        return say(f"tip-{self.name}", lang)

    def needs_more_checks(self, part: Asked) -> bool:
        return True

    def checks(self, part: Asked, solution_code: str) -> Iterator[str]:
        yield f'letters("{part.name}", "{ascii_lowercase[: len(part.options)]}", ordered={self.ordered})'

    def marking_rule(self, part: Asked, lang: str) -> str:
        wrong = len(self.options) - len(part.key)
        pairs = len(list(combinations(self.options, 2)))
        return say(f"rule-{self.name}", lang, right=len(part.key), wrong=wrong, pairs=pairs)


@dataclass(frozen=True)
class SelectAll(Several):
    """`solve` returns the names of the options that apply: at least one, and not all.

    An answer earns the share of the right options that it ticks, less the share of the wrong ones that it ticks.
    """

    name = "select-all"
    control = "checkboxes"
    lms_type = "pick-several"
    ordered = False
    shuffle: bool = True

    @property
    def shuffles(self) -> bool:
        return self.shuffle

    def unfairness(self, part: Asked) -> str | None:
        if not 0 < len(part.key) < len(self.options):
            return f"{part.name} does not have both a right option and a wrong one"
        return None

    def value(self, solved: Any) -> Names:
        ticked = self._names(solved)
        return tuple(name for name in self.options if name in ticked)

    def errors(self, answer: Names, key: Names) -> set[Any]:
        return set(answer) ^ set(key)

    def credit(self, answer: Names, key: Names) -> float:
        if not 0 < len(key) < len(self.options):
            return float(answer == key)
        hits = len(set(answer) & set(key))
        return max(0.0, hits / len(key) - (len(answer) - hits) / (len(self.options) - len(key)))

    def misjudging(self, option: str, key: Names) -> Names:
        return self.value(set(key) ^ {option})

    def can_be_sent(self, part: Asked, text: str) -> bool:
        return bool(letters_in(text, ascii_lowercase[: len(part.options)], ordered=False))

    def chosen(self, part: Asked, text: str) -> Names:
        return self.read(part, text, "en")

    def right_options(self, part: Asked) -> Names:
        return tuple(part.key)

    def key_text(self, variant: Variant, part: Asked, lang: str) -> str:
        return " • ".join(variant.text(f"option {name}", lang) for name in part.order if name in part.key)

    def paper_option(self, letter: str) -> str:
        return f'#option("{letter}", mark: square(size: 0.76em, stroke: 0.6pt))'

    def lazy_answer(self, part: Asked) -> str:
        return self.typed(part, self.options, "en")


@dataclass(frozen=True)
class Ordering(Several):
    """`solve` returns the names of all the options, in order. They are always shuffled.

    An answer earns the share of pairs in the right order, less the share in the wrong order (Kendall's tau).
    """

    name = "ordering"
    control = "order"
    ordered = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.options) < 3:
            raise ValueError("Ordering takes 3 options or more. For two, use Choice")

    def draw(self, part: Asked, rng: np.random.Generator, shuffle: bool) -> Drawn:
        """Copying the letters as they are shown earns nothing, and copying them backwards at most a third."""
        while True:
            order = shuffled(self.options, rng)
            if self.credit(order, part.key) == 0 and self.credit(order[::-1], part.key) < 0.34:
                return Drawn(order=order)

    def value(self, solved: Any) -> Names:
        names = self._names(solved)
        if isinstance(solved, set | frozenset) or sorted(names) != sorted(self.options):
            raise ValueError(f"{solved!r} is not an order. Give a list with each of {self.options} once")
        return names

    def errors(self, answer: Names, key: Names) -> set[Any]:
        return set(combinations(answer, 2)) - set(combinations(key, 2))

    def credit(self, answer: Names, key: Names) -> float:
        pairs = len(key) * (len(key) - 1) // 2
        return max(0.0, 1 - 2 * len(self.errors(answer, key)) / pairs)

    def diagnose(self, variant: Variant, part: Asked, answer: Names, followed: Sequence[Any]) -> Diagnosis:
        known = self.known_mistakes(part, answer)
        if known.explanations and known.complete:
            return known
        if answer == part.key[::-1]:
            return Diagnosis.either("reversed")
        # With half of its pairs wrong or more, an order contains an author's mistake by chance.
        return known if self.credit(answer, part.key) > 0 else Diagnosis()

    def key_text(self, variant: Variant, part: Asked, lang: str) -> str:
        return " → ".join(variant.text(f"option {name}", lang) for name in part.key)

    def read_as(self, part: Asked, value: Names, lang: str) -> str:
        return self.typed(part, value, lang).replace(", ", " → ")

    def paper_option(self, letter: str) -> str:
        return f'#option("{letter}", mark: none)'

    def paper_room(self, part: Asked) -> str:
        return f"#boxes(1, {len(self.options)})"

    def lazy_answer(self, part: Asked) -> str:
        return self.typed(part, part.order, "en")
