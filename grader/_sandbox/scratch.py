"""A session's folder: `work/` holds its files, and `home/` whatever libraries cache."""

import os
import stat
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from assignments.internal import InputError

from .child.usage import remove, walk

__all__ = ["create", "read", "remove"]


def create(root: Path, files: Mapping[str, bytes]) -> Path:
    for name in files:
        if Path(name).anchor or ".." in Path(name).parts:
            raise InputError(f"The file name {name!r} points outside the notebook's folder. Rename it.")
    folder = Path(tempfile.mkdtemp(dir=root))
    (folder / "home").mkdir()
    (folder / "work").mkdir()
    for name, content in files.items():
        path = folder / "work" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o700)  # it may be a script, and in the sandbox `chmod` does nothing
    return folder


def read(folder: Path, most_bytes: int) -> dict[str, bytes]:
    """Regular files only, once every process is dead: a link could point at the course's secret."""
    work, files = folder / "work", {}
    with suppress(OSError):
        for path, status in walk(folder):
            wanted = stat.S_ISREG(status.st_mode) and path.startswith(f"{work}{os.sep}")
            if wanted and status.st_size <= most_bytes:
                most_bytes -= status.st_size
                with suppress(OSError):
                    files[Path(path).relative_to(work).as_posix()] = Path(path).read_bytes()
    return files
