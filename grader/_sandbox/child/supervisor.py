"""The warm interpreter's loop: forks sessions, watches what they use, and leaves none of their processes behind.

It traces them, as a debugger would. The kernel then stops each new process or thread until it has been counted
(RLIMIT_NPROC does not bind root, and counts a user's other programs), and kills them all if the supervisor dies.
"""

import ctypes
import json
import os
import select
import signal
import socket
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import usage
from .kernel import call

PTRACE_CONT, PTRACE_SEIZE, PTRACE_GET_SYSCALL_INFO, EVENT_SECCOMP = 7, 0x4206, 0x420E, 7
TRACE_OPTIONS = 0x2 | 0x4 | 0x8 | 0x80 | 0x100000  # fork, vfork, clone, seccomp; kill on the tracer's exit
PR_SET_CHILD_SUBREAPER, WAIT_FOR_THREADS = 36, 0x40000000
WATCH_SECONDS = 0.1
MOST_FILES = 10_000
FAVOURED_TASKS = 4


@dataclass
class Group:
    """A session's processes. They cannot leave the process group that the first one leads."""

    leader: int
    control: socket.socket
    folder: Path
    limits: dict[str, Any]
    most_files: int
    most_bytes: int
    next_look: float
    tasks: set[int] = field(default_factory=set)
    reason: str = ""
    killed: bool = False

    def end(self, reason: str = "") -> None:
        self.reason, self.killed = self.reason or reason, True
        with suppress(ProcessLookupError):
            os.killpg(self.leader, signal.SIGKILL)

    def forget_the_dead(self) -> None:
        self.tasks = {task for task in self.tasks if _group_of(task) == self.leader}

    def admit(self, task: int) -> None:
        if task in self.tasks:
            return
        self.forget_the_dead()
        self.tasks.add(task)
        if len(self.tasks) > FAVOURED_TASKS:
            # Or one student's crowd of busy processes would make the student beside them run out of time.
            os.setpriority(os.PRIO_PROCESS, task, 19)
        if len(self.tasks) > self.limits["processes"]:
            self.end(f"it started more than {self.limits['processes']} processes and threads")

    def look(self) -> None:
        began = time.process_time()
        self.forget_the_dead()
        if usage.exceeds_memory(self.tasks, self.limits["memory_mb"] * 1024):
            self.end(f"it used more than {self.limits['memory_mb']} MB of memory")
        elif problem := self._disk_problem():
            self.end(problem)
        self.next_look = time.monotonic() + max(WATCH_SECONDS, 5 * (time.process_time() - began))

    def _disk_problem(self) -> str:
        size = usage.deleted_bytes(self.tasks)
        try:
            for count, (_, status) in enumerate(usage.walk(self.folder)):
                size += status.st_size
                if count > self.most_files:
                    return f"it made more than {MOST_FILES} files"
        except OSError:
            return "it made a folder whose size cannot be measured"
        return f"it wrote more than {self.limits['disk_mb']} MB of files" if size > self.most_bytes else ""


