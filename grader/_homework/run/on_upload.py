"""Marks hand-ins as they arrive. There is no stored queue: a hand-in waits for as long as it is newer than its result.

Students' code runs without the lock of the results. `grade` then takes the lock only to store what was found, so that
an endless loop keeps no marker waiting.
"""

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.issued import issued_to
from grader._homework import version_marks
from grader._homework.assignment import Assignment, assignment_names
from grader._homework.run import feedback
from grader._homework.run.grade import Options, grade
from grader._homework.run.inputs import ClassInputs
from grader._homework.run.model import ModelSolution
from grader._homework.run.task import Done, Task
from grader._homework.run.warm_workers import Workers
from grader._homework.stoppages import Stoppage
from grader._judge.job import Review

LOOK_SECONDS = 0.2
LOOKING_SHARE = 0.05  # of the time at most, so that a large class is looked at less often
REMEMBER_SECONDS = 60  # how long what the class is marked against is used before it is read again
FIRST_PAUSE, LONGEST_PAUSE = 2, 600  # seconds after a failure. The pause doubles each time.
NOBODY = ""  # the student of a task that only warms a worker up

Stamp = tuple[tuple[str, int, int, int], ...]
Place = tuple[str, str]  # an assignment and a student


@dataclass(frozen=True)
class Failure:
    why: str
    pause: float
    until: float


@dataclass
class _ClassSetup:
    """What one assignment is marked against. If it is outdated, what was found is dropped and it is read again."""

    assignment: Assignment
    read_at: float = field(default_factory=time.monotonic)

    @cached_property
    def inputs(self) -> ClassInputs:
        return ClassInputs.read(self.assignment, sandboxed=True)

    @cached_property
    def model(self) -> ModelSolution:
        return ModelSolution.read(self.assignment)


