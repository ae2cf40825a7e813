"""Calls to Linux that need no libseccomp."""

import ctypes
import mmap
import os
import resource
from contextlib import suppress
from pathlib import Path
from typing import Any

libc = ctypes.CDLL(None, use_errno=True)
libc.syscall.restype = libc.ptrace.restype = ctypes.c_long

# Landlock's calls have these numbers on every architecture.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
PR_SET_NO_NEW_PRIVS = 38
OPEN_FILES = 256


def call(function: str, *arguments: int | bytes | ctypes.Array[ctypes.c_char] | None) -> int:
    result: int = getattr(libc, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def landlock_version() -> int:
    try:
        return call("syscall", CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def missing_feature() -> str | None:
    if not landlock_version():
        return "this kernel has no Landlock, or a container forbids it"
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return "the system's libseccomp is not installed"
    return None


def become(user: int, folder: Path) -> None:
    """Gives the folder to that user, and gives up root for good."""
    for path in (folder, *folder.rglob("*")):
        os.lchown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    with suppress(OSError):  # some containers lack it
        call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def set_resource_limits(limits: dict[str, Any]) -> None:
    pages_in_use = int(Path("/proc/self/statm").read_bytes().split()[5])
    for kind, most in (
        (resource.RLIMIT_DATA, pages_in_use * mmap.PAGESIZE + (int(limits["memory_mb"]) << 20)),
        (resource.RLIMIT_FSIZE, int(limits["file_mb"]) << 20),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 1),  # unlike 0, this also stops a dump that is piped to a crash reporter
    ):
        hard = resource.getrlimit(kind)[1]
        value = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (value, value))