class Supervisor:
    def __init__(self, requests: socket.socket, session: Callable[[int, dict[str, Any]], None]) -> None:
        self._requests, self._session = requests, session
        self._groups: dict[int, Group] = {}
        self._open = True
        self._wake, waker = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: self._requests.shutdown(socket.SHUT_RD))
        call("prctl", PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def run(self) -> None:
        """Serves until the grader has closed its socket or died, and every session has ended."""
        while self._open or self._groups:
            running = {group.control.fileno(): group for group in self._groups.values() if not group.killed}
            poll = select.poll()
            for descriptor in (self._wake, *running, *([self._requests.fileno()] if self._open else [])):
                poll.register(descriptor, select.POLLIN)
            for descriptor, _ in poll.poll(WATCH_SECONDS * 1000 if self._groups else None):
                if descriptor == self._wake:
                    os.read(self._wake, 4096)
                elif descriptor in running:
                    running[descriptor].end()
                else:
                    self._accept()
            self._reap()
            for group in list(self._groups.values()):
                if group.killed or not self._open:
                    self._bury(group)
                elif time.monotonic() >= group.next_look:
                    group.look()

    def _accept(self) -> None:
        message, descriptors = b"", list[int]()
        with suppress(ConnectionError):
            message, descriptors, *_ = socket.recv_fds(self._requests, 1 << 16, 2)
        if not message:
            self._open = False
            return
        request, channel, control = json.loads(message), descriptors[0], socket.socket(fileno=descriptors[1])
        folder, limits = Path(request["folder"]), request["limits"]
        try:
            given = [status.st_size for _, status in usage.walk(folder)]
            pid = self._fork(channel, request)
        except OSError as error:
            with control:
                _tell(control, str(error))
        else:
            files, size = len(given) + MOST_FILES, sum(given) + (int(limits["disk_mb"]) << 20)
            self._groups[pid] = Group(
                pid, control, folder, limits, files, size, time.monotonic() + WATCH_SECONDS, {pid}
            )
            # No student code is sent until the grader hears this, so none runs untraced.
            _tell(control, pid)
        finally:
            os.close(channel)

    def _fork(self, channel: int, request: dict[str, Any]) -> int:
        if not (pid := os.fork()):
            try:
                os.setpgid(0, 0)
                signal.set_wakeup_fd(-1)
                for number in (signal.SIGCHLD, signal.SIGTERM):
                    signal.signal(number, signal.SIG_DFL)
                os.set_inheritable(channel, False)
                self._session(channel, request)
            finally:
                os._exit(0)
        try:
            os.setpgid(pid, pid)
            call("ptrace", PTRACE_SEIZE, pid, 0, TRACE_OPTIONS)
        except OSError:
            os.kill(pid, signal.SIGKILL)
            raise
        return pid

    def _reap(self) -> None:
        # Bounded, so that one session's flood of signals cannot keep the others waiting.
        for _ in range(256):
            try:
                task, status = os.waitpid(-1, os.WNOHANG | WAIT_FOR_THREADS)
            except ChildProcessError:
                return
            if not task:
                return
            if os.WIFSTOPPED(status):
                with suppress(ProcessLookupError):
                    self._resume(task, status)
            elif task in self._groups:
                self._groups[task].end(usage.describe_exit(os.waitstatus_to_exitcode(status)))
        signal.raise_signal(signal.SIGCHLD)

    def _resume(self, task: int, status: int) -> None:
        group, event = self._groups.get(_group_of(task)), status >> 16
        if group is None:
            os.kill(task, signal.SIGKILL)
            return
        group.admit(task)
        if event == EVENT_SECCOMP and not _aims_within(task, group.leader):
            group.end("it tried to signal another process")
        if group.killed:
            group.end()
        else:
            call("ptrace", PTRACE_CONT, task, 0, 0 if event else os.WSTOPSIG(status))

    def _bury(self, group: Group) -> None:
        group.end()
        try:
            os.killpg(group.leader, 0)
        except ProcessLookupError:
            del self._groups[group.leader]
            with group.control:
                _tell(group.control, group.reason or "it was stopped")


def _tell(control: socket.socket, answer: int | str) -> None:
    with suppress(OSError):
        control.send(json.dumps(answer).encode())


def _group_of(task: int) -> int:
    try:
        return os.getpgid(task)
    except ProcessLookupError:
        return 0


def _aims_within(task: int, leader: int) -> bool:
    """Whether the signal that a stopped task is about to send goes to its own session, or to no process at all."""
    info = ctypes.create_string_buffer(88)
    call("ptrace", PTRACE_GET_SYSCALL_INFO, task, len(info), info)
    target = ctypes.c_int(struct.unpack_from("Q", info, 32)[0]).value
    return target in (0, -leader) or (target > 0 and _group_of(target) in (0, leader))
