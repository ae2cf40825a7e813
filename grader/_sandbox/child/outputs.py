"""Collects what a cell shows, in nbformat's shapes, up to a limit."""

import base64
import io
import json
import os
import tempfile
from contextlib import suppress
from typing import Any

MEDIA_TYPES = (
    *("text/plain", "text/html", "text/markdown", "text/latex"),
    *("image/png", "image/jpeg", "image/gif", "image/svg+xml"),
)
DESCRIPTORS = {"stdout": 1, "stderr": 2}
RESULT_CHARACTERS = 4_000


class Outputs:
    def __init__(self) -> None:
        self._most_bytes = 1 << 20
        self._files: dict[str, io.FileIO] = {}
        self._pid = os.getpid()
        self.reset()

    def attach(self, most_bytes: int) -> None:
        """Also catches what C code and subprocesses write. Files, since a full pipe would block its writer."""
        self._most_bytes, self._pid = most_bytes, os.getpid()
        for name, descriptor in DESCRIPTORS.items():
            self._files[name] = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            os.dup2(self._files[name].fileno(), descriptor)

    def reset(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.truncated = self.clear_on_next = False
        self._text_left, self._bytes_left = self._most_bytes // 16, self._most_bytes // 2

    def write(self, name: str, text: str) -> None:
        if os.getpid() != self._pid:
            os.write(DESCRIPTORS[name], text.encode(errors="replace"))
        else:
            self.drain()
            self._print(name, text)

    def drain(self) -> None:
        for name, file in self._files.items():
            with suppress(OSError, ValueError):
                if size := file.tell():
                    file.seek(0)
                    content = file.read(min(size, self._most_bytes))
                    file.seek(0)
                    file.truncate()
                    self._print(name, content.decode(errors="replace"))

    def show(self, kind: str, data: dict[str, Any]) -> None:
        self.drain()
        self._make_way()
        data = {
            media: base64.b64encode(content).decode() if isinstance(content, bytes) else content
            for media, content in data.items()
            if media in MEDIA_TYPES and isinstance(content, str | bytes)
        }
        size = len(json.dumps(data)) + 60
        if size > self._bytes_left:
            self.truncated = True
            if kind != "execute_result":
                return
            # Partial credit is read from a cell's last result, so that is kept whatever came before it.
            self.items = [item for item in self.items if item["output_type"] != kind]
            data, size = {"text/plain": data.get("text/plain", "")[:RESULT_CHARACTERS]}, 0
        self._bytes_left -= size
        self.items.append({"output_type": kind, "data": data})

    def _make_way(self) -> None:
        if self.clear_on_next:
            self.reset()

    def _print(self, name: str, text: str) -> None:
        self._make_way()
        kept = text[: max(self._text_left, 0)]
        self.truncated |= len(kept) < len(text)
        self._text_left -= len(kept)
        if kept and self.items and self.items[-1].get("name") == name:
            self.items[-1]["text"] += kept
        elif kept:
            self._text_left -= 10
            self.items.append({"output_type": "stream", "name": name, "text": kept})


class Stream(io.TextIOBase):
    """`sys.stdout` or `sys.stderr`. As in Jupyter, it cannot be closed."""

    encoding = "utf-8"

    def __init__(self, outputs: Outputs, name: str) -> None:
        self._outputs, self.name = outputs, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._outputs.write(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return DESCRIPTORS[self.name]

    def close(self) -> None:
        pass
