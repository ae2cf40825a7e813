"""Runs tasks on a Dask cluster. Everything travels in the task, so the workers need no shared disk."""

import atexit
import threading
from collections.abc import Generator, Iterable
from itertools import chain, islice
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from assignments.internal import InputError
from grader._homework.run.inputs import own_code
from grader._homework.run.sandbox_setup import SandboxSetup
from grader._homework.run.task import Done, Task, lost, work
from grader._sandbox import Sandbox

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10
WORKER_SECONDS = 120
AHEAD = 3  # tasks in flight for each thread of the cluster

_local = threading.local()


def run_on_cluster(setup: SandboxSetup, address: str, tasks: Iterable[Task]) -> Generator[Done, None, None]:
    """Dask reruns a dead worker's tasks elsewhere. They write nothing, so only the one answer that arrives counts."""
    queue = iter(tasks)
    if (first := next(queue, None)) is None:
        return
    queue = chain([first], queue)
    with connect(address) as client:
        from distributed import wait

        running: dict[Any, Task] = {}
        room = AHEAD * threads(client, address)
        while True:
            for task in islice(queue, max(0, room - len(running))):
                running[submit(client, task, setup)] = task
            if not running:
                return
            try:
                finished = wait(list(running), timeout=CONNECT_SECONDS, return_when="FIRST_COMPLETED").done
            except TimeoutError:
                room = AHEAD * threads(client, address)
                continue
            for future in finished:
                yield result_of(future, running.pop(future), address)


def submit(client: "Client", task: Task, setup: SandboxSetup) -> Any:
    """As one opaque callable, since Dask searches arguments for tasks of its own."""
    remote = _RemoteTask(task, setup, own_code(task.job.personal is not None))
    return client.submit(remote, key=f"grade-{uuid4().hex}")


def result_of(future: Any, task: Task, address: str) -> Done:
    from distributed import KilledWorker

    try:
        done: Done = future.result()
    except KilledWorker:
        return lost(task, "the cluster's workers kept dying on it")
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"The cluster at {address} failed with {type(error).__name__}: {error}. Check that it is up "
            "and that its workers have this Gabarito, then grade again: finished marks are kept."
        ) from error
    return done


def connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--scheduler needs Dask. Install Gabarito with its `cluster` extra.") from error
    try:
        return Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address} ({error}). Give one like tcp://HOST:8786.") from error


def threads(client: "Client", address: str) -> int:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
        return max(1, sum(client.nthreads().values()))
    except Exception as error:
        raise InputError(
            f"The scheduler at {address} is gone or has had no worker for {WORKER_SECONDS} s. Start one with "
            f"`dask worker {address}`, then run the command again: finished marks are kept."
        ) from error


class _RemoteTask:
    def __init__(self, task: Task, setup: SandboxSetup, code: str) -> None:
        self.task, self.setup, self.code = task, setup, code

    def __call__(self) -> Done:
        if own_code(self.task.job.personal is not None) != self.code:
            raise InputError("A worker of the cluster has another version of Gabarito. Install this one on them all.")
        try:
            return work(self.task, _sandbox(self.setup))
        except InputError as error:
            raise InputError(f"On a worker of the cluster: {error}") from None


def _sandbox(setup: SandboxSetup) -> Sandbox:
    """One for each thread of a worker, kept warm from task to task."""
    kept: dict[SandboxSetup, Sandbox] = vars(_local).setdefault("sandboxes", {})
    if setup not in kept:
        while kept:
            kept.popitem()[1].close()
        kept[setup] = setup.sandbox()
        atexit.register(kept[setup].close)
    return kept[setup]
