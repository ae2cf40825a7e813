"""Sessions as ordinary subprocesses, with the user's own rights, on any system."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from grader._limits import Limits

from .child.usage import describe_exit
from .process import PYTHON_ARGUMENTS, Process
from .results import SandboxFailure


class Plain(Process):
    """Two threads copy between its pipes and a socket. Windows cannot time out on a pipe or inherit a socket."""

    def __init__(self, settings: dict[str, Any], environment: dict[str, str], folder: Path, limits: Limits) -> None:
        channel, self._bridge = socket.socketpair()
        settings = {**settings, "folder": str(folder), "limits": asdict(limits)}
        self._process = subprocess.Popen(
            [sys.executable, *PYTHON_ARGUMENTS, json.dumps(settings)],
            env=environment,
            cwd=folder / "home",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        super().__init__(channel, self._process.pid)
        self._reason = ""
        for pump in (self._pump_requests, self._pump_replies):
            threading.Thread(target=pump, daemon=True).start()
        if problem := self.greeting():
            self.stop()
            raise SandboxFailure(f"A Python process for student code did not start: {problem}.")

    def _pump_requests(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while chunk := self._bridge.recv(1 << 16):
                pipe.write(chunk)
                pipe.flush()

    def _pump_replies(self) -> None:
        assert self._process.stdout
        with suppress(OSError), self._process.stdout as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self._bridge.sendall(chunk)
            self._bridge.shutdown(socket.SHUT_WR)

    def interrupt(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.send_signal(signal.CTRL_BREAK_EVENT)
            else:
                os.killpg(self._process.pid, signal.SIGINT)

    def stop(self) -> str:
        if not self._reason:
            with suppress(OSError):
                if sys.platform == "win32":
                    subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True)
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._reason = describe_exit(self._process.wait())
            self._channel.close()
            self._bridge.close()
        return self._reason
