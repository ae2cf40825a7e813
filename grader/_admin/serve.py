"""Runs the course site, and the worker that marks uploads, as child processes which end when this one does."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from assignments.internal import InputError
from grader._access.site import stamp
from grader._course.folder import Course
from grader._lti.background import keeping_lms_up_to_date
from grader._lti.tool_key import require_extra

DEFAULT_PORT, LOOPBACK = 8501, "127.0.0.1"
WATCH_SECONDS = 0.25
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 60  # seconds before the worker starts again
_EVERY_INTERFACE = {"0.0.0.0": LOOPBACK, "::": "::1"}


def serve(course: Course, port: int = DEFAULT_PORT, host: str = LOOPBACK, scheduler: str | None = None) -> None:
    """Serves until Ctrl+C or SIGTERM. Port 0 takes any free port."""
    _ = course.secret, course.roster  # a fault in either is reported before anything starts
    if course.settings.oidc:
        from grader._access import oidc

        oidc.client(course.settings.oidc)  # raises if the extra is not installed
    if course.settings.lti:
        require_extra()
    port = _free_port(host, port)
    server = _start("quiz_app", str(course.root), host, str(port))
    worker = _Worker(course.root, scheduler)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _announce(server, host, port)
        with keeping_lms_up_to_date(course.root):
            while server.poll() is None:
                worker.keep_running()
                time.sleep(WATCH_SECONDS)
        if code := server.returncode:
            raise InputError(f"The course site stopped with code {code}. Every answer shown as saved is in the store.")
    except KeyboardInterrupt:
        print("\nThe course site has stopped.", flush=True)
    finally:
        signal.signal(signal.SIGTERM, previous)
        _stop(server)
        if worker.process:
            _stop(worker.process)


def _start(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    """-P keeps the course folder off the import path. The child stops when its standard input closes."""
    environment = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2", **os.environ}
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True)


def _stop(child: subprocess.Popen[bytes]) -> None:
    with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
        child.communicate(timeout=10)
    child.kill()


@dataclass
class _Worker:
    """It starts once course.toml has an `instant_feedback`, and again whenever it dies."""

    root: Path
    scheduler: str | None
    process: subprocess.Popen[bytes] | None = None
    settings_stamp: object = None
    is_wanted: bool = False
    start_at: float = 0.0
    pause: float = FIRST_PAUSE

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            ran_long = now - self.start_at > LONGEST_PAUSE
            self.pause = FIRST_PAUSE if ran_long else min(2 * self.pause, LONGEST_PAUSE)
            code = self.process.returncode
            print(f"The worker that marks uploads stopped with code {code}. It will start again.", file=sys.stderr)
            _stop(self.process)
            self.process, self.start_at = None, now + self.pause
        if not self.process and now >= self.start_at and self._is_wanted():
            scheduler = [self.scheduler] if self.scheduler else []
            self.process, self.start_at = _start("grader._admin.worker", str(self.root), *scheduler), now

    def _is_wanted(self) -> bool:
        if (found := stamp(self.root / "course.toml")) != self.settings_stamp:
            self.settings_stamp = found
            with suppress(InputError, OSError):  # the site reports a mistake in course.toml
                assignments = Course.open(self.root).settings.assignments.values()
                self.is_wanted = any(each.instant_feedback for each in assignments)
        return self.is_wanted


def _free_port(host: str, port: int) -> int:
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return int(probe.getsockname()[1])
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Give another --port or --host.") from None


def _announce(server: subprocess.Popen[bytes], host: str, port: int) -> None:
    reachable = _EVERY_INTERFACE.get(host, host)
    while server.poll() is None:
        with suppress(OSError), socket.create_connection((reachable, port), timeout=1):
            address = f"[{reachable}]" if ":" in reachable else reachable
            print(f"The course site is at http://{address}:{port}  (Ctrl+C stops it)", flush=True)
            if host not in (LOOPBACK, "localhost", "::1"):
                print("Other machines can reach it. Put it behind HTTPS before anyone signs in.", flush=True)
            return
        time.sleep(0.1)
