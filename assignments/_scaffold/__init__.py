"""Starts an exercise in a course folder."""

import re
import shutil
from pathlib import Path

from assignments._bank import BUILT_IN
from assignments._errors import InputError

_HERE = Path(__file__).parent


def new_exercise(course_root: Path, name: str, lang: str) -> Path:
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
    for file_name, source in copies.items():
        shutil.copyfile(source, folder / file_name)
    return folder
