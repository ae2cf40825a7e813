"""Attempts as the store has them, and what they have earned."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Executable, bindparam, select
from sqlalchemy.exc import SQLAlchemyError

from grader._access.refusals import Refused
from grader._course.folder import Course
from grader._course.site_settings import Quiz
from grader._quizzes.items import ITEM_COLUMNS, Item
from grader._quizzes.views import Attempt
from grader._store.store import Store
from grader._store.tables import attempts, grants, items, voids
from grader._store.timing import Grant, window


@dataclass(frozen=True)
class StoredAttempt:
    """An attempt with its questions and answers, as read from the store at one moment."""

    id: int
    quiz: str
    student: str
    number: int
    started_at: datetime
    deadline: datetime | None
    finished_at: datetime | None
    sealed: bool  # no grant of time can reopen it
    submitted: bool  # handed in, as opposed to ended by the clock
    items: tuple[Item, ...] = ()
    granted_until: datetime | None = None
    mode_fault: str = ""  # set if the quiz's mode was changed after this attempt began

    @property
    def counted(self) -> list[Item]:
        return [item for item in self.items if not item.voided]

    @property
    def fault(self) -> str:
        """Why there is no mark, if there is none."""
        if self.mode_fault:
            return self.mode_fault
        if not self.counted:
            return "Every question of this attempt was voided."
        return next((item.fault for item in self.counted if item.fault), "")

    @property
    def waiting(self) -> bool:
        return any(item.waiting for item in self.counted)

    @property
    def share(self) -> float | None:
        """Voided questions are left out, and the others make up the whole."""
        if self.fault:
            return None
        return sum(item.points for item in self.counted) / sum(item.worth for item in self.counted)

    @property
    def abandoned(self) -> bool:
        """Time ran out with nothing saved, which may be the network's fault rather than the student's."""
        return not self.submitted and not any(item.answers or item.override is not None for item in self.items)

    def points(self, quiz: Quiz) -> float | None:
        share = self.share
        return None if share is None else round(share * quiz.max_points, 4)

    def view(self, quiz: Quiz, marked: bool, counts: bool = False) -> Attempt:
        held = marked and (self.abandoned or bool(self.fault) or self.waiting)
        return Attempt(
            id=self.id,
            quiz=self.quiz,
            student=self.student,
            number=self.number,
            started_at=self.started_at,
            deadline=self.deadline,
            finished_at=self.finished_at,
            answered=tuple(bool(item.answers) for item in self.items),
            points=self.points(quiz) if marked and not held else None,
            max_points=quiz.max_points if marked else None,
            submitted=self.submitted,
            sealed=self.sealed,
            held=held,
            counts=counts,
        )

    def override_detail(self, item: Item, points: float | None) -> str:
        """For the record, when a question's override changes to `points`."""
        after = "automatic" if points is None else f"{points:g}"
        return f"attempt {self.number}, question {item.number} ({item.exercise}): {item.points:g} -> {after}"


# Built once: building a statement costs more than running it.
_ATTEMPTS = (
    select(attempts, grants.c.minutes, grants.c.closes)
    .outerjoin(grants, (grants.c.quiz == attempts.c.quiz) & (grants.c.student == attempts.c.student))
    .order_by(attempts.c.student, attempts.c.number)
)
_ITEMS = (
    select(items.c.attempt, voids.c.quiz, *items.c[ITEM_COLUMNS])
    .select_from(items)
    .join(attempts, attempts.c.id == items.c.attempt)
    .outerjoin(voids, (voids.c.quiz == attempts.c.quiz) & (voids.c.exercise == items.c.exercise))
    .order_by(items.c.attempt, items.c.number)
)
_BY_ID = attempts.c.id == bindparam("id")
_BY_QUIZ = attempts.c.quiz == bindparam("quiz")
_BY_STUDENT = _BY_QUIZ & (attempts.c.student == bindparam("student"))
_ONE, _OF_CLASS, _OF_STUDENT = ((_ATTEMPTS.where(by), _ITEMS.where(by)) for by in (_BY_ID, _BY_QUIZ, _BY_STUDENT))


def quiz_named(course: Course, name: str) -> Quiz:
    quiz = course.settings.quizzes.get(name)
    if quiz is None or not quiz.online:
        raise Refused("no-exam")
    return quiz


