"""Remembers which exercises passed, under a key made of everything that could change that."""

import hashlib
import json
import os
import platform
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

import assignments
import reference
from assignments._loading import SCRIPT_PREFIX

_PACKAGES = (Path(assignments.__path__[0]), Path(reference.__path__[0]))
_opened: list[set[str]] = []  # one set for each `opened_files` that is in progress


@dataclass(frozen=True)
class Cache:
    """A folder with a file for each exercise that passed. One that cannot be read or written only costs time."""

    folder: Path
    software: str  # the digest of Python, the installed libraries and Gabarito's own code
    modules: frozenset[str]  # those that were imported before any exercise was loaded

    @classmethod
    def open(cls, folder: Path) -> "Cache":
        libraries = sorted(f"{each.name} {each.version}" for each in distributions())
        code = [digest_folder(package) for package in _PACKAGES]
        return cls(folder, _digest([sys.version, platform.machine(), *libraries, *code]), frozenset(sys.modules))

    def key(self, folder_digest: str, shared_files: Mapping[str, bytes], seeds: int) -> str:
        shared = [part for name in sorted(shared_files) for part in (name, shared_files[name])]
        return _digest([self.software, str(seeds), folder_digest, *shared])

    def variants(self, exercise: str, key: str) -> int | None:
        """How many distinct variants the exercise had, if it passed under this key."""
        with suppress(OSError, ValueError):
            match json.loads((self.folder / f"{exercise}.json").read_bytes()):
                case {"key": stored, "variants": int(variants)} if stored == key:
                    return variants
        return None

    def remember(self, exercise: str, key: str, variants: int) -> None:
        with suppress(OSError):
            self.folder.mkdir(exist_ok=True)
            (self.folder / ".gitignore").write_text("*\n")
            (self.folder / f"{exercise}.json").write_text(json.dumps({"key": key, "variants": variants}))

    def forget(self, exercise: str) -> None:
        with suppress(OSError):
            (self.folder / f"{exercise}.json").unlink()

    def covers(self, exercise: Path, opened: Iterable[str]) -> bool:
        """Whether the key would change with each file that was opened, and each module that may have been used."""
        # A module is opened only by the first exercise that imports it, so all of them count for every exercise.
        imported = [
            getattr(module, "__file__", None)
            for name, module in list(sys.modules.items())
            if name not in self.modules and not name.startswith(SCRIPT_PREFIX)
        ]
        used = {Path(os.path.realpath(name)) for name in {*opened, *imported} if isinstance(name, str)}
        used -= {path.resolve() for path in _files(exercise)}
        return not any(path.is_file() and not _is_installed(path) for path in used)


def digest_folder(folder: Path) -> str:
    return _digest(_digest([path.relative_to(folder.parent).as_posix(), path.read_bytes()]) for path in _files(folder))


@contextmanager
def opened_files() -> Iterator[set[str]]:
    """Collects the names of the files that Python opens meanwhile."""
    _listen()
    _opened.append(set())
    try:
        yield _opened[-1]
    finally:
        _opened.pop()


@cache  # a hook cannot be removed, so it is added only once
def _listen() -> None:
    def note(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and _opened and isinstance(arguments[0], str | bytes | os.PathLike):
            _opened[-1].add(os.path.abspath(os.fsdecode(arguments[0])))  # noqa: PTH100

    sys.addaudithook(note)


def _is_installed(path: Path) -> bool:
    """Whether it belongs to Python, a library, Gabarito or the system. Matplotlib keeps its list of fonts apart."""
    return path.name.startswith("fontlist-") or not _installed_folders().isdisjoint(path.parents)


@cache
def _installed_folders() -> frozenset[Path]:
    python = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    folders = [*_PACKAGES, *map(Path, [*python, "/usr/share", "/etc", "/proc", "/sys"])]
    return frozenset(folder.resolve() for folder in folders)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if "__pycache__" not in path.parts and path.is_file())


def _digest(parts: Iterable[str | bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(os.fsencode(part)).digest())
    return whole.hexdigest()
