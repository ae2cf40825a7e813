"""Whether the numbers of a key stand somewhere else: in a text, in an output, or under another name."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader._judge.accounting.gathering import own_code
from grader._judge.repair.reading import rows, table, text
from grader._judge.repair.repairing import RepairedCell
from grader._sandbox import Session

MAX_SEARCHED = 100_000  # characters of one text
MAX_VARIABLES = 100  # of one cell
SMALL = 12  # a whole number up to this one is in many texts by chance
_WITH_POINT = re.compile(r"-?(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"(?<=\d)\{?,\}?(?=\d)")
_THOUSANDS = re.compile(r"(?<=\d)[,. ](?=\d{3}\b)")


@dataclass(frozen=True)
class Computed:
    """What a cell gave when it ran."""

    values: Mapping[str, tuple[float, ...]]  # of the variables that it set
    outputs: str


def computed_by(pieces: Iterable[RepairedCell], session: Session) -> dict[RepairedCell, Computed]:
    computed = {}
    for piece in pieces:
        outputs = "\n".join(shown_text(session.run(piece.source).outputs))
        names = sorted({name for each in own_code(piece) if each.parameters is None for name in each.sets})
        values = {name: numbers_of(session.read(name).value) for name in names[:MAX_VARIABLES]}
        computed[piece] = Computed(values, outputs)
    return computed


def numbers_of(value: Any) -> tuple[float, ...]:
    """Empty unless the value is a number or an array of numbers."""
    try:
        array = np.asarray(value)
    except (ValueError, OverflowError):
        return ()
    return (
        tuple(array.astype(float).ravel().tolist()) if array.dtype.kind in "iuf" and array.size <= MAX_SEARCHED else ()
    )


def is_distinctive(key: Sequence[float]) -> bool:
    return len(key) > 1 or abs(key[0]) > SMALL or not key[0].is_integer()


def are_close(numbers: Sequence[float], key: Sequence[float]) -> bool:
    return len(numbers) == len(key) and all(map(_is_close, numbers, key))


def stands_in(source: str, key: Sequence[float]) -> bool:
    source = source[:MAX_SEARCHED].replace("\N{MINUS SIGN}", "-")
    for spelling in {source, _DECIMAL_COMMA.sub(".", source), _THOUSANDS.sub("", source)}:
        numbers = [float(number) for number in _WITH_POINT.findall(spelling)]
        if any(are_close(numbers[start : start + len(key)], key) for start in range(len(numbers))):
            return True
    return False


def shown_text(outputs: object) -> Iterator[str]:
    for output in map(table, rows(outputs)):
        yield text(output.get("text") or table(output.get("data")).get("text/plain"))


def _is_close(number: float, key: float) -> bool:
    if key.is_integer():
        return abs(number - key) < 0.006
    return abs(number - key) <= 0.01 * abs(key) or (number != 0 and number == round(key, 2))
