"""Stored files: written whole or not at all, and read with their format version checked."""

import json
import os
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from assignments.internal import InputError


def write_whole(path: Path, content: str | bytes, durable: bool = False) -> None:
    """Replaces `path` in one step, so that a killed run leaves no half file. `durable` also waits for the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{secrets.token_hex(4)}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        if durable:
            flush([draft])
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_record(path: Path, record: dict[str, Any], version: int = 1, durable: bool = False) -> None:
    write_whole(path, json.dumps({"format": version, **record}, ensure_ascii=False) + "\n", durable)


def flush(paths: Iterable[Path]) -> None:
    """Waits for the disk. Windows flushes no folder, and only a file that is open for writing."""
    for path in paths:
        if path.is_file() or os.name == "posix":
            descriptor = os.open(path, os.O_RDWR if path.is_file() else os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def read_record(path: Path, version: int = 1, oldest: int | None = None) -> dict[str, Any]:
    """`oldest` is the first format that the caller can still read, if that is not `version` itself."""
    return parse_record(path.read_bytes(), path, version, oldest)


def parse_record(content: bytes, path: object, version: int = 1, oldest: int | None = None) -> dict[str, Any]:
    try:
        record = json.loads(content)
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}). Restore it from git or a backup.") from error
    found = record.pop("format", None) if isinstance(record, dict) else None
    if found not in range(oldest or version, version + 1):
        raise InputError(f"{path} has format {found}, and this Gabarito reads format {version}. Upgrade Gabarito.")
    return dict(record)


def is_there(path: Path) -> bool:
    """Raises if that cannot be told. From Python 3.14, `Path.exists` calls an unreadable record or hand-in absent."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True
