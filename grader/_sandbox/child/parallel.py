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
import uuid
from multiprocessing import connection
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
    vars(connection).update(SocketListener=_PipeListener, SocketClient=_connect)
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


class _TwoPipes(connection.Connection):
    """Stands in for the socket between a `Manager` and its client. It reads one named pipe and writes another."""

    def __init__(self, reading: int, writing: int) -> None:
        super().__init__(reading)
        for descriptor in (reading, writing):
            os.set_blocking(descriptor, True)
        self._writer = connection.Connection(writing, readable=False)

    def send(self, value: Any) -> None:
        self._writer.send(value)

    def send_bytes(self, *arguments: Any, **options: Any) -> None:
        self._writer.send_bytes(*arguments, **options)

    def close(self) -> None:
        self._writer.close()
        super().close()


class _PipeListener:
    """Its address is a named pipe, to which each client writes the name of its own two pipes."""

    _last_accepted = None

    def __init__(self, address: Any, family: str, backlog: int = 1) -> None:
        self._address = address
        os.mkfifo(_named_pipe(address))
        self._requests = os.open(address, os.O_RDWR)

    def accept(self) -> _TwoPipes:
        """Never waits for the client, which may have been killed meanwhile. That raises OSError."""
        name = os.read(self._requests, 32).decode()
        writing = _open(f"{name}-reply", os.O_WRONLY | os.O_NONBLOCK)
        pipes = _TwoPipes(_open(f"{name}-request", os.O_RDONLY | os.O_NONBLOCK), writing)
        pipes.send_bytes(b"")  # accepted
        return pipes

    def close(self) -> None:
        os.close(self._requests)


def _connect(address: Any) -> _TwoPipes:
    listener = os.open(_named_pipe(address), os.O_WRONLY | os.O_NONBLOCK)  # fails at once if nobody listens
    name = uuid.uuid4().hex
    request, reply = f"{name}-request", f"{name}-reply"
    for pipe in (request, reply):
        os.mkfifo(_path(pipe))
    pipes = _TwoPipes(_open(reply, os.O_RDONLY | os.O_NONBLOCK), _open(request, os.O_RDWR))
    os.write(listener, name.encode())
    os.close(listener)
    pipes.poll(None)  # until the listener has opened its end, reading would give end of file
    pipes.recv_bytes()
    for pipe in (request, reply):
        _unlink(pipe)
    return pipes


def _named_pipe(address: Any) -> str:
    if not isinstance(address, str):
        raise PermissionError("there is no network while a notebook is checked or graded")
    return address


if __name__ == "sitecustomize":
    install()
    if any("loky" in argument for argument in sys.orig_argv):
        # joblib's worker uses psutil if it can import it, and then dies when /proc is closed to it.
        sys.modules["psutil"] = None  # type: ignore[assignment]
