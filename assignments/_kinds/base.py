"""What every answer kind can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from assignments._messages import Messages

say = Messages(__file__)


class Kind(ABC):
    """Holds the marking rule of one kind of answer. Its methods are internal."""

    name: ClassVar[str]

    def value(self, solved: Any) -> Any:
        """What an author's function returned, in the form that this kind compares."""
        return solved

    @abstractmethod
    def accept(self, answer: Any, key: Any, lang: str) -> Any:
        """Typed text or a notebook's value in that same form. A ValueError says why it cannot be read."""

    @abstractmethod
    def credit(self, answer: Any, key: Any) -> float:
        """The share of the points that an accepted answer earns."""

    def apart(self, a: Any, b: Any) -> bool:
        """Whether no answer could pass for both."""
        return self.credit(a, b) < 1

    def trivial(self, key: Any) -> bool:
        """Whether answering zero would pass."""
        return False

    def show(self, value: Any, lang: str) -> str:
        """Plain text that `accept` reads back."""
        return str(value)

    def markdown(self, value: Any, lang: str) -> str:
        return self.show(value, lang)

    def literal(self, value: Any) -> str:
        """Python source for the value."""
        return repr(self.show(value, "en"))

    def instruction(self, key: Any, lang: str) -> str:
        """Markdown telling the student what form the answer takes."""
        return ""


def share(right: Sequence[bool], zero: Sequence[bool]) -> float:
    """The share of entries that are right. Zeros count only beside a right entry that took some work."""
    if all(right):
        return 1.0
    earned = any(hit and not free for hit, free in zip(right, zero, strict=True))
    return sum(right) / len(right) if earned else 0.0
