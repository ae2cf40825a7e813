"""Numbers, vectors and matrices. A comma may be a decimal mark or a separator in any language."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal

from assignments.answers._text import excerpt, plain, refusal

Vector = tuple[float, ...]

MAX_NUMBER, MAX_ARRAY = 200, 4000  # characters

_LABEL = re.compile(r"^(?:[^\W\d][\w'′{}]{0,12} ?)?= ?")
_NUMPY = re.compile(r"(?:np\.|numpy\.)?(?:array|float64)(?=\()")
_POWER_OF_TEN = r"10 ?(?:\^|\*\*) ?(?:[({] ?(?P<inside>[+-]? ?[0-9]+) ?[)}]|(?P<bare>[+-]? ?[0-9]+))"
_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?(?:(?P<digits>[0-9.,]+(?: [0-9.,]+)*)(?: ?[eE] ?(?P<e>[+-]? ?[0-9]+))?"
    rf"|(?:(?P<factor>[0-9.,]+) ?[*xX] ?)?{_POWER_OF_TEN})"
)
_DECIMAL = re.compile(r"[0-9]+[.,]?|[0-9]*[.,][0-9]+")
_GROUPED = re.compile(
    r"(?P<units>[1-9][0-9]{0,2}(?P<mark>[., ])[0-9]{3}(?:(?P=mark)[0-9]{3})*)(?:(?!(?P=mark))[.,](?P<rest>[0-9]+))?"
)
_SHAPE = re.compile(r"[0-9]+(?: ?[*xX] ?[0-9]+)+")
_BRACKETS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_ROW = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\{[^{}]*\}")


def parse_number(text: str, lang: str, *, whole: bool = False) -> float:
    """Reads `0.48`, `0,48`, `12/25`, `4.8e-1` or `4,8×10^-1`. With `whole`, `1.541` and `1,541` are 1541."""
    text = _unwrap(_bare(text, lang, MAX_NUMBER))
    return _number(re.sub(r"(?<=[0-9])\.$", "", text), lang, whole)


def parse_vector(text: str, lang: str, *, whole: bool = False, length: int | None = None) -> Vector:
    """Reads `(0.48, 0.3)`, `[0,48; 0,3]` or `0.48 0.3`. `length` is enforced, and settles texts like `1,2`.

    With `whole`, a shape such as `2×12` is (2, 12).
    """
    text = re.sub(r"(?<=[)\]])(?:\^?T|\^\(T\)|'|\.)$", "", _bare(text, lang, MAX_ARRAY))
    text = _unwrap(text)
    if rows := _bracketed_rows(text):  # a column, as NumPy prints it
        text = ";".join(rows)
    if whole and length != 1 and _SHAPE.fullmatch(text):
        text = re.sub("[*xX]", ";", text)
    return _vector(text, lang, whole, length)


def parse_matrix(
    text: str, lang: str, *, whole: bool = False, shape: tuple[int, ...] | None = None
) -> tuple[Vector, ...]:
    """Reads `[[1, 2], [3, 4]]`, `[1 2; 3 4]` or one row a line. `shape` is enforced."""
    text = _bare(text, lang, MAX_ARRAY)
    inner = _unwrap(text)
    rows = _bracketed_rows(inner) or inner.split("\n")
    if len(rows) == 1 and inner == _unwrap(text, layers=1) and not (shape and shape[0] == 1):
        rows = inner.rstrip("; ").split(";")
    if shape and len(rows) != shape[0]:
        raise refusal("shape", lang, rows=shape[0], columns=shape[1])
    matrix = tuple(_vector(row, lang, whole, shape[1] if shape else None) for row in rows)
    if len({len(row) for row in matrix}) > 1:
        raise refusal("ragged", lang)
    return matrix


def _bare(text: str, lang: str, limit: int) -> str:
    """The value alone, without a leading `w =` or NumPy's `array`."""
    return _NUMPY.sub("", _LABEL.sub("", plain(text, lang, limit)))


