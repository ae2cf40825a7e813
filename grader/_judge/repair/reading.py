"""Submitted files, read as notebooks. Nothing here trusts their shape."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from grader._judge.job import Note

MAX_NOTEBOOK_MB = 100
MAX_CELLS = 5_000
MAX_SOURCE_MB = 5  # of all cells together; outputs do not count
MAX_VALUES = 2_000_000  # JSON values, outputs included. Each takes up to 200 bytes once parsed, however short it is.

_UP_TO_A_SEPARATOR = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^",\[{]++)*+[,\[{]?', re.DOTALL)

Json = dict[str, Any]


class Unreadable(Exception):
    def __init__(self, key: str, **values: object) -> None:
        self.note = Note(key, {name: str(value) for name, value in values.items()})


@dataclass(frozen=True)
class Cell:
    kind: str  # code, markdown or raw
    source: str
    grade_id: str = ""
    id: str = ""  # nbformat's own
    raw: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def flags(self) -> Json:
        """nbgrader's metadata."""
        return table(table(self.raw.get("metadata")).get("nbgrader"))


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    metadata: Mapping[str, Any] = field(default_factory=dict)
    version: int = 4


def read_notebook(content: bytes, file: str) -> Notebook:
    if len(content) > MAX_NOTEBOOK_MB * 10**6:
        raise Unreadable("too-large", file=file, limit=f"{MAX_NOTEBOOK_MB} MB")
    if not content.strip():
        raise Unreadable("empty-file", file=file)
    if count_values(content) > MAX_VALUES:
        raise Unreadable("too-many-outputs", file=file, limit=f"{MAX_VALUES // 10**6}")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise Unreadable("damaged" if looks_like_json(content) else "not-a-notebook", file=file) from None
    return as_notebook(document, file)


def count_values(content: bytes) -> int:
    """An upper bound on the JSON values in a file, found without parsing it. Counting stops past `MAX_VALUES`."""
    separators = sum(content.count(separator) for separator in b",[{")
    if separators <= MAX_VALUES // 100:
        return separators
    # Those inside strings separate nothing, and a long printed array has many.
    document = content.decode(json.detect_encoding(content), errors="replace")
    return sum(1 for _ in islice(_UP_TO_A_SEPARATOR.finditer(document), MAX_VALUES + 1))


def written_cells(autograded: bytes) -> list[Cell]:
    """The cells of a notebook that we wrote. It has those that were put back too, so the limits do not apply."""
    return [_cell(cell, "") for cell in json.loads(autograded)["cells"]]


def looks_like_json(content: bytes) -> bool:
    return content[:64].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def as_notebook(document: object, file: str) -> Notebook:
    top = table(document)
    old = isinstance(top.get("worksheets"), list)  # nbformat 3
    found = top.get("cells")
    if old:
        found = [cell for sheet in top["worksheets"] for cell in rows(table(sheet).get("cells"))]
    if not isinstance(found, list):
        raise Unreadable("not-a-notebook", file=file)
    if len(found) > MAX_CELLS:
        raise Unreadable("too-many-cells", file=file, limit=MAX_CELLS)
    cells = tuple(_cell(cell, file) for cell in found)
    if sum(len(cell.source) for cell in cells) > MAX_SOURCE_MB * 10**6:
        raise Unreadable("too-much-text", file=file, limit=f"{MAX_SOURCE_MB} MB")
    return Notebook(cells, table(top.get("metadata")), 3 if old else 4)


def _cell(found: object, file: str) -> Cell:
    raw = table(found)
    source = raw.get("source", raw.get("input", ""))
    kind = raw.get("cell_type")
    # A cell that cannot be read may hold an answer, so it is not skipped.
    if not isinstance(kind, str) or not all(isinstance(line, str) for line in rows(source) or [source or ""]):
        raise Unreadable("damaged", file=file)
    metadata = table(raw.get("metadata"))
    return Cell(
        kind=kind if kind in ("code", "raw") else "markdown",
        source=text(source),
        grade_id=text(table(metadata.get("nbgrader")).get("grade_id")),
        id=text(raw.get("id")),
        raw=raw,
    )


def table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def rows(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def text(value: object) -> str:
    """nbformat's text, whole or in lines, without the lone surrogates that JSON allows and UTF-8 does not."""
    whole = value if isinstance(value, str) else "".join(line for line in rows(value) if isinstance(line, str))
    return whole if whole.isascii() else whole.encode(errors="replace").decode()
