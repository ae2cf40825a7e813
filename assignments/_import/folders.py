"""Reads a file of questions, and plans the folders that will hold them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from assignments._bank import BUILT_IN
from assignments._encoding import guess_encoding
from assignments._errors import InputError
from assignments._import.lines import LETTERS
from assignments._import.markdown import to_markdown
from assignments._import.questions import Question, Reading, read_questions

MAX_BYTES = 5_000_000
_DOCUMENTS = (b"%PDF", b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_MAX_NAME = 50


@dataclass(frozen=True)
class Folder:
    id: str
    question: Question
    files: Mapping[str, str]


def read_file(path: Path, language: str | None = None) -> Reading:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB. Save the questions and their key as plain text.")
    encoding = guess_encoding(content, language)
    if encoding is None or content.startswith(_DOCUMENTS):
        raise InputError(f"{path} is not plain text. Save it as text (UTF-8), or paste its questions into a .txt file.")
    try:
        return read_questions(content.decode(encoding))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def name_for(path: Path) -> str:
    """`Capítulo 8.txt` gives `capitulo-8`."""
    plain = unicodedata.normalize("NFKD", path.stem).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", plain[:_MAX_NAME])) or "imported"


def plan(reading: Reading, name: str, topic: str, lang: str) -> list[Folder]:
    if not _NAME.fullmatch(name) or len(name) > _MAX_NAME:
        raise InputError(f"--name takes up to {_MAX_NAME} lower-case letters, digits and hyphens, such as unit-8.")
    if (BUILT_IN / f"{name}-01").exists():
        raise InputError(f"{name}-01 is a built-in question, which this would replace. Choose another --name.")
    title = name.replace("-", " ").capitalize()
    return [
        Folder(
            f"{name}-{number:02}",
            question,
            {f"{lang}.md": _words(question, f"{title} ({number})"), "question.toml": _settings(question, topic)},
        )
        for number, question in enumerate(reading.questions, 1)
    ]


def refuse_clashes(folders: list[Folder], exercises_folder: Path, force: bool) -> None:
    """A file that is already there may hold an instructor's edits, or a key that students were marked by."""
    for folder in folders:
        path = exercises_folder / folder.id
        if path.is_file() or any(path.glob("*.py")):
            raise InputError(f"{path} exists and is not a question. Choose another --name.")
        for file, text in folder.files.items():
            if not force and (path / file).exists() and (path / file).read_text("utf-8", "replace") != text:
                raise InputError(
                    f"{path / file} exists and says something else, so nothing was imported. "
                    "Choose another --name, or pass --force to overwrite it."
                )


def _settings(question: Question, topic: str) -> str:
    options = list(LETTERS[: len(question.options)])
    settings = {"format": 1, "topic": topic, "options": options, "right": options[question.right]}
    return tomlkit.dumps(settings | ({"shuffle": False} if question.keeps_order else {}))


def _words(question: Question, title: str) -> str:
    options = {f"option {letter}": text for letter, text in zip(LETTERS, question.options, strict=False)}
    sections = {"prompt": question.prompt, **options, "solution": question.comment}
    body = [f"## {name}\n\n{to_markdown(text)}" for name, text in sections.items() if text]
    return "\n\n".join([f"# {title}", *body]) + "\n"