def by_id(db: Connection, course: Course, now: datetime, id_: int, with_items: bool = True) -> StoredAttempt:
    found = _load(db, course, now, _ONE, {"id": id_}, with_items) if 0 < id_ < 2**31 else []
    if not found:
        raise Refused("no-attempt")
    return found[0]


def of_student(db: Connection, course: Course, now: datetime, quiz: str, student: str) -> list[StoredAttempt]:
    return _load(db, course, now, _OF_STUDENT, {"quiz": quiz, "student": student})


def of_class(db: Connection, course: Course, now: datetime, quiz: str) -> dict[str, list[StoredAttempt]]:
    """Everyone on the roster, and anyone else who made an attempt and was not withdrawn."""
    by_student: dict[str, list[StoredAttempt]] = {student: [] for student in course.roster}
    for found in _load(db, course, now, _OF_CLASS, {"quiz": quiz}):
        if course.includes(found.student):
            by_student.setdefault(found.student, []).append(found)
    return by_student


def add(db: Connection, item_rows: Sequence[Mapping[str, Any]], **columns: object) -> int:
    """Stores a new attempt with its questions, and returns its id."""
    id_: int = db.execute(attempts.insert().returning(attempts.c.id), columns).scalar_one()
    db.execute(items.insert(), [{"attempt": id_, **row} for row in item_rows])
    return id_


@contextmanager
def saving(store: Store, student: str) -> Iterator[Connection]:
    """A transaction for a student's answers. If the database fails, the student is told that nothing was saved."""
    try:
        with store.writing(student) as db:
            yield db
    except SQLAlchemyError as error:
        logging.getLogger("gabarito").error("An answer of %s was not saved: %s", student, error)
        raise Refused("not-saved") from error


def voided(db: Connection, quiz: str) -> set[str]:
    return set(db.scalars(select(voids.c.exercise).where(voids.c.quiz == quiz)))


def views(quiz: Quiz, made: Sequence[StoredAttempt], marked: bool) -> tuple[Attempt, ...]:
    """One student's attempts. If `marked`, those that have ended show their points, and one is said to count."""
    best = counting(quiz, made) if marked else None
    return tuple(each.view(quiz, marked and each.finished_at is not None, each is best) for each in made)


def counting(quiz: Quiz, made: Sequence[StoredAttempt]) -> StoredAttempt | None:
    """The finished attempt that gives the mark."""
    finished = [found for found in made if found.finished_at]
    if quiz.keep == "last":
        finished = finished[-1:]
    # One that cannot be marked might be the best, so it wins and holds the student for review.
    # So might one with a written answer still to mark.
    return max(
        finished,
        key=lambda found: (bool(found.fault), found.waiting, found.share or 0, not found.abandoned),
        default=None,
    )


def _load(
    db: Connection,
    course: Course,
    now: datetime,
    queries: tuple[Executable, Executable],
    keys: dict[str, Any],
    with_items: bool = True,
) -> list[StoredAttempt]:
    attempts_query, items_query = queries
    rows = db.execute(attempts_query, keys).all()
    by_attempt = defaultdict(list)
    if rows and with_items:
        for attempt, void, *columns in db.execute(items_query, keys):
            by_attempt[attempt].append(Item(course.bank, void is not None, *columns))
    found = []
    for row in rows:
        quiz, mode = quiz_named(course, row.quiz), row.mode or "exam"
        mode_fault = ""
        if mode != quiz.mode:
            mode_fault = f'This was begun with mode = "{mode}". Set that again, and give the new quiz another name.'
        times = window(course, quiz, row.student, Grant(row.minutes or 0, row.closes))
        deadline = times.deadline(row.started_at, row.granted_until)
        finished_at = row.sealed_at or (deadline if deadline and now >= deadline else None)
        found.append(
            StoredAttempt(
                id=row.id,
                quiz=row.quiz,
                student=row.student,
                number=row.number,
                started_at=row.started_at,
                deadline=deadline,
                finished_at=finished_at,
                sealed=row.sealed_at is not None,
                submitted=row.submitted,
                items=tuple(by_attempt[row.id]),
                granted_until=row.granted_until,
                mode_fault=mode_fault,
            )
        )
    return found
