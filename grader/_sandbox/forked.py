"""Confined sessions, forked from a warm interpreter (Linux)."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from grader._limits import Limits

from .process import PYTHON_ARGUMENTS, START_SECONDS, Process
from .results import SandboxFailure, SandboxUnavailable


def _pair() -> tuple[socket.socket, socket.socket]:
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    ours.settimeout(START_SECONDS)
    return ours, theirs


def _listen(connection: socket.socket) -> Any:
    try:
        return json.loads(connection.recv(1 << 16))
    except (OSError, ValueError) as error:
        raise SandboxFailure("The process that supervises student code ended unexpectedly.") from error


class Forked(Process):
    def __init__(self, channel: socket.socket, control: socket.socket, pid: int) -> None:
        super().__init__(channel, pid)
        self._control = control
        self._reason = ""

    def interrupt(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._pid, signal.SIGINT)

    def stop(self) -> str:
        if not self._reason:
            with self._control, self._channel:
                with suppress(OSError):
                    self._control.shutdown(socket.SHUT_WR)
                self._reason = str(_listen(self._control))
        return self._reason


class Warm:
    """The interpreter that sessions are forked from. It ends, and ends them, when this end of its socket closes.

    Processes that are forked from the one that started it may use it too.
    """

    def __init__(self, settings: dict[str, Any], environment: dict[str, str], root: Path) -> None:
        self.ready = False
        self._requests, theirs = _pair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, *PYTHON_ARGUMENTS, json.dumps({**settings, "requests": theirs.fileno()})],
                env=environment,
                cwd=root,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def wait_until_ready(self) -> None:
        if problem := _listen(self._requests):
            raise SandboxUnavailable(problem)
        self.ready = True

    @property
    def alive(self) -> bool:
        hang_up = select.poll()
        hang_up.register(self._requests, select.POLLHUP)
        return not hang_up.poll(0)

    def fork(self, folder: Path, limits: Limits, tmp: bool = False) -> Process:
        channel, their_channel = socket.socketpair()
        control, their_control = _pair()
        request = json.dumps({"folder": str(folder), "limits": asdict(limits), "tmp": tmp}).encode()
        try:
            with their_channel, their_control, suppress(OSError):
                socket.send_fds(self._requests, [request], [their_channel.fileno(), their_control.fileno()])
            answer = _listen(control)
            if isinstance(answer, str):
                raise SandboxFailure(f"A process for student code did not start: {answer}.")
        except SandboxFailure:
            channel.close()
            control.close()
            raise
        process = Forked(channel, control, answer)
        if problem := process.greeting():
            process.stop()
            raise SandboxFailure(f"A process for student code could not be confined: {problem}.")
        return process

    def close(self) -> None:
        # A shutdown reaches the other end even if a forked worker holds a copy of this socket.
        with self._requests, suppress(OSError):
            self._requests.shutdown(socket.SHUT_RDWR)
        if not self.ready:
            self._process.kill()
        self._process.wait()
