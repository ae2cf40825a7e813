"""What the report says of two students."""

from dataclasses import dataclass
from typing import Literal

# A finding is listed if chance alone would give one as strong in at most this share of classes of the same size.
LISTED_BELOW = 0.01


@dataclass(frozen=True)
class Evidence:
    """One answer of `author`, beside the classmate's. A `text` has no direction: either may have come first."""

    kind: Literal["answer", "function", "text", "notebook"]
    question: str
    part: str
    author: str
    classmate: str
    chance: float  # of this question's match, between two students who worked alone
    answer: str = ""
    classmate_answer: str = ""  # for a function or a text
    right_for_author: str = ""
    right_for_classmate: str = ""


@dataclass(frozen=True)
class Finding:
    evidence: tuple[Evidence, ...]
    chance: float  # of all of it together, for one pair

    @property
    def students(self) -> tuple[str, str]:
        first, second = sorted((self.evidence[0].author, self.evidence[0].classmate))
        return first, second
