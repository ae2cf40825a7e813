"""The queue in which requests about attempts wait for a thread, so that a busy server still saves answers first."""

import asyncio
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import timedelta
from queue import PriorityQueue
from typing import Any, Literal, TypeVar

from grader._access.refusals import Refused
from grader._access.site import Site

T = TypeVar("T")
Urgency = Literal["answer", "page", "poll"]

# A request queues as if it had come this much later. So answers go first, and nothing waits for ever.
DELAY_SECONDS: dict[Urgency, float] = {"answer": 0, "page": 15, "poll": 15}
# With this many requests waiting, another is refused. The browser keeps its edits and asks again.
MAX_WAITING: dict[Urgency, int] = {"answer": 10_000, "page": 5_000, "poll": 100}
MAX_PER_VISITOR = 16
SLOW_SECONDS = 2
GROUP_SECONDS = 0.05  # for which other writers may be kept waiting
# While a class is answering, SQLite is flushed at most this often, unless enough requests are waiting already.
GATHER_SECONDS, ENOUGH_WAITING = 0.1, 20


@dataclass(order=True)
class _Job:
    turn: float
    visitor: str = field(compare=False)
    urgency: Urgency = field(compare=False)
    work: Callable[[], Any] = field(compare=False)
    future: Future[Any] = field(compare=False, default_factory=Future)
    value: Any = field(compare=False, default=None)
    error: Exception | None = field(compare=False, default=None)

    def run(self) -> None:
        try:
            self.value = self.work()
        except BaseException as error:  # even an exercise that calls sys.exit() must not end the thread
            self.error = error if isinstance(error, Exception) else RuntimeError(repr(error))

    def report(self) -> None:
        if not self.future.set_running_or_notify_cancel():
            return
        if self.error:
            self.future.set_exception(self.error)
        else:
            self.future.set_result(self.value)


class WaitingLine:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._jobs: PriorityQueue[_Job] = PriorityQueue()
        self._by_visitor: Counter[str] = Counter()
        # SQLite has one writer at a time, and more threads would only compete for the interpreter.
        for _ in range(1 if site.store.is_file else 4):
            threading.Thread(target=self._work, daemon=True).start()

    async def run(self, visitor: str, urgency: Urgency, job: Callable[[], T]) -> T:
        if self._jobs.qsize() >= MAX_WAITING[urgency] or self._by_visitor[visitor] >= MAX_PER_VISITOR:
            raise Refused("busy")
        arrived = time.monotonic()
        waiting = _Job(arrived + DELAY_SECONDS[urgency], visitor, urgency, job)
        self._by_visitor[visitor] += 1
        self._jobs.put(waiting)
        try:
            result: T = await asyncio.wrap_future(waiting.future)
            return result
        finally:
            self._by_visitor[visitor] -= 1
            if not self._by_visitor[visitor]:
                del self._by_visitor[visitor]
            if urgency == "answer" and time.monotonic() - arrived > SLOW_SECONDS:
                self._report_slowness()

    def _work(self) -> None:
        last_visitor, next_flush = "", 0.0
        while True:
            jobs = [self._jobs.get()]
            if self._waits_for_others(jobs[0], last_visitor):
                time.sleep(max(0, next_flush - time.monotonic()))
            last_visitor, next_flush = jobs[0].visitor, time.monotonic() + GATHER_SECONDS
            if self._site.store.is_file and not self._jobs.empty():
                self._run_together(jobs)
            else:
                jobs[0].run()
            for job in jobs:
                job.report()

    def _waits_for_others(self, job: _Job, last_visitor: str) -> bool:
        """Answers cost less CPU when saved together. One visitor's come one by one, so waiting would gather none."""
        in_a_class = job.urgency == "answer" and job.visitor != last_visitor
        return self._site.store.is_file and in_a_class and self._jobs.qsize() < ENOUGH_WAITING

    def _run_together(self, jobs: list[_Job]) -> None:
        """Waiting for the disk takes longer than saving an answer, so those in a queue share one wait."""
        try:
            with self._site.store.one_flush():
                until = time.monotonic() + GROUP_SECONDS
                jobs[0].run()
                while not self._jobs.empty() and time.monotonic() < until:
                    jobs.append(self._jobs.get())
                    jobs[-1].run()
        except Exception as error:
            for job in jobs:
                job.error = error

    def _report_slowness(self) -> None:
        now = self._site.now()
        if self._site.slow_at is None or now - self._site.slow_at > timedelta(minutes=1):
            self._site.slow_at = now
            logging.getLogger("gabarito").warning(
                "The server is past its capacity: an answer waited over %d s, and %d requests are waiting. "
                "Students are told, and their browsers keep what is not saved yet.",
                SLOW_SECONDS,
                self._jobs.qsize(),
            )
