"""Workers that stay warm between hand-ins, here or on a cluster. A slow task delays no other."""

import time
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol

from assignments.internal import InputError
from grader._homework.run import cluster
from grader._homework.run.sandbox_setup import SandboxSetup
from grader._homework.run.task import Done, Task, lost
from grader._homework.run.workers import SECONDS_TO_LEAVE, TRIES, Worker

Finished = tuple[Task, Done | InputError]


class Workers(Protocol):
    @property
    def room(self) -> int:
        """How many more tasks could start at once."""

    def start(self, task: Task) -> None: ...

    def finished(self, seconds: float) -> list[Finished]:
        """Waits that long at most for a task to end, and gives all that have."""

    def close(self) -> None: ...


class LocalWorkers:
    def __init__(self, setup: SandboxSetup, count: int) -> None:
        self._setup = setup
        self._idle = [Worker(setup) for _ in range(count)]
        self._busy: dict[Connection, tuple[Worker, Task, int]] = {}

    @property
    def room(self) -> int:
        return len(self._idle)

    def start(self, task: Task) -> None:
        self._give(self._idle.pop(), task, 1)

    def finished(self, seconds: float) -> list[Finished]:
        heard = wait(list(self._busy), seconds)
        found: list[Finished] = []
        for line in [line for line in self._busy if line in heard]:
            worker, task, tries = self._busy.pop(line)
            try:
                found.append((task, line.recv()))
            except (EOFError, OSError):
                worker.end(0)
                worker = Worker(self._setup)
                if tries < TRIES:
                    self._give(worker, task, tries + 1)
                    continue
                found.append((task, lost(task, f"its worker died {TRIES} times")))
            self._idle.append(worker)
        return found

    def close(self) -> None:
        workers = [*self._idle, *(worker for worker, _, _ in self._busy.values())]
        for worker in workers:
            worker.process.terminate()
        for worker in workers:
            worker.end(SECONDS_TO_LEAVE)

    def _give(self, worker: Worker, task: Task, tries: int) -> None:
        self._busy[worker.line] = worker, task, tries
        worker.give(task)


class ClusterWorkers:
    def __init__(self, setup: SandboxSetup, address: str) -> None:
        self._setup, self._address = setup, address
        self._client = cluster.connect(address)
        self._running: dict[Any, Task] = {}
        try:
            self._threads = cluster.threads(self._client, address)
        except InputError:
            self.close()
            raise

    @property
    def room(self) -> int:
        return self._threads - len(self._running)

    def start(self, task: Task) -> None:
        self._running[cluster.submit(self._client, task, self._setup)] = task

    def finished(self, seconds: float) -> list[Finished]:
        from distributed import wait

        if self._client.status != "running":
            raise InputError(f"The connection to the Dask scheduler at {self._address} was lost.")
        if not self._running:
            time.sleep(seconds)
            return []
        try:
            ended = wait(list(self._running), timeout=seconds, return_when="FIRST_COMPLETED").done
        except TimeoutError:
            self._threads = cluster.threads(self._client, self._address)
            return []
        found: list[Finished] = []
        for future in ended:
            task = self._running.pop(future)
            try:
                found.append((task, cluster.result_of(future, task, self._address)))
            except InputError as error:
                found.append((task, error))
        return found

    def close(self) -> None:
        with suppress(OSError):
            self._client.close()
