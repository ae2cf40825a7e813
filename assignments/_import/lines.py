"""The lines of a typed or pasted text, and what each looks like on its own: a heading, a labelled item, or words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

LETTERS = "abcdefgh"
CJK = r"\u3000-\u303f\u4e00-\u9fff\uff00-\uffef"

_FULL_WIDTH = {ord(c) + 0xFEE0: c for c in "0123456789.():," + LETTERS + LETTERS.upper()}
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\xad\u200b\u2060\ufeff]")
_RULE_OR_PAGE = re.compile(r"[-=_*]{3,}|(?:page|p[áa]gina) \d+(?: (?:of|de) \d+)?|第 ?\d+ ?页", re.IGNORECASE)
_LABEL = re.compile(
    r"""(?:\#{1,6}\s|[-*•]\s)? (?:\*\*)? (?:
        (?:question|quest[ãa]o|pergunta|q|第) \s? (?P<question>\d{1,4}) (?:\s?题[.:、]? | \s?[.):–—-] | (?=\*\*|$))
      | [(\[]? (?P<number>\d{1,4}) (?:\*\*)? (?:\.(?!\d) | \s?[)\]、] | \s[–—-](?=\s\D))
      | [(\[]? (?P<letter>[a-h]) (?:\*\*)? (?:\.(?![a-z]\.) | \s?[)\]、:] | \s[–—-](?=\s))
    ) (?:\*\*)? \s*""",
    re.IGNORECASE | re.VERBOSE,
)
_SECTION = re.compile(r"#{1,6} |[1-9]\d*(?:\.\d+)+\.? [A-ZÀ-Ý\u4e00-\u9fff].{0,80}(?<![.?:;,。？：])$")
_TITLE = re.compile(
    r"(?:(?:exerc[íi]cios|quest[õo]es) de )?m[úu]ltipla escolha|multiple[- ]choice(?: questions| exercises)?"
    r"|exerc[íi]cios|quest[õo]es|exercises|questions|(?:.、)?(?:单项)?选择题",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"(?:[-*•]|\(?(?:[IVX]+|\d+)[.)]|[IVX]+ [–-]) |[①-⑩]")


@dataclass(frozen=True)
class Label:
    """What starts an item: `kind` is "question" (as in "Question 3"), "number" or "letter"; a is 1."""

    kind: str
    value: int
    rest: str


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    indent: int = 0
    after_blank: bool = False
    code: bool = False

    @cached_property
    def narrow(self) -> str:
        """For matching only: full-width digits and marks as plain ones, each at the same place as in `text`."""
        return "" if self.code else self.text.translate(_FULL_WIDTH)

    @cached_property
    def label(self) -> Label | None:
        if not (found := _LABEL.match(self.narrow)):
            return None
        kind, rest = str(found.lastgroup), self.text[found.end() :]
        if found[0].count("**") == 1:
            rest = rest.removesuffix("**")
        return Label(kind, position(found[kind]), rest)

    @cached_property
    def is_heading(self) -> bool:
        return not self.label and bool(_SECTION.match(self.narrow) or _TITLE.fullmatch(self.narrow.strip("*: ")))


def position(label: str) -> int:
    return int(label) if label.isdigit() else LETTERS.index(label.lower()) + 1


def read_lines(text: str) -> list[Line]:
    """The lines that hold something. A fenced block of code is one line."""
    lines = []
    after_blank = True
    rows = enumerate(re.split(r"\r*\n|[\r\x0b\u2028\u2029]", unicodedata.normalize("NFC", text)), 1)
    for number, row in rows:
        row = _INVISIBLE.sub("", row).expandtabs(4)
        words = " ".join(row.split())
        if re.fullmatch(r"```\w*", words):
            lines.append(Line(number, "\n".join(_until_fence(rows)), after_blank=after_blank, code=True))
        elif not words or _RULE_OR_PAGE.fullmatch(words):
            after_blank = True
            continue
        else:
            lines.append(Line(number, words, len(row) - len(row.lstrip()), after_blank))
        after_blank = False
    return lines


def _until_fence(rows: Iterator[tuple[int, str]]) -> Iterator[str]:
    for _, row in rows:
        if row.strip() == "```":
            return
        yield _INVISIBLE.sub("", row).rstrip()


def paragraphs(first: str, lines: Sequence[Line]) -> tuple[str, ...]:
    """Undoes line wrapping. Code keeps its lines, and is told from words by an indent of four spaces."""
    blocks = [first] if first else []
    for line in lines:
        if line.code:
            blocks.append("\n".join(f"    {row}" for row in line.text.splitlines()))
        elif not blocks or line.after_blank or blocks[-1].startswith(" ") or _LIST_ITEM.match(line.text):
            blocks.append(line.text)
        else:
            unspaced = re.fullmatch(f"[{CJK}]{{2}}", blocks[-1][-1:] + line.text[0])
            blocks[-1] += line.text if unspaced else f" {line.text}"
    return tuple(blocks)