def _unwrap(text: str, layers: int = 3) -> str:
    """Drops the brackets that enclose all of the text."""
    for _ in range(layers):
        if text[:1] not in _BRACKETS or text[-1] != _BRACKETS[text[0]]:
            break
        depth = 0
        for character in text[:-1]:
            depth += (character == text[0]) - (character == text[-1])
            if depth == 0:
                return text
        text = text[1:-1].strip()
    return text


def _bracketed_rows(text: str) -> list[str]:
    return [] if _ROW.sub("", text).strip(",; \n") else [row[1:-1] for row in _ROW.findall(text)]


def _number(text: str, lang: str, whole: bool, grouped: bool = True) -> float:
    text = text.strip()
    if not text:
        raise refusal("missing", lang)
    top, slash, bottom = text.partition("/")
    value = _term(top.strip(), text, lang, whole, grouped)
    if slash:
        divisor = _term(bottom.strip(), text, lang, whole, grouped)
        if divisor == 0:
            raise refusal("zero-division", lang)
        value /= divisor
    result = float(value)
    if not math.isfinite(result) or (result == 0) != (value == 0):
        raise refusal("out-of-range", lang)
    if whole and not result.is_integer():
        raise refusal("not-whole", lang, text=excerpt(text))
    return result + 0.0  # never -0.0


def _term(term: str, text: str, lang: str, whole: bool, grouped: bool) -> Decimal:
    match = _NUMBER.fullmatch(term)
    if not match:
        arithmetic = re.search(r"[0-9)] ?[-+*^/] ?[-(0-9.]", text)
        raise refusal("arithmetic" if arithmetic else "not-a-number", lang, text=excerpt(text))
    digits = match["digits"] or match["factor"] or "1"
    exponent = (match["e"] or match["inside"] or match["bare"] or "").replace(" ", "")
    groups = _GROUPED.fullmatch(digits) if grouped or whole else None
    if _DECIMAL.fullmatch(digits) and not (groups and whole and not exponent):
        digits = digits.replace(",", ".")
    elif groups:
        digits = f"{groups['units'].replace(groups['mark'], '')}.{groups['rest'] or 0}"
    else:
        raise refusal("several" if " " in digits else "not-a-number", lang, text=excerpt(text))
    if abs(int(exponent or 0)) > 400:
        raise refusal("out-of-range", lang)
    return Decimal(f"{match['sign']}{digits}e{exponent or 0}")


def _vector(text: str, lang: str, whole: bool, length: int | None) -> Vector:
    readings: list[Vector] = []
    errors: list[ValueError] = []
    for entries, grouped in _splittings(text.strip(), whole):
        try:
            readings.append(tuple(_number(_unwrap(entry.strip()), lang, whole, grouped) for entry in entries))
        except ValueError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    fitting = {reading for reading in readings if length in (None, len(reading))}
    if not fitting:
        raise refusal("length", lang, wanted=length, found=len(readings[0]))
    if len(fitting) > 1:
        raise refusal("ambiguous-commas", lang, text=excerpt(text))
    return fitting.pop()


def _splittings(text: str, whole: bool) -> Iterator[tuple[list[str], bool]]:
    """Each way that a person may have meant to separate entries, and whether those may group thousands."""
    text = re.sub(r"[,;]$", "", re.sub(r"(?<![,;])\n", "; " if ";" in text else "\n", text)).replace("\n", " ")
    if ";" in text:
        yield text.split(";"), True
        return
    pieces = text.split(",")
    if ", " in text:
        entries = text.split(", ")
        yield entries, True
        if all("," in entry for entry in entries) and "." not in text:
            return  # 0,48, 0,30
    else:
        tight = re.sub(r" ?([*/^]|x(?= ?10)) ?", r"\1", re.sub(r"^([+-]) ", r"\1", text))
        yield tight.split(" "), False
    if len(pieces) > 1 and not any(re.fullmatch(r"0[0-9]+", piece) for piece in pieces[1:]):
        yield pieces, False
    if not whole and len(pieces) % 2 == 0 and re.search(r"(?:^|,)-?0,[0-9]{2}", text) and " " not in text:
        yield [f"{a},{b}" for a, b in zip(pieces[::2], pieces[1::2], strict=True)], False  # 0,48,0,30
