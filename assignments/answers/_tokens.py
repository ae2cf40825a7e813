"""Cuts a typed formula into tokens. Declared symbols win, so `d_hd_x` and `λT` are products."""

import math
import re
import unicodedata
from functools import lru_cache

from lark import Token

from assignments.answers._sampling import FUNCTIONS
from assignments.answers._text import excerpt, plain, refusal

MAX_FORMULA = 500  # characters

Word = tuple[str, str]  # a token's type and value

_GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_OPERATORS = {"+": "_PLUS", "-": "_MINUS", "*": "_TIMES", "/": "_OVER", "^": "_POWER", "**": "_POWER"}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_WORDS: dict[str, Word] = (
    {name: ("FUNCTION", name) for name in [*FUNCTIONS, "sqrt"]}
    | {"ln": ("FUNCTION", "log"), "tgh": ("FUNCTION", "tanh"), "√": ("FUNCTION", "sqrt"), "raiz": ("FUNCTION", "sqrt")}
    | {"e": ("CONSTANT", "e"), "pi": ("CONSTANT", "pi"), "π": ("CONSTANT", "pi"), "frac": ("_FRAC", "frac")}
    | {sign: (kind, sign) for sign, kind in _OPERATORS.items()}
)
_NUMBER = r"(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_ENDS_OPERAND = ("NUMBER", "SYMBOL", "CONSTANT", "_CLOSE")
_STARTS_OPERAND = ("NUMBER", "SYMBOL", "CONSTANT", "_OPEN", "FUNCTION", "_FRAC")


@lru_cache(maxsize=256)
def _vocabulary(symbols: tuple[str, ...]) -> tuple[dict[str, Word], re.Pattern[str]]:
    """Every spelling that is understood, and a pattern that takes the longest."""
    meanings: dict[str, set[str]] = {}
    for name in symbols:
        head, bar, tail = name.partition("_")
        for start in {head, _GREEK.get(head, head)}:
            for spelling in (start + bar + tail, start + tail):
                if "_" not in spelling and {head, tail} <= set(symbols):
                    continue  # `dh` is a product where d and h are symbols too
                for case in (spelling, spelling.lower(), spelling.upper(), spelling.capitalize()):
                    meanings.setdefault(case, set()).add(name)
    words = {spelling.capitalize(): word for spelling, word in _WORDS.items() if len(spelling) > 1}
    words |= {spelling: ("SYMBOL", min(names)) for spelling, names in meanings.items() if len(names) == 1}
    words |= _WORDS | {name: ("SYMBOL", name) for name in symbols}
    words |= {_GREEK[name]: ("SYMBOL", name) for name in symbols if name in _GREEK}
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return words, re.compile(rf"(?P<number>{_NUMBER})|{longest_first}|\S")


def _without_latex(text: str) -> str:
    text = re.sub(r"\\(?:cdot|times)", "*", text.strip("$"))
    text = re.sub(r"\\(?:left|right|[,;! ])|\b(?:np|math)\.|\\", " ", text)
    return re.sub(r"_\{(\w+)\}", r"_\1 ", text)


def tokens(text: str, symbols: tuple[str, ...], lang: str) -> list[Token]:
    text = _without_latex(plain(text, lang, MAX_FORMULA))
    words, pattern = _vocabulary(symbols)
    found: list[Word] = []
    awaited: list[str] = []
    for match in pattern.finditer(text):
        piece = match[0]
        after_operand = bool(found) and found[-1][0] in _ENDS_OPERAND
        if match["number"]:
            if after_operand:  # x2 may be x², x₂ or 2x
                raise refusal("number-after", lang, text=excerpt(piece))
            found.append(("NUMBER", _checked(piece.replace(",", "."), lang)))
        elif piece in words:
            found.append(words[piece])
        elif awaited[-1:] == [piece] and (piece != "|" or after_operand):
            found.append(("_CLOSE", awaited.pop()))
        elif piece in _CLOSERS:
            awaited.append(_CLOSERS[piece])
            if piece == "|":
                found.append(("FUNCTION", "abs"))
            found.append(("_OPEN", piece))
        elif piece in _CLOSERS.values():
            raise refusal("brackets", lang)
        elif piece == "=":
            raise refusal("equation", lang)
        else:
            name = next((m[0] for m in re.finditer(r"\w+", text) if m.start() <= match.start() < m.end()), piece)
            raise refusal("unknown-name", lang, text=excerpt(name), symbols=", ".join(symbols) or "—")
    if awaited:
        raise refusal("brackets", lang)
    return [Token(*word) for word in _with_call_brackets(found, lang)]


def _checked(digits: str, lang: str) -> str:
    value = float(digits)
    if not math.isfinite(value) or (value == 0 and re.match(r"[0.]*[1-9]", digits)):
        raise refusal("out-of-range", lang)
    return digits


def _with_call_brackets(words: list[Word], lang: str) -> list[Word]:
    """Reads `ln x` as `ln(x)`, but not `ln 2x` or `ln x^2`, which have two readings."""
    kinds = [kind for kind, _ in words] + ["", ""]
    result: list[Word] = []
    for i, word in enumerate(words):
        if i and kinds[i - 1] == "FUNCTION" and kinds[i] not in ("_OPEN", "_POWER"):
            if kinds[i] not in ("NUMBER", "SYMBOL", "CONSTANT") or kinds[i + 1] in (*_STARTS_OPERAND, "_POWER"):
                raise refusal("call-brackets", lang, text=words[i - 1][1])
            result += [("_OPEN", "("), word, ("_CLOSE", ")")]
        else:
            result.append(word)
    return result
