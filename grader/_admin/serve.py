"""Runs the course site as a child process, which ends when this one does."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

from assignments.internal import InputError
from grader._course.folder import Course
from grader._lti.background import keeping_lms_up_to_date
from grader._lti.tool_key import require_extra

DEFAULT_PORT, LOOPBACK = 8501, "127.0.0.1"
_EVERY_INTERFACE = {"0.0.0.0": LOOPBACK, "::": "::1"}


def serve(course: Course, port: int = DEFAULT_PORT, host: str = LOOPBACK) -> None:
    """Serves until Ctrl+C or SIGTERM. Port 0 takes any free port."""
    _ = course.secret, course.roster  # a fault in either is reported before anything starts
    if course.settings.oidc:
        from grader._access import oidc

        oidc.client(course.settings.oidc)  # raises if the extra is not installed
    if course.settings.lti:
        require_extra()
    port = _free_port(host, port)
    # -P keeps the course folder off the import path. The child stops when its standard input closes.
    command = [sys.executable, "-P", "-m", "quiz_app", str(course.root), host, str(port)]
    environment = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2", **os.environ}
    server = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _announce(server, host, port)
        with keeping_lms_up_to_date(course.root):
            code = server.wait()
        if code:
            raise InputError(f"The course site stopped with code {code}. Every answer shown as saved is in the store.")
    except KeyboardInterrupt:
        print("\nThe course site has stopped.", flush=True)
    finally:
        signal.signal(signal.SIGTERM, previous)
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            server.communicate(timeout=10)
        server.kill()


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
