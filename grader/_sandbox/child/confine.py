"""Takes a forked process's rights away, for good. All that can be prepared is, once, before any fork."""

import ctypes
import importlib
import mmap
import os
import resource
import stat
import struct
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing import heap
from pathlib import Path
from typing import Any

from . import kernel, syscalls
from .kernel import call

# Landlock's rights (linux/landlock.h), and how many of them each version knows.
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, MAKE_CHAR, MAKE_BLOCK, TRUNCATE = 1, 2, 4, 8, 1 << 6, 1 << 11, 1 << 14
_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}
_SCOPE_SOCKETS_AND_SIGNALS = 3
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2
CAP_DAC_READ_SEARCH = 1 << 2


class Confinement:
    def __init__(self, readable: Iterable[tuple[Path, bool]], version: int) -> None:
        self._handled = (1 << _RIGHTS.get(version, 16)) - 1
        self._scoped = _SCOPE_SOCKETS_AND_SIGNALS if version >= 6 else 0
        self._filter = ctypes.create_string_buffer(syscalls.program(signals_are_scoped=bool(self._scoped)))
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        self._rules = [self._rule(os.devnull, READ_FILE | WRITE_FILE | TRUNCATE)]
        for path, list_only in readable:
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                self._rules.append(self._rule(path, READ_DIR if list_only else EXECUTE | READ_FILE | READ_DIR))
        _keep_semaphores_in_memory()

    def _rule(self, path: Path | str, rights: int) -> bytes:
        descriptor = os.open(path, os.O_PATH)
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= ~READ_DIR
        return struct.pack("=Qi", rights & self._handled, descriptor)

    def apply(self, folder: Path, limits: dict[str, Any], keep: int) -> None:
        with suppress(OSError), open("/proc/self/oom_score_adj", "wb") as score:  # noqa: PTH123
            score.write(b"1000")  # if the machine runs out of memory, the kernel ends this and not the grader
        descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        own = [self._rule(f"/proc/self/{name}", READ_FILE) for name in ("stat", "statm", "status", "maps")]
        own.append(self._rule(folder, ~(MAKE_CHAR | MAKE_BLOCK)))
        ruleset = call("syscall", kernel.CREATE_RULESET, struct.pack("=3Q", self._handled, 0, self._scoped), 24, 0)
        for rule in self._rules + own:
            call("syscall", kernel.ADD_RULE, ruleset, 1, rule, 0)
        call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        call("syscall", kernel.RESTRICT_SELF, ruleset, 0)
        os.closerange(3, keep)
        os.closerange(keep + 1, descriptors)
        kernel.set_resource_limits(limits)
        _drop_capabilities()
        instructions = len(self._filter) // 8
        program = struct.pack("HP", instructions, ctypes.addressof(self._filter))
        call("prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program, 0, 0)


def _drop_capabilities() -> None:
    """Root keeps only its right to ignore read permissions, within Landlock: Python may be in someone's home."""
    header, current = struct.pack("Ii", 0x20080522, 0), ctypes.create_string_buffer(24)
    call("capget", header, current)
    kept = struct.unpack("6I", current.raw)[0] & CAP_DAC_READ_SEARCH
    call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def _keep_semaphores_in_memory() -> None:
    """`multiprocessing` makes its locks in /dev/shm, which every process on the machine shares."""
    module = importlib.import_module("_multiprocessing")
    named = module.SemLock
    pages = []

    class Unnamed:
        SEM_VALUE_MAX = named.SEM_VALUE_MAX

        def __new__(cls, kind: int, value: int, maxvalue: int, *_: object, **__: object) -> Any:
            pages.append(page := mmap.mmap(-1, mmap.PAGESIZE))
            address = ctypes.addressof(ctypes.c_char.from_buffer(page))
            call("sem_init", address, 1, value)
            return named._rebuild(address, kind, maxvalue, None)

    vars(module)["SemLock"] = Unnamed
    setattr(heap.Arena, "_dir_candidates", [])  # noqa: B010
