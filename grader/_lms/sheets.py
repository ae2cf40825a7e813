"""CSV and xlsx files as people save them: read as text, and written back with only chosen cells changed."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from assignments.internal import InputError, Language, guess_encoding

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 2_000
MAX_CELLS = 10_000_000
MAX_TITLE_ROWS = 100
DELIMITERS = ",;\t|"
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+")

Row = Sequence[str]
Recognise = Callable[[Row], int]  # how much a row looks like the header; 0 for not at all


@dataclass(frozen=True)
class Csv:
    encoding: str
    bom: str
    delimiter: str
    records: tuple[str, ...]  # each row's own text, with its quotes and line ending


@dataclass(frozen=True)
class Sheet:
    """`rows[i]` is row i + 1 as a spreadsheet numbers it, empty rows included."""

    path: Path
    rows: tuple[Row, ...]
    header: int
    origin: Csv | str  # how the CSV was saved, or the name of the workbook's tab

    @property
    def headings(self) -> Row:
        return self.rows[self.header]

    def body(self) -> Iterator[int]:
        return (row for row in range(self.header + 1, len(self.rows)) if any(self.rows[row]))

    def cell(self, row: int, column: int | None) -> str:
        return self.rows[row][column] if column is not None and column < len(self.rows[row]) else ""

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, row {row + 1}: {problem}")


def read_sheet(path: Path, recognise: Recognise, language: Language, encoding: str | None = None) -> Sheet | None:
    """The table under the row that looks most like a header, or None if no row does."""
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give a CSV or xlsx file.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB. Remove the columns that are not needed.")
    content = path.read_bytes()
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or password-protected Excel file. Save it as xlsx or CSV.")
    if content.startswith(b"PK\x03\x04"):
        return _read_workbook(path, content, recognise)
    return _read_csv(path, content, recognise, encoding or guess_encoding(content, language))


def with_numbers(
    sheet: Sheet,
    numbers: Mapping[tuple[int, int], float],
    decimal: str,
    without_rows: Collection[int] = (),
    without_columns: Collection[int] = (),
) -> bytes:
    """The sheet's file with the cells at (row, column) replaced. In a CSV, every other cell keeps its bytes."""
    if isinstance(sheet.origin, str):
        from openpyxl import load_workbook

        book, saved = load_workbook(io.BytesIO(sheet.path.read_bytes())), io.BytesIO()
        tab = book[sheet.origin]
        for (row, column), number in numbers.items():
            tab.cell(row + 1, column + 1).value = number
        for column in sorted(without_columns, reverse=True):
            tab.delete_cols(column + 1)
        for row in sorted(without_rows, reverse=True):
            tab.delete_rows(row + 1)
        book.save(saved)
        return saved.getvalue()
    written: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), number in numbers.items():
        written[row][column] = number_text(number).replace(".", decimal)
    records = [
        _edited(record, sheet.origin.delimiter, written[row], without_columns)
        for row, record in enumerate(sheet.origin.records)
        if row not in without_rows
    ]
    return (sheet.origin.bom + "".join(records)).encode(sheet.origin.encoding)


def _edited(record: str, delimiter: str, written: Mapping[int, str], without_columns: Collection[int]) -> str:
    if not written and not without_columns:
        return record
    text = record.rstrip("\r\n")
    line_ending = record[len(text) :]
    # The leading delimiter lets an empty first field match like any other.
    fields = re.findall(rf'{re.escape(delimiter)}((?: *"(?:[^"]|"")*+")?[^{delimiter}\r\n]*)', delimiter + text)
    for column, number in written.items():
        fields += [""] * (column + 1 - len(fields))
        fields[column] = f'"{number}"' if delimiter in number or fields[column].startswith('"') else number
    return delimiter.join(field for column, field in enumerate(fields) if column not in without_columns) + line_ending


def number_text(number: float) -> str:
    return f"{number:.4f}".rstrip("0").removesuffix(".")


