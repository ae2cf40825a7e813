"""Makes `multiprocessing` and joblib work without /dev/shm and named sockets, which the sandbox closes.

A copy of this file is the `sitecustomize` of every Python that student code starts, so it imports nothing of ours.
It replaces private names of CPython. tests/grader/sandbox/test_private_names.py fails if one of them changes.
"""

import ctypes
import importlib
import mmap
import multiprocessing
import os
import sys
from typing import Any

FOLDER_VARIABLE = "GABARITO_SHARED_MEMORY"  # names the folder, inside the session's own, that replaces /dev/shm

_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = ctypes.c_ssize_t
_libc.mmap.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long)
_libc.sem_init.argtypes = (ctypes.c_void_p, ctypes.c_int, ctypes.c_uint)


def install() -> None:
    semaphores = vars(importlib.import_module("_multiprocessing"))
    semaphores.update(SemLock=_semaphore_class(semaphores["SemLock"]), sem_unlink=_unlink)
    vars(importlib.import_module("_posixshmem")).update(shm_open=_open, shm_unlink=_unlink)
    importlib.import_module("multiprocessing.heap").Arena._dir_candidates = []
    # A fork server listens on a named socket. "spawn" also starts from a fresh interpreter, and needs no socket.
    contexts = importlib.import_module("multiprocessing.context")
    contexts._concrete_contexts["forkserver"] = multiprocessing.get_context("spawn")
    # Only "fork" can run a function that a notebook defines. `set_start_method` must stay free for the student.
    contexts._default_context._default_context = multiprocessing.get_context("fork")


def _path(name: str) -> str:
    return f"{os.environ[FOLDER_VARIABLE]}/.shared-{name.lstrip('/')}"


def _open(name: str, flags: int, mode: int = 0o600) -> int:
    return os.open(_path(name), flags, mode)


def _unlink(name: str) -> None:
    os.unlink(_path(name))  # noqa: PTH108


def _shared_page(name: str | None, create: bool) -> int:
    """The address of memory that forked children share. With a name, other processes of the session can map it too."""
    descriptor, flags = -1, mmap.MAP_SHARED | mmap.MAP_ANONYMOUS
    if name is not None:
        descriptor, flags = _open(name, os.O_RDWR | (os.O_CREAT | os.O_EXCL if create else 0)), mmap.MAP_SHARED
    try:
        if name is not None and create:
            os.write(descriptor, bytes(mmap.PAGESIZE))
        # Python's own mmap would keep a descriptor open for each semaphore.
        address: int = _libc.mmap(None, mmap.PAGESIZE, mmap.PROT_READ | mmap.PROT_WRITE, flags, descriptor, 0)
        if address == -1:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return address
    finally:
        if name is not None:
            os.close(descriptor)


def _semaphore_class(original: Any) -> type:
    class SemLock(original):  # type: ignore[misc]
        name: str | None = None

        def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
            kept_name = None if unlink else name
            address = _shared_page(kept_name, create=True)
            if _libc.sem_init(address, 1, value):
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
            return cls._at(address, kind, maxvalue, kept_name)

        @classmethod
        def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str | None) -> Any:
            """Called in a new process that was sent the semaphore."""
            return cls._at(handle if name is None else _shared_page(name, create=False), kind, maxvalue, name)

        @classmethod
        def _at(cls, address: int, kind: int, maxvalue: int, name: str | None) -> Any:
            semaphore = super()._rebuild(address, kind, maxvalue, None)
            semaphore.name = name
            return semaphore

    return SemLock


if __name__ == "sitecustomize":
    install()
    if any("loky" in argument for argument in sys.orig_argv):
        # joblib's worker uses psutil if it can import it, and then dies when /proc is closed to it.
        sys.modules["psutil"] = None  # type: ignore[assignment]
