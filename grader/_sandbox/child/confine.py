"""Takes a forked process's rights away, for good. The rules are built once, so that each fork only installs them."""

import ctypes
import os
import resource
import stat
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from . import kernel, parallel, private_tmp, syscalls
from .kernel import call

# Landlock's rights (linux/landlock.h), and how many of them each version knows.
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, MAKE_CHAR, MAKE_BLOCK, TRUNCATE = 1, 2, 4, 8, 1 << 6, 1 << 11, 1 << 14
_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}
_SCOPE_SOCKETS_AND_SIGNALS = 3
PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 22, 2
CAP_DAC_READ_SEARCH = 1 << 2
_PARALLEL_SOURCE = Path(parallel.__file__).read_bytes()


class Confinement:
    def __init__(self, readable: Iterable[tuple[Path, bool]], version: int, root: Path) -> None:
        self._handled = (1 << _RIGHTS.get(version, 16)) - 1
        self._scoped = _SCOPE_SOCKETS_AND_SIGNALS if version >= 6 else 0
        self._filter = ctypes.create_string_buffer(syscalls.program(signals_are_scoped=bool(self._scoped)))
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        self._rules = [self._rule(os.devnull, READ_FILE | WRITE_FILE | TRUNCATE)]
        # Python runs `sitecustomize` as it starts, so the workers of "spawn" and joblib get our replacements too.
        startup = root / "startup"
        startup.mkdir(exist_ok=True)
        (startup / "sitecustomize.py").write_bytes(_PARALLEL_SOURCE)
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (str(startup), os.environ.get("PYTHONPATH"))))
        parallel.install()
        # After an error joblib stops its workers, and first asks for their children, which would list /proc.
        psutil.Process.children = lambda *_, **__: []
        self._readable = dict([*readable, (startup, False)])
        for path, list_only in self._readable.items():
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                self._rules.append(self._rule(path, READ_DIR if list_only else EXECUTE | READ_FILE | READ_DIR))

    def _rule(self, path: Path | str, rights: int) -> bytes:
        descriptor = os.open(path, os.O_PATH)
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= ~READ_DIR
        return struct.pack("=Qi", rights & self._handled, descriptor)

    def apply(self, folder: Path, limits: dict[str, Any], keep: int, own_tmp: bool) -> None:
        """`keep` is the one descriptor that stays open."""
        with suppress(OSError), open("/proc/self/oom_score_adj", "wb") as score:  # noqa: PTH123
            score.write(b"1000")  # if the machine runs out of memory, the kernel ends this and not the grader
        descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        own = [self._rule(f"/proc/self/{name}", READ_FILE) for name in ("stat", "statm", "status", "maps")]
        tmp = private_tmp.mount(folder, self._readable) if own_tmp else None
        own += [self._rule(path, ~(MAKE_CHAR | MAKE_BLOCK)) for path in (folder, tmp) if path]
        os.environ[parallel.FOLDER_VARIABLE] = str(folder / "home")
        ruleset = call("syscall", kernel.CREATE_RULESET, struct.pack("=3Q", self._handled, 0, self._scoped), 24, 0)
        for rule in self._rules + own:
            call("syscall", kernel.ADD_RULE, ruleset, 1, rule, 0)
        call("prctl", kernel.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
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