def _read_csv(path: Path, content: bytes, recognise: Recognise, encoding: str | None) -> Sheet | None:
    if encoding is None:
        raise InputError(f"{path} is neither a CSV nor an xlsx file. Save it as CSV (UTF-8).")
    try:
        text = content.decode(encoding)
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read as {encoding} ({error}). Save it as CSV (UTF-8).") from error
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    lines = list(islice(io.StringIO(text.removeprefix(bom), newline=""), 2 * MAX_ROWS + 1))

    def top(delimiter: str) -> list[Row]:
        # Line by line, so that a stray quote in a title cannot swallow the header.
        return [_clean(next(_reader([line[:100_000]], delimiter), [])) for line in lines[:MAX_TITLE_ROWS]]

    delimiter = max(DELIMITERS, key=lambda candidate: max(map(recognise, top(candidate)), default=0))
    rows: list[Row] = []
    records: list[str] = []
    reader, start = _reader(lines, delimiter), 0
    try:
        for cells in _limited(path, reader):
            rows.append(_clean(cells))
            records.append("".join(lines[start : reader.line_num]))
            if reader.line_num - start > 1 and records[-1].count('"') % 2:
                raise InputError(f"{path}, row {len(rows)}: a quotation mark opens and never closes. Remove it.")
            start = reader.line_num
    except csv.Error as error:
        raise InputError(f"{path}, row {len(rows) + 1}: {error}. Look for a quotation mark left open.") from error
    if len(lines) > 2 * MAX_ROWS:
        raise InputError(f"{path} has over {2 * MAX_ROWS:,} lines. Split it.")
    return _under_header(Sheet(path, tuple(rows), 0, Csv(encoding, bom, delimiter, tuple(records))), recognise)


def _reader(lines: list[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _read_workbook(path: Path, content: bytes, recognise: Recognise) -> Sheet | None:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. Save the one tab as CSV.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            found = []
            for tab in (tab for tab in book.worksheets if tab.sheet_state == "visible"):
                tab.reset_dimensions()  # some writers state the wrong size
                rows = tuple(_clean([_shown(cell) for cell in cells]) for cells in _limited(path, tab.iter_rows()))
                found.append(_under_header(Sheet(path, rows, 0, tab.title), recognise))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, SyntaxError, OSError) as error:
        raise InputError(f"{path} is not a readable xlsx workbook ({error}). Save it as xlsx or CSV.") from error
    tables = [sheet for sheet in found if sheet and any(True for _ in sheet.body())]
    if len(tables) > 1:
        names = ", ".join(repr(sheet.origin) for sheet in tables)
        raise InputError(f"{path} lists students on several tabs ({names}). Save the one that you mean as CSV.")
    return tables[0] if tables else next(filter(None, found), None)


def _shown(cell: Any) -> str:
    """A workbook's cell as Excel shows it: 7 formatted as 000 is the id 007."""
    value = cell.value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)


def _limited(path: Path, rows: Iterator[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    cells = 0
    for count, row in enumerate(rows, 1):
        cells += len(row)
        if count > MAX_ROWS or len(row) > MAX_COLUMNS or cells > MAX_CELLS:
            raise InputError(
                f"{path} has over {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. "
                "Delete the rows and columns that are not needed."
            )
        yield row


def _clean(cells: Row) -> Row:
    return tuple(_unwrap(_BLANKS.sub(" ", unicodedata.normalize("NFC", cell)).strip()) for cell in cells)


def _unwrap(text: str) -> str:
    """`="007"` is how exports, Canvas's among them, keep a spreadsheet from reinterpreting text."""
    return text[2:-1] if len(text) > 2 and text.startswith('="') and text.endswith('"') else text


def _under_header(sheet: Sheet, recognise: Recognise) -> Sheet | None:
    scores = [recognise(row) for row in sheet.rows[:MAX_TITLE_ROWS]]
    return replace(sheet, header=scores.index(max(scores))) if any(scores) else None
