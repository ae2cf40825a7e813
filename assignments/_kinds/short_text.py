"""A word or a few, compared with the spellings that the author accepts."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from assignments._kinds.base import Kind, say

if TYPE_CHECKING:
    from assignments._variant import Asked

MAX_LENGTH = 200


class Spellings(str):
    """Reads as the first spelling, for the author's `follow` and words."""

    accepted: tuple[str, ...]
    preferred: Mapping[str, str]  # by language


@dataclass(frozen=True)
class ShortText(Kind):
    """`solve` returns a text, a list of accepted texts, or a dict of these by language. Any of them passes.

    Case, accents, spaces and hyphens between words, and quotes or a full stop around the answer do not count.
    """

    name = "short-text"
    max_length = MAX_LENGTH
    lms_type = "short-text"

    def value(self, solved: Any) -> Spellings:
        by_language = solved if isinstance(solved, Mapping) else {"": solved}
        lists = {lang: each if isinstance(each, list | tuple) else [each] for lang, each in by_language.items()}
        accepted = [text for each in lists.values() for text in each]
        if not (
            lists and all(lists.values()) and all(isinstance(text, str) and _normalised(text) for text in accepted)
        ):
            raise ValueError(f"{solved!r} is not a short text. Give a text, a list of texts, or a dict by language")
        value = Spellings(accepted[0])
        value.accepted = tuple(dict.fromkeys(accepted))
        value.preferred = {lang: each[0] for lang, each in lists.items()}
        return value

    def accept(self, answer: Any, key: Spellings, lang: str) -> Spellings:
        if type(answer) in (int, float):
            answer = str(answer)
        if not isinstance(answer, str) or len(answer) > MAX_LENGTH or not _normalised(answer):
            raise ValueError(say("not-short-text", lang, limit=MAX_LENGTH))
        return self.value(answer)

    def credit(self, answer: Spellings, key: Spellings) -> float:
        return float(not {*map(_normalised, answer.accepted)}.isdisjoint(map(_normalised, key.accepted)))

    def spellings(self, value: Spellings) -> tuple[str, ...]:
        return value.accepted

    def show(self, value: Spellings, lang: str) -> str:
        return value.preferred.get(lang, str(value))

    def markdown(self, value: Spellings, lang: str) -> str:
        return _escaped(self.show(value, lang))

    def read_as(self, part: Asked, value: Spellings, lang: str) -> str:
        """As code, where nothing that a student types is taken for Markdown, a link or a formula."""
        return "`" + " ".join(value.replace("`", "'").split()) + "`"

    def instruction(self, key: Spellings, lang: str) -> str:
        return say("short-text", lang)

    def tip(self, part: Asked, lang: str) -> str:
        return say("tip-short-text", lang)

    def needs_more_checks(self, part: Asked) -> bool:
        return True

    def checks(self, part: Asked, solution_code: str) -> Iterator[str]:
        yield f'text("{part.name}")'

    def marking_rule(self, part: Asked, lang: str) -> str:
        return say("rule-short-text", lang, spellings="; ".join(map(_escaped, part.key.accepted)))

    def lazy_answer(self, part: Asked) -> None:
        return None


def _normalised(text: str) -> str:
    """What is compared. Signs stay, so "C++" is not "C" and "-1" is not "1"; so does a space between two digits."""
    text = unicodedata.normalize("NFKD", text).casefold().replace("−", "-").replace("’", "'")
    text = "".join(each for each in text if unicodedata.category(each) not in ("Mn", "Cf"))
    text = " ".join(text.split()).lstrip("\"'`“‘「《 ").rstrip("\"'`”」》 .。")
    text = re.sub(r"(?<=[^\W\d])[-‐–_](?=\w)|(?<=\w)[-‐–_](?=[^\W\d])", "", text)
    return re.sub(r"(?<!\d) | (?!\d)", "", text)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_$<\[\]#~&|]", r"\\\g<0>", text)
