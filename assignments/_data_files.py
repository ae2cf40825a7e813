"""Which data files students get: those that their text names, and those that an exercise makes for each of them."""

import difflib
import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from assignments._errors import InputError
from assignments._messages import LANGUAGES
from assignments._pictures import without_pictures

MAX_DATA_MB = 50
HIDDEN = "hidden"  # no file or folder whose name starts so is handed out, whoever names it
_AUTHORS_OWN = {"solution.jinja", "question.toml", "DRAFT", *(f"{lang}.md" for lang in LANGUAGES)}


def named_files(folder: Path, texts: Iterable[str], with_python: bool = False) -> dict[str, Path]:
    """The files under `folder` whose path, or whose folder with its slash, the texts name.

    Being in the folder is not enough, since authors keep keys and test data there. An exercise's Python is its key.
    """
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    files = {name: path for name, path in paths.items() if _may_be_given(name, with_python) and path.is_file()}
    text = "\n".join(map(without_pictures, texts)) if files else ""
    return {name: path for name, path in files.items() if _is_named(name, text)}


def misspelt_files(folder: Path, made: Iterable[str], texts: Iterable[str]) -> dict[str, str]:
    """Names in the texts that no file has, each with the like name of a file that the texts leave out.

    Other unknown names may be right: a file of the lesson, or one that students write.
    """
    text = "\n".join(map(without_pictures, texts))
    held = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()} | set(made)
    left_out = sorted(name for name in held if _may_be_given(name, with_python=False) and not _is_named(name, text))
    found = {}
    for name in re.findall(r"\w[\w/-]*\.\w+", text, re.ASCII):
        of_its_type = [each for each in left_out if Path(each).suffix.lower() == Path(name).suffix.lower()]
        alike = [each for each in of_its_type if _are_alike(Path(each).stem, Path(name).stem)]
        if alike and not any(each == name or each.endswith(f" {name}") for each in held):
            found[name] = alike[0]
    return found


def _are_alike(a: str, b: str) -> bool:
    return difflib.SequenceMatcher(a=a.lower(), b=b.lower()).ratio() >= 0.8


def _may_be_given(name: str, with_python: bool) -> bool:
    if name in _AUTHORS_OWN or name.endswith(".ipynb") or (name.endswith(".py") and not with_python):
        return False
    return not any(part.lower().startswith((".", "__", HIDDEN)) for part in name.split("/"))


def _is_named(name: str, text: str) -> bool:
    folders = [f"{folder}/" for folder in PurePosixPath(name).parents[:-1]]
    return any(
        re.search(rf"(?<![\w./-])(?:\./)?{re.escape(each)}(?![\w/-]|\.\w)", text, re.ASCII)
        for each in (name, *folders)
        if each in text
    )


def is_plain_name(name: str) -> bool:
    """Whether an exercise may make a file of this name."""
    return re.fullmatch(r"\w[\w .-]*(/\w[\w .-]*)*", name) is not None and _may_be_given(name, with_python=True)


def file_content(name: str, made: Any) -> bytes:
    """What one of an exercise's `files` returned, as bytes."""
    if isinstance(made, str | bytes):
        return made.encode() if isinstance(made, str) else made
    if name.endswith(".csv") and hasattr(made, "to_csv"):
        return str(made.to_csv(index=any(made.index.names), lineterminator="\n")).encode()
    if name.endswith(".npy") and isinstance(made, np.ndarray):
        np.save(content := io.BytesIO(), made, allow_pickle=False)
        return content.getvalue()
    raise ValueError(
        f"{name} cannot be made of {type(made).__name__}. Return text, bytes, a DataFrame for .csv or an array for .npy"
    )


def read_files(paths: Mapping[str, Path]) -> dict[str, bytes]:
    if sum(path.stat().st_size for path in paths.values()) > MAX_DATA_MB * 10**6:
        largest = max(paths.values(), key=lambda path: path.stat().st_size)
        raise InputError(f"{largest} brings the data files to over {MAX_DATA_MB} MB. Give students a smaller sample.")
    return {name: path.read_bytes() for name, path in paths.items()}


def joined(sources: Iterable[tuple[str, Mapping[str, bytes]]]) -> dict[str, bytes]:
    """The files of several owners, such as exercises, in the one folder that a student has."""
    files: dict[str, bytes] = {}
    owners: dict[str, tuple[str, bytes]] = {}
    for owner, theirs in sources:
        for name, content in theirs.items():
            first, same = owners.setdefault(name.casefold(), (owner, content))
            if same != content:
                raise InputError(f"{first} and {owner} hand out different files called {name}. Rename one.")
            files[name] = content
    return files


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
