"""Starts a course folder."""

import os
import secrets
from pathlib import Path

import tomlkit

from assignments.internal import InputError
from grader._ci.workflows import write_instructor_workflows
from grader._course.files import write_whole
from grader._course.folder import SECRET_FILE, Course
from grader._course.settings import known_zone

_STARTER = Path(__file__).with_name("starter")


def create_course(root: Path, lang: str = "en", timezone: str = "UTC", empty: bool = False) -> Course:
    """Overwrites nothing, so it is safe in a folder that already holds other files."""
    root = root.resolve()
    if (root / "course.toml").exists():
        raise InputError(f"{root} is already a course. Run `gabarito status` there to see what to do next.")
    try:
        known_zone(timezone)
    except ValueError as error:
        raise InputError(f"--timezone: {error}.") from None
    root.mkdir(parents=True, exist_ok=True)
    _extend(root / ".gitignore", "gitignore.txt")
    _extend(root / "nbgrader_config.py", "nbgrader_config.txt")
    write_instructor_workflows(root)
    if not (root / SECRET_FILE).exists() and not os.environ.get("GABARITO_SECRET"):
        with open(root / SECRET_FILE, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(secrets.token_hex(32) + "\n")
    settings = tomlkit.parse((_STARTER / ("empty-course.toml" if empty else "course.toml")).read_text("utf-8"))
    settings["title"], settings["language"], settings["timezone"] = root.name, lang, timezone
    write_whole(root / "course.toml", tomlkit.dumps(settings))
    return Course.open(root)


def _extend(path: Path, starter: str) -> None:
    theirs = path.read_bytes() + b"\n" if path.exists() else b""
    write_whole(path, theirs + (_STARTER / starter).read_bytes())
