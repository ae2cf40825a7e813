"""Reads an answer key: which option is right in each question, and the comment on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from assignments._errors import InputError
from assignments._import.lines import Line, position

_HEADING = re.compile(
    r"""[#*【\s]* (?:[\d.]+\s)? (?:
        (?P<pt>gabarito|respostas?|solu[çc][õo]es)
      | (?P<en>(?:(?:commented|annotated|correct)\s)? (?:answers?|key|solutions))
      | (?P<zh>(?:参考|正确|习题)?答案 (?:[与及和]?(?:解析|详解))?)
    ) (?:\s(?:coment\w+|corretas?|e|com|d[aoe]s?|quest[õo]es|exerc[íi]cios|cap[íi]tulo|[\d.]+
        |key|and|with|to|for|the|comment\w*|explanations|questions|exercises|chapter))*
    \** (?:\s?[:】]\**\s?(?P<rest>.*) | \.)?""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = r"(?:question |quest[ãa]o |q|第 ?)?\(?(?P<number>\d{1,4})(?: ?题)?(?:[ .):、–—|-]+|(?=[a-h]))"
_LEAD = r"(?:(?:answer|option|resposta|letra|alternativa|答案|选)(?: correta)?:? ?)*"
_ANSWER = r"[(\[]?(?P<answer>[a-h]|[1-8](?![.,]?\d))"
_CLOSE = r"(?:$|[)\]][.:,。]?(?: [–—-] )?|[.:,;。、]| [–—-] | ?(?=[(【\u4e00-\u9fff]))"
# The first entry sets the style. "1. B The state..." is allowed only if all are so, as "A" and "E" are also words.
_STYLES = [
    re.compile(rf"(?:[-*•] )?{pattern} ?(?P<comment>.*)", re.IGNORECASE)
    for pattern in (
        _NUMBER + _LEAD + _ANSWER + _CLOSE,
        _NUMBER + _LEAD + _ANSWER + rf"(?:{_CLOSE}| (?-i:(?![a-zà-ÿ])))",
        _LEAD + _ANSWER + _CLOSE,
    )
]
_SECOND_ANSWER = re.compile(r"(?:(?:and|or|e|ou|和|或) ?)?\(?[a-h]\)?(?:$|[.,。] |[.,。]$)", re.IGNORECASE)
_PAIR = r"(\d{1,4})(?: ?[-–~] ?\d{1,4})?[ .):、–-]{0,3}([a-h]{1,20})[ .,;、|)]*"


@dataclass(frozen=True)
class KeyLine:
    line: int
    number: int | None
    answer: int
    comment: str = ""
    more: list[Line] = field(default_factory=list)


@dataclass(frozen=True)
class Key:
    """`end` is the index of the first line after the key; `lang` is that of its heading."""

    line: int
    lang: str
    entries: list[KeyLine]
    end: int


def read_key(lines: Sequence[Line], at: int) -> Key | None:
    """The key whose heading is `lines[at]`, if that is one."""
    heading = _HEADING.fullmatch(lines[at].narrow)
    if not heading:
        return None
    lang = next(lang for lang in ("pt", "en", "zh") if heading[lang])
    if heading["rest"]:
        rest = Line(lines[at].number, lines[at].text[heading.start("rest") :])
        entries, end = _row(rest) or _entry(rest, _STYLES[-1]), at + 1
        # A key after each question: its comment runs on to a blank line or to the next question's number.
        while entries and end < len(lines) and not (lines[end].after_blank or lines[end].label):
            entries[-1].more.append(lines[end])
            end += 1
        return Key(rest.number, lang, entries, end) if entries else None
    entries, end = _entries(lines, at + 1)
    return Key(lines[at].number, lang, entries, end) if entries else None


def _entries(lines: Sequence[Line], start: int) -> tuple[list[KeyLine], int]:
    entries: list[KeyLine] = []
    waiting: list[Line] = []
    styles, end = _STYLES, start
    for at in range(start, len(lines)):
        line = lines[at]
        if line.is_heading or _HEADING.fullmatch(line.narrow) or (not entries and at > start + 2):
            break
        found = _row(line)
        if not found:
            for style in styles:
                if found := _entry(line, style):
                    styles = [style]
                    break
        if found:
            if entries:
                entries[-1].more.extend(waiting)
            entries += found
        elif entries and not waiting and not line.after_blank:
            entries[-1].more.append(line)
        else:
            waiting.append(line)  # Part of a comment only if another entry follows.
            continue
        waiting, end = [], at + 1
    if len(entries) > 1 and all(
        entry.number is None and entry.answer == n and lines[start].narrow[:1].isdigit()
        for n, entry in enumerate(entries, 1)
    ):
        raise InputError(f"line {entries[0].line}: the key numbers its entries but names no option. Write `1. b. ...`.")
    return entries, end


def _row(line: Line) -> list[KeyLine]:
    """Several answers on a line: `b a d`, `1-b, 2-a` or `1-5 BAADC`."""
    text = line.narrow.lower()
    if re.fullmatch(r"[a-h](?:[ ,;、]+[a-h])+\.?", text):
        return [KeyLine(line.number, None, position(letter)) for letter in re.findall("[a-h]", text)]
    if not re.fullmatch(f"(?:{_PAIR})++", text):
        return []
    entries = []
    for pair in re.finditer(_PAIR, text):
        last = int(re.findall(r"\d+", pair[0])[-1])
        if len(pair[2]) != last - int(pair[1]) + 1:
            return []
        entries += [KeyLine(line.number, n, position(letter)) for n, letter in enumerate(pair[2], int(pair[1]))]
    return entries if len(entries) > 1 else []


def _entry(line: Line, style: re.Pattern[str]) -> list[KeyLine]:
    plain = Line(line.number, line.text.replace("**", "", 2), code=line.code)
    if not (found := style.fullmatch(plain.narrow)):
        return []
    if _SECOND_ANSWER.match(found["comment"]):
        raise InputError(f"line {line.number}: the key names more than one option, but a question has one right one.")
    number = found.groupdict().get("number")
    comment = plain.text[found.start("comment") :]
    return [KeyLine(line.number, int(number) if number else None, position(found["answer"]), comment)]
