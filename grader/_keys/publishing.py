"""What each kind of assessment answers: has it published this key, and does it still need it kept secret?"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, select

from assignments.internal import InputError
from assignments.internal.exercises import Variant
from grader._course.folder import Course
from grader._course.homework_times import last_end
from grader._course.issued import read_plan
from grader._course.late import earns_points_for
from grader._course.site_settings import Quiz
from grader._keys import variants
from grader._nbgrader.deadlines import Deadlines
from grader._store import timing
from grader._store.store import Store
from grader._store.tables import attempts

Reason = Literal["draft", "unpublished", "not-due", "attempts-left", "in-use", "own-variant"]


class Source(NamedTuple):
    kind: Literal["assignment", "exam", "homework"]
    name: str


@dataclass(frozen=True)
class Wait:
    reason: Reason
    on: Source | None = None
    until: datetime | None = None  # if the time is known


@dataclass(frozen=True)
class Key:
    student: str | None
    exercise: str | None
    variant: Variant | None
    shared: bool  # other students and other attempts have the same one


@dataclass(frozen=True)
class AssignmentKeys:
    course: Course
    source: Source
    now: datetime
    only: str | None

    @cached_property
    def exercises(self) -> tuple[str, ...]:
        plan = read_plan(self.course.root, self.source.name)
        return tuple(plan.points) if plan else variants.planned(self.course).get(self.source.name, ())

    def unpublished(self, key: Key) -> Wait | None:
        if not self.course.settings.assignment(self.source.name).publish_solutions:
            return Wait("unpublished", self.source)
        due = self._due(key.student)
        if due and self.now <= due + self._deadlines.grace:
            return Wait("not-due", self.source, due + self._deadlines.grace)
        return None

    def needs(self, key: Key, asked_by: Source | None) -> Wait | None:
        """A shared key stays secret until this assignment publishes it, or until late work earns nothing."""
        if not key.shared:
            return None
        try:
            if not self.unpublished(key):
                return None
            due = self._due(key.student)
        except InputError:  # the gradebook, which may hold an extension, cannot be read
            due = None
        late = earns_points_for(self.course.settings.late_policy(self.source.name))
        over = due + late if due and late is not None else None
        return None if over and self.now > over else Wait("in-use", self.source, over)

    def _due(self, student: str | None) -> datetime | None:
        """A guest waits for everyone's deadline. A student waits for the last section's too: keys get passed on."""
        deadlines = self._deadlines
        students = deadlines.extensions if student is None else [student]
        return max(filter(None, [deadlines.last_section, *map(deadlines.of, students)]), default=None)

    @cached_property
    def _deadlines(self) -> Deadlines:
        return Deadlines.read(self.course, self.source.name, self.only)


@dataclass(frozen=True)
class _ExamFacts:
    """What the store says of an exam."""

    latest: dict[str, Row[Any]]  # each student's last attempt
    grants: dict[str, timing.Grant]
    last_close: datetime | None
    results_at: datetime | None


@dataclass(frozen=True)
class ExamKeys:
    course: Course
    source: Source
    now: datetime
    only: str | None
    db: Connection | None

    @property
    def exercises(self) -> tuple[str, ...]:
        return self._quiz.exercises

    def unpublished(self, key: Key) -> Wait | None:
        quiz, stored, student = self._quiz, self._stored, key.student
        if student is None or student not in stored.latest or not timing.results_due(quiz, stored.results_at, self.now):
            return Wait("unpublished", self.source)
        latest = stored.latest[student]
        times = self._window(student)
        deadline = times.deadline(latest.started_at, latest.granted_until)
        if latest.sealed_at is None and (deadline is None or self.now < deadline):
            return Wait("not-due", self.source, deadline)
        if any(key.shared or self._asks_again(key, student, attempt) for attempt in self.attempts_left(student)):
            return Wait("attempts-left", self.source, times.closes)
        return None

    def needs(self, key: Key, asked_by: Source | None) -> Wait | None:
        """Practice must hide its keys for as long as course.toml lists the exam, since exams are resat and reused."""
        if asked_by is None:
            return Wait("in-use", self.source) if key.shared or self._quiz.reserve else None
        if not key.shared or not self.unpublished(key):
            return None
        over = self._stored.last_close
        return None if over and self.now >= over else Wait("in-use", self.source, over)

    def attempts_left(self, student: str) -> range:
        """The numbers of the attempts that the student can still start."""
        if self._window(student).is_closed(self.now):
            return range(0)
        latest = self._stored.latest.get(student)
        return range(latest.number + 1 if latest else 1, self._quiz.attempts + 1)

    def _window(self, student: str) -> timing.Window:
        return timing.window(self.course, self._quiz, student, self._stored.grants.get(student, timing.NO_GRANT))

    def _asks_again(self, key: Key, student: str, attempt: int) -> bool:
        if key.variant is None:
            return False
        seed = self.course.seed(student, self.source.name, key.variant.id, attempt)
        return variants.is_drawn_by(self.course.bank, seed, key.variant)

    @property
    def _quiz(self) -> Quiz:
        return self.course.settings.quizzes[self.source.name]

    @cached_property
    def _stored(self) -> _ExamFacts:
        """Where the store is out of reach, as in a clone, nobody counts as having finished."""
        if self.db is None and Store.exists(self.course):
            with suppress(InputError), Store.of(self.course) as store, store.reading() as db:
                return self._read(db)
        return self._read(self.db)

    def _read(self, db: Connection | None) -> _ExamFacts:
        course, name = self.course, self.source.name
        query = select(attempts).filter_by(quiz=name).order_by(attempts.c.number)
        rows = db.execute(query.filter_by(student=self.only) if self.only else query) if db else ()
        return _ExamFacts(
            latest={row.student: row for row in rows},
            grants=timing.granted(db, name, self.only) if db else {},
            last_close=timing.stored_last_close(db, course, name),
            results_at=timing.results_at(db, course, name),
        )


@dataclass(frozen=True)
class HomeworkKeys:
    course: Course
    source: Source
    now: datetime

    @property
    def exercises(self) -> tuple[str, ...]:
        return self.course.settings.quizzes[self.source.name].exercises

    def unpublished(self, key: Key) -> Wait | None:
        """A checked try shows its key, since its numbers never come again. A shared key waits for the whole class."""
        end = last_end(self.course, self.source.name)
        if key.shared and (end is None or self.now <= end):
            return Wait("in-use", self.source, end)
        return None

    def needs(self, key: Key, asked_by: Source | None) -> Wait | None:
        if asked_by is None and self.course.settings.quizzes[self.source.name].reserve:
            return Wait("in-use", self.source)
        return self.unpublished(key)
