"""Starts an exercise in a course folder."""

import re
import shutil
from pathlib import Path

from assignments._bank import BUILT_IN, DRAFT
from assignments._errors import InputError

_HERE = Path(__file__).parent
_DRAFT_NOTE = "While this file is here, the exercise is a draft and no student gets it. Delete it when you finish.\n"


def new_exercise(course_root: Path, name: str, lang: str, draft: bool = True) -> Path:
    """A working example to edit, or a copy of the built-in exercise of that name."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,47}", name):
        raise InputError(f"{name!r} cannot name an exercise. Use up to 48 small letters, digits and hyphens.")
    folder = course_root / "exercises" / name
    if folder.exists():
        raise InputError(f"{folder} already exists. Edit it, or choose another name.")
    copies = {path.name: path for path in (BUILT_IN / name).glob("*.*")} or {
        "exercise.py": _HERE / "exercise.py.txt",
        f"{lang}.md": _HERE / f"{lang}.md",
    }
    folder.mkdir(parents=True)
    if draft:  # first, since a running site reads the folder as it fills
        (folder / DRAFT).write_text(_DRAFT_NOTE, "utf-8")
    for file_name, source in copies.items():
        shutil.copyfile(source, folder / file_name)
    return folder
