"""Everything in a submission that differs from what was issued: cell by cell, and file by file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath

from grader._course.contents import CHECKPOINTS, Files, is_hidden
from grader._judge.accounting.questions import Question
from grader._judge.accounting.statements import WORD
from grader._judge.repair.locating import Located
from grader._judge.repair.reading import Cell, Unreadable, read_notebook, table
from grader._judge.repair.template import IssuedCell, without_spacing

MAX_TEXT_BYTES = 10**6  # a longer file is not searched, and counts as one that only a person can read
_DATA = {".csv", ".tsv", ".npy", ".npz", ".pkl", ".pt", ".pth", ".h5", ".parquet", ".mat", ".pyc", ".log", ".lock"}
_PROJECT_FILES = {"requirements.txt", "environment.yml", "pyproject.toml", "license", "thumbs.db", "desktop.ini"}
_FORMATTED = {".pdf", ".html", ".htm", ".rtf", ".svg"}
LINK = re.compile(r"!\[|<img|https?://")
ANSWER_IN_NAME = re.compile(r"answer|solution|resposta|答案", re.IGNORECASE)
_COMMENT = re.compile(r"#+ ?(.*)")
_BLOCK_COMMENT = re.compile(r"^('{3}|\"{3})(.*?)\1", re.MULTILINE | re.DOTALL)  # a string that stands alone
_EXPORT_LINE = re.compile(r"#!|# *(coding:|In ?\[|%%)|get_ipython\(\)")  # what saving a notebook as a script adds


@dataclass(frozen=True, eq=False)
class Addition:
    """What a student wrote in one cell, or one file beside the notebook."""

    file: str
    text: str
    near: tuple[Question, ...] = ()
    position: int | None = None  # of the cell in its file, counted from 0
    cell: Cell | None = None
    slot: IssuedCell | None = None  # the issued cell that it was typed into
    comments: str = ""  # of a code cell, without their "#"
    opaque: bool = False  # it has a picture, or is a file that only a person can read

    @property
    def is_code(self) -> bool:
        if self.slot is not None and self.slot.answer:
            return self.slot.kind == "code"
        return self.cell is not None and self.cell.kind == "code"

    @property
    def prose(self) -> str:
        return self.comments if self.is_code else self.text


def cell_additions(file: str, found: Located, questions: Sequence[Question]) -> Iterator[Addition]:
    slots = found.template.slots
    issued_lines = _lines_of(slot.source for slot in slots if not slot.answer)
    issued_comments = {without_spacing(comment) for slot in slots for comment in _COMMENT.findall(slot.source)}
    for position, (cell, near) in enumerate(zip(found.cells, _nearby(found, questions), strict=True)):
        slot = found.slots.get(position)
        issued_pictures = table(slot.raw.get("attachments")) if slot else {}
        pictures = table(cell.raw.get("attachments")).keys() - issued_pictures.keys()
        if slot is not None and slot.untouched(cell.source) and not pictures:
            continue
        if slot is None and cell.kind != "code" and not found.template.complete:
            continue  # the instructor's own text is not known, so this may be it
        text = _own_text(cell.source, issued_lines, slot or found.copies.get(position))
        comments = [comment for comment in _COMMENT.findall(text) if without_spacing(comment) not in issued_comments]
        if cell.kind == "code" and (slot is None or slot.answer):
            issued = slot.source if slot else ""
            comments += [block for _, block in _BLOCK_COMMENT.findall(cell.source) if block not in issued]
        if text or pictures:
            # In an answer's code, an address is a value like any other.
            in_answer_code = slot is not None and slot.answer and slot.kind == "code"
            opaque = bool(pictures) or bool(LINK.search("\n".join(comments) if in_answer_code else text))
            yield Addition(file, text, near, position, cell, slot, "\n".join(comments), opaque)


def _own_text(source: str, issued_lines: set[str], slot: IssuedCell | None) -> str:
    """The lines that were not issued. Of an issued paragraph that was continued, only the new end."""
    paragraphs = slot.source.splitlines() if slot and slot.kind != "code" else []
    stub_lines = set(map(without_spacing, slot.source.splitlines())) if slot and slot.answer else set()
    own = []
    for line in source.splitlines():
        if line.strip() and _bare(line) not in issued_lines and without_spacing(line) not in stub_lines:
            start = max((paragraph for paragraph in paragraphs if line.startswith(paragraph)), key=len, default="")
            own.append(line.removeprefix(start))
    return "\n".join(own)


def _nearby(found: Located, questions: Sequence[Question]) -> list[tuple[Question, ...]]:
    """For each submitted cell, its questions. A new cell between two questions is near both."""
    owners: dict[IssuedCell, list[Question]] = {}
    current = list(questions[-1:])
    for slot in reversed(found.template.slots):  # text belongs to the question that it leads up to
        current = [each for each in questions if slot in (*each.answers, *each.scored)] or current
        owners[slot] = [] if slot.task else current  # what is written under a task is for its marker
    own = [owners[found.slots[place]] if place in found.slots else None for place in range(len(found.cells))]
    above, below = _filled_in(own), _filled_in(own[::-1])[::-1]
    return [tuple(dict.fromkeys([*one, *other])) for one, other in zip(above, below, strict=True)]


def _filled_in(owners: list[list[Question] | None]) -> list[list[Question]]:
    """Each gap takes the last value before it."""
    filled: list[list[Question]] = [[]]
    for owner in owners:
        filled.append(filled[-1] if owner is None else owner)
    return filled[1:]


def file_additions(
    files: Files, support: Files, known_sources: Iterable[str], asked: Sequence[str] = ()
) -> Iterator[Addition]:
    """Leaves out data, the instructor's own files, and copies that say nothing more than `known_sources`.

    A table that begins by naming one of the `asked` values is not data.
    """
    known = _lines_of(known_sources) | {""} if files else set()
    for name, content in files.items():
        path = PurePosixPath(name.lower())
        words = WORD.findall(content[:1000].decode(errors="replace")) if path.suffix in (".csv", ".tsv") else ()
        data = path.suffix in _DATA and not ANSWER_IN_NAME.search(path.name) and set(asked).isdisjoint(words)
        of_a_tool = is_hidden(str(path.parent)) and path.parent.name != CHECKPOINTS  # such as .venv/ or .vscode/
        if of_a_tool or data or path.name in _PROJECT_FILES or not content.strip() or support.get(name) == content:
            continue
        text = _text_of(name, content)
        if text is None:
            if not is_hidden(name):  # such as .DS_Store
                yield Addition(name, "", opaque=True)
        elif any(_bare(line) not in known and not _EXPORT_LINE.match(line) for line in text.splitlines()):
            yield Addition(name, text)


def _text_of(name: str, content: bytes) -> str | None:
    suffix = PurePosixPath(name).suffix.lower()
    try:
        if suffix == ".ipynb":
            return "\n".join(cell.source for cell in read_notebook(content, name).cells)
        if suffix in _FORMATTED or len(content) > MAX_TEXT_BYTES or b"\0" in content:
            return None
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except (Unreadable, UnicodeDecodeError):
        return None


def _lines_of(sources: Iterable[str]) -> set[str]:
    return set().union(*map(_bare_lines, sources))


@lru_cache(maxsize=256)  # most of a handout is the same for the whole class
def _bare_lines(source: str) -> frozenset[str]:
    return frozenset(map(_bare, source.splitlines()))


def _bare(line: str) -> str:
    """The same for a line that was indented or commented out."""
    return without_spacing(line).lstrip("#")
