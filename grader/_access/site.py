"""What one server process shares among its visitors."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from grader._course.folder import Course
from grader._store.store import Store

WATCHED = ("course.toml", "roster.json", "nbgrader_config.py")
EXERCISES_CHECK_SECONDS = 2  # how often the many files under exercises/ are looked at


class Site:
    """The course as its files stand now, its store and the clock. It keeps nothing about any visitor."""

    def __init__(self, root: Path | None = None, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.root = (root or Path.cwd()).resolve()
        self.now = clock
        self.problem = ""
        self.slow_at: datetime | None = None  # when this process last kept an answer waiting
        self._held: ContextVar[Course | None] = ContextVar("course", default=None)
        self._reloading = threading.Lock()
        self._exercises_checked_at, self._exercises_stamp = -float("inf"), 0
        self._watched = [self.root / name for name in WATCHED]
        self._loaded_stamps = self._current_stamps()
        self._course = self._load()
        self.store = Store.of(self._course)
        self.store.note_if_postgresql(self._course)

    @property
    def course(self) -> Course:
        """A mistake in an edit must not stop an exam, so the last good settings stay until it is mended."""
        if held := self._held.get():
            return held
        if self._current_stamps() != self._loaded_stamps:
            with self._reloading:
                if (stamps := self._current_stamps()) != self._loaded_stamps:
                    try:
                        course = self._load()
                        _load_quiz_exercises(course)
                        self._course, self.problem = course, ""
                    except Exception as error:
                        self.problem = f"{error}\nThe site keeps its last good settings until this is mended."
                        logging.getLogger("gabarito").warning(self.problem)
                    self._loaded_stamps = stamps
        return self._course

    @contextmanager
    def holding_course(self) -> Iterator[None]:
        """For one request: it sees one state of the course, whose files are looked at once."""
        token = self._held.set(self.course)
        try:
            yield
        finally:
            self._held.reset(token)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _load(self) -> Course:
        course = Course.open(self.root)
        _ = course.roster, course.secret  # read now, so that a fault in either is found now
        return course

    def _current_stamps(self) -> list[object]:
        if time.monotonic() >= self._exercises_checked_at + EXERCISES_CHECK_SECONDS:
            files = frozenset((path, stamp(path)) for path in self.root.glob("exercises/*/[!._]*"))
            self._exercises_checked_at, self._exercises_stamp = time.monotonic(), hash(files)
        return [self._exercises_stamp, *map(stamp, self._watched)]


def _load_quiz_exercises(course: Course) -> None:
    """Raises if one of them is broken."""
    for quiz in course.settings.quizzes.values():
        for name in quiz.exercises:
            if name in course.bank:
                _ = course.bank[name]


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Changes when the file does. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
