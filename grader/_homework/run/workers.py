"""Runs tasks in one process for each core. A worker that dies is replaced, and the others never notice."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from assignments.internal import InputError
from grader._homework.run.sandbox_setup import SandboxSetup
from grader._homework.run.task import Done, Task, lost, work
from grader._sandbox import Sandbox

TRIES = 2
SECONDS_TO_LEAVE = 10


class Worker:
    def __init__(self, setup: SandboxSetup, inherited: Sandbox | None = None) -> None:
        # Forking spares each worker a second of imports. It is safe only on Linux.
        context = (
            multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context("spawn")
        )
        self.line, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, setup, inherited), daemon=True)
        self.process.start()
        theirs.close()

    def give(self, task: Task | None) -> None:
        with suppress(OSError):  # a dead worker is noticed when its reply is read
            self.line.send(task)

    def end(self, seconds: float) -> None:
        self.process.join(seconds)
        self.process.kill()
        self.process.join()
        self.line.close()


def run_here(
    setup: SandboxSetup, count: int, tasks: Iterable[Task], prepared: Sandbox | None = None
) -> Generator[Done, None, None]:
    """Keeps one task ready, so that a worker never waits while the last one's files are written."""
    queue = iter(tasks)
    ready = next(queue, None)
    busy: dict[Connection, tuple[Worker, Task, int]] = {}
    idle: list[Worker] = []
    if ready and prepared:
        prepared.start()

    def start(worker: Worker, task: Task, tries: int = 1) -> None:
        busy[worker.line] = worker, task, tries
        worker.give(task)

    try:
        while ready or busy:
            while ready and len(busy) < count:
                start(Worker(setup, prepared), ready)
                ready = next(queue, None)
            heard = wait(list(busy))
            line = next(line for line in busy if line in heard)
            worker, task, tries = busy.pop(line)
            try:
                done = line.recv()
            except (EOFError, OSError):
                worker.end(0)
                if tries < TRIES:
                    start(Worker(setup, prepared), task, tries + 1)
                else:
                    yield lost(task, f"its worker died {TRIES} times, last with exit code {worker.process.exitcode}")
                continue
            if isinstance(done, InputError):
                worker.give(None)
                idle.append(worker)
                raise done
            if ready:
                start(worker, ready)
            else:
                worker.give(None)
                idle.append(worker)
            yield done
            ready = next(queue, None)
    finally:
        for worker, _, _ in busy.values():
            worker.process.terminate()
            idle.append(worker)
        for worker in idle:
            worker.end(SECONDS_TO_LEAVE)


def _serve(line: Connection, setup: SandboxSetup, inherited: Sandbox | None) -> None:
    gc.freeze()  # what the parent left is not ours to finalise, nor worth scanning
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides when to stop
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the sandbox clears up
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError), inherited or setup.sandbox() as sandbox:
        while task := line.recv():
            try:
                line.send(work(task, sandbox))
            except InputError as error:
                line.send(InputError(str(error)))


def _end_with_parent() -> None:
    """An orphan would keep the run's lock, and keep the next run waiting."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(SECONDS_TO_LEAVE)
        os._exit(1)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
