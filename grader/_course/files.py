"""Stored files: written whole or not at all, and read with their format version checked."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

from assignments._errors import InputError


def write_whole(path: Path, content: str | bytes) -> None:
    """Replaces `path` in one step, so that a killed run never leaves half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{secrets.token_hex(4)}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_record(path: Path, record: dict[str, Any], version: int = 1) -> None:
    write_whole(path, json.dumps({"format": version, **record}, ensure_ascii=False) + "\n")


def read_record(path: Path, version: int = 1) -> dict[str, Any]:
    return parse_record(path.read_bytes(), path, version)


def parse_record(content: bytes, path: object, version: int = 1) -> dict[str, Any]:
    try:
        record = json.loads(content)
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}). Restore it from git or a backup.") from error
    found = record.pop("format", None) if isinstance(record, dict) else None
    if found != version:
        raise InputError(f"{path} has format {found}, and this Gabarito reads format {version}. Upgrade Gabarito.")
    return dict(record)