@dataclass
class UploadMarker:
    workers: Workers
    tell: Callable[[str], None]  # shows a message to the instructor
    course: Course | None = None
    failures: dict[Place, Failure] = field(default_factory=dict)
    _seen: dict[Place, Stamp] = field(default_factory=dict)
    _waiting: dict[Place, None] = field(default_factory=dict)  # in order of arrival
    _running: set[Place] = field(default_factory=set)
    _setups: dict[str, _ClassSetup] = field(default_factory=dict)
    _warmed: set[str] = field(default_factory=set)
    _next_look: float = 0.0

    @property
    def is_idle(self) -> bool:
        return not (self._waiting or self._running)

    @property
    def stoppages(self) -> list[Stoppage]:
        return [Stoppage(name, failure.why, student) for (name, student), failure in self.failures.items()]

    def step(self, course: Course) -> None:
        """Starts what can be started, waits a moment, and stores what has ended."""
        if course is not self.course:  # its settings or its class changed, which may mend a failure
            self.course, self._next_look = course, 0.0
            for known in (self._seen, self._waiting, self._setups, self.failures):
                known.clear()
        if time.monotonic() >= self._next_look:
            self._look(course)
        for place in [place for place in self._waiting if place not in self._running]:
            if self.workers.room < 1:
                break
            del self._waiting[place]
            with self._noting_failure(place):
                self._start(course, *place)
        by_assignment: dict[str, dict[str, tuple[Task, Done]]] = {}
        for task, done in self.workers.finished(LOOK_SECONDS):
            name, student = place = task.job.assignment, task.job.student
            self._running.discard(place)
            if student == NOBODY:
                continue
            if isinstance(done, InputError):
                self._fail(place, done)
            else:
                by_assignment.setdefault(name, {})[student] = task, done
        for name, ended in by_assignment.items():
            self._store(course, name, ended)

    def _look(self, course: Course) -> None:
        started = time.thread_time()
        wanted = [name for name, settings in course.settings.assignments.items() if settings.instant_feedback]
        for name in sorted(set(wanted).intersection(assignment_names(course))):
            for student in filter(course.includes, course.paths.submitters(name)):
                place, stamp = (name, student), _stamp(course.submitted(student, name))
                if self._seen.get(place) != stamp:
                    self._seen[place], self._waiting[place] = stamp, None
            if name not in self._warmed and self.is_idle:
                self._warmed.add(name)
                with self._noting_failure((name, NOBODY)):
                    self._warm_up(course, name)
        for place, failure in self.failures.items():
            if failure.until <= time.monotonic() and place[1] != NOBODY and place not in self._running:
                self._waiting[place] = None
        self._next_look = time.monotonic() + max(LOOK_SECONDS / 2, (time.thread_time() - started) / LOOKING_SHARE)

    def _warm_up(self, course: Course, name: str) -> None:
        """Each worker marks the model solution, so that the first student does not wait for libraries to load."""
        setup = self._read(course, name)
        for student in issued_to(course.root, name)[:1]:
            job = setup.model.handed_in(setup.inputs.job(setup.assignment.record(student)))
            for _ in range(self.workers.room):
                self.workers.start(Task(replace(job, student=NOBODY), Review()))

    def _start(self, course: Course, name: str, student: str) -> None:
        assignment = Assignment.open(course, name, only=student)
        record = assignment.record(student)
        is_new = not record.current_result or version_marks.awaits_instant_mark(course, name, record)
        if not record.can_be_graded or not is_new:
            self.failures.pop((name, student), None)
            return
        setup = self._read(course, name)
        self.workers.start(
            Task(setup.inputs.job(record), feedback.review_of(assignment, record, 0.0), model=setup.model)
        )
        self._running.add((name, student))

    def _store(self, course: Course, name: str, ended: dict[str, tuple[Task, Done]]) -> None:
        outdated: set[str] = set()
        try:
            report = grade(course, name, Options(tuple(ended)), engine=partial(_replay, ended, outdated))
        except Exception as error:
            for student in ended:
                if len(ended) > 1:  # one student's fault must not hold back the others
                    self._store(course, name, {student: ended[student]})
                else:
                    self._fail((name, student), error)
            return
        for warning in report.warnings:
            self.tell(warning)
        for student in ended:
            self.failures.pop((name, student), None)
        for student in outdated:
            self._setups.pop(name, None)
            self._waiting[name, student] = None

    def _read(self, course: Course, name: str) -> _ClassSetup:
        if name not in self._setups or time.monotonic() > self._setups[name].read_at + REMEMBER_SECONDS:
            self._setups[name] = _ClassSetup(Assignment.open(course, name))
        return self._setups[name]

    @contextmanager
    def _noting_failure(self, place: Place) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._fail(place, error)

    def _fail(self, place: Place, error: Exception) -> None:
        why = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        name, student = place
        self.tell(f"A hand-in for {name} could not be marked, and will be tried again. {why}")
        self._setups.pop(name, None)
        if student != NOBODY:
            pause = min(2 * self.failures[place].pause, LONGEST_PAUSE) if place in self.failures else FIRST_PAUSE
            self.failures[place] = Failure(why, pause, time.monotonic() + pause)


def _replay(
    ended: dict[str, tuple[Task, Done]], outdated: set[str], tasks: Iterable[Task]
) -> Generator[Done, None, None]:
    """The engine of a run whose work is already done. It notes the students whose job has changed meanwhile."""
    for task in tasks:
        ran, done = ended[task.job.student]
        if task.outcome:
            yield Done(task.job.student, task.outcome)
        elif task.job == ran.job:
            yield done if task.review == ran.review else replace(done, page=None)
        else:
            outdated.add(task.job.student)


def _stamp(folder: Path) -> Stamp:
    """Changes when the folder is replaced, or a file in it is written."""
    try:
        with os.scandir(folder) as entries:
            found = {entry.name: entry.stat(follow_symlinks=False) for entry in entries}
    except OSError:  # it is being replaced
        return ()
    return tuple(sorted((name, each.st_ino, each.st_mtime_ns, each.st_size) for name, each in found.items()))
