"""The grader's end of the connection to one student process."""

import os
import socket
import time
import weakref
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from .results import SandboxFailure

START_SECONDS = 300.0  # generous: a first start compiles bytecode and lists the system's fonts

# `child` is loaded under a name of its own, so that no module of Gabarito's packages is ever imported there.
_BOOTSTRAP = (
    "import importlib, sys, types; "
    "package = sys.modules['_session'] = types.ModuleType('_session'); "
    "package.__path__ = [sys.argv[1]]; "
    "importlib.import_module('_session.main').main(sys.argv[2])"
)
PYTHON_ARGUMENTS = ("-P", "-c", _BOOTSTRAP, str(Path(__file__).resolve().with_name("child")))


class Process(ABC):
    """Lines of JSON in both directions. Deadlines are on its own `clock`."""

    def __init__(self, channel: socket.socket, pid: int) -> None:
        self._channel, self._pid = channel, pid
        self._buffer = bytearray()
        self._queued = 0.0
        self._schedstat: int | None = None  # kept open, since the clock is read several times for each request
        with suppress(OSError):
            self._schedstat = os.open(f"/proc/{pid}/schedstat", os.O_RDONLY)
            weakref.finalize(self, os.close, self._schedstat)

    def clock(self) -> float:
        """On Linux it stands still while the process waits for a processor, so a busy machine costs no points."""
        if self._schedstat is not None:
            with suppress(OSError, IndexError):
                self._queued = max(self._queued, int(os.pread(self._schedstat, 100, 0).split()[1]) / 1e9)
        return time.monotonic() - self._queued

    def send(self, line: bytes, seconds: float) -> None:
        self._channel.settimeout(seconds)
        self._channel.sendall(line + b"\n")

    def receive(self, deadline: float, most_bytes: int) -> bytes:
        end = self._buffer.find(b"\n")
        while end < 0:
            if len(self._buffer) > most_bytes:
                raise ValueError("the reply is too long")
            # Past the deadline, what has already arrived still counts: the delay may be the grader's.
            self._channel.settimeout(max(deadline - self.clock(), 0))
            try:
                chunk = self._channel.recv(1 << 16)
            except TimeoutError:
                continue
            except BlockingIOError:
                raise TimeoutError from None
            if not chunk:
                raise EOFError
            self._buffer += chunk
            end = self._buffer.find(b"\n", -len(chunk))
        line = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        return line

    def greeting(self) -> str:
        """Empty if the process is ready, else what went wrong. No student code has run yet."""
        try:
            return self.receive(self.clock() + START_SECONDS, 1 << 16).decode()
        except (EOFError, OSError) as error:
            raise SandboxFailure(f"A Python process for student code did not start: {self.stop()}.") from error

    @abstractmethod
    def interrupt(self) -> None:
        """As Jupyter's stop button does."""

    @abstractmethod
    def stop(self) -> str:
        """Kills the process and all that it started, and says why it ended."""
