"""A folder as a mapping of relative paths to contents: reading it, naming it by a digest, and replacing it whole."""

import hashlib
import io
import os
import shutil
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from assignments.internal import InputError
from grader._course.files import flush

MAX_FILES = 10_000
MAX_FOLDER_MB = 256
CHECKPOINTS = ".ipynb_checkpoints"
CLUTTER = (CHECKPOINTS, "__pycache__", "__MACOSX", ".git")

Files = Mapping[str, bytes]  # by relative POSIX path


def read_folder(folder: Path, ignore: Iterable[str] = ()) -> dict[str, bytes]:
    """Regular files only: a link could point at the course's secrets."""
    patterns = (*CLUTTER, *ignore)
    files: dict[str, bytes] = {}
    room, entries = MAX_FOLDER_MB * 10**6, 0
    pending = [(folder, "")]
    while pending:
        parent, prefix = pending.pop()
        with os.scandir(parent) as listing:
            for entry in listing:
                if any(fnmatch(entry.name, pattern) for pattern in patterns):
                    continue
                entries += 1
                regular = entry.is_file(follow_symlinks=False)
                room -= entry.stat(follow_symlinks=False).st_size if regular else 0
                if room < 0 or entries > MAX_FILES:
                    raise InputError(
                        f"{folder} holds over {MAX_FOLDER_MB} MB or {MAX_FILES} files. Remove what is not needed."
                    )
                if regular:
                    files[prefix + entry.name] = Path(entry.path).read_bytes()
                elif entry.is_dir(follow_symlinks=False):
                    pending.append((Path(entry.path), f"{prefix}{entry.name}/"))
    return dict(sorted(files.items()))


def read_checkpoints(folder: Path, files: Files) -> dict[str, bytes]:
    """Jupyter's saved copies beside a folder's `files`, less those that equal one. None is a reason to refuse it."""
    found: dict[str, bytes] = {}
    room = MAX_FOLDER_MB * 10**6
    for place in sorted({PurePosixPath(name).with_name(CHECKPOINTS) for name in files}):
        if room > 0 and (folder / place).is_dir() and not (folder / place).is_symlink():
            with suppress(InputError, OSError):
                copies = read_folder(folder / place)
                room -= sum(map(len, copies.values()))
                found |= {f"{place}/{name}": copy for name, copy in copies.items() if copy not in files.values()}
    return found


def is_hidden(name: str) -> bool:
    return any(part.startswith(".") for part in PurePosixPath(name).parts)


def replace_folder(folder: Path, files: Files, durable: bool) -> None:
    """Fills a hidden folder beside it and renames that, so that a killed run never leaves half of the files."""
    draft, old = folder.with_name(f".{folder.name}.new"), folder.with_name(f".{folder.name}.old")
    shutil.rmtree(draft, ignore_errors=True)
    for name, content in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(content)
    if durable:
        flush([*draft.rglob("*"), draft])
    shutil.rmtree(old, ignore_errors=True)
    if folder.exists():
        folder.rename(old)
    draft.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def zipped(files: Files) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def digest(*parts: bytes | str) -> str:
    total = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else part.encode(errors="backslashreplace")
        total.update(len(content).to_bytes(8))
        total.update(content)
    return total.hexdigest()[:32]


def digest_files(files: Files) -> str:
    return digest(*(part for name in sorted(files) for part in (name, files[name])))
