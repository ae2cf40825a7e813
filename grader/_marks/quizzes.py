"""Exams and online homework as assessments."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sqlalchemy import Connection

from assignments.internal import InputError
from grader._access import codes
from grader._access.identity import Identity
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.homework_times import times_of
from grader._course.marks import Mark
from grader._course.site_settings import Quiz
from grader._keys import Keys, Source
from grader._marks.assessment import ENROL, EXPORT, Assessment
from grader._marks.papers import Paper, attempt_paper
from grader._quizzes import attempts, draw, exams, withholding
from grader._quizzes.attempts import StoredAttempt
from grader._quizzes.exam_marks import exam_marks, student_mark, without_store
from grader._quizzes.homework.standing import Standing
from grader._store.store import Store
from grader._store.timing import NO_GRANT, Grant, granted, results_due, window


@dataclass(frozen=True)
class QuizAssessment(Assessment):
    """What exams and online homework share. Their work is in the site's store, which a clone of the course lacks."""

    site: Site | None = None  # a running site, whose open store is then used

    @property
    def _quiz(self) -> Quiz:
        return self.course.settings.quizzes[self.name]

    @property
    def title(self) -> str:
        return self._quiz.title or self.name

    def papers(self) -> list[Paper]:
        if not Store.exists(self.course):
            raise InputError(f"This copy of the course has no answers to {self.name}. Run this on the site's server.")
        return [attempt_paper(attempt) for made in self._attempts_of_class().values() for attempt in made]

    def progress(self) -> tuple[str, str]:
        if faults := draw.faults(self.course, self._quiz):
            raise InputError(" ".join(faults))
        if not self._quiz.online:
            return "on paper", f"gabarito export paper {self.name} --output DIR"
        if opens := self._opens_later():
            return f"opens {self.course.local_time(opens)}", self._next_step()
        return self._state_once_open(), self._next_step()

    @property
    def counts(self) -> dict[str, int]:
        """Empty before it opens, or on paper, where "unmarked" would only mislead."""
        return {} if self._opens_later() or not self._quiz.online else super().counts

    @abstractmethod
    def _state_once_open(self) -> str: ...

    def _opens_later(self) -> datetime | None:
        """When it opens for the class, if it has not yet."""
        times = window(self.course, self._quiz, "")
        return times.opens if times.is_upcoming(self.now) else None

    def _next_step(self) -> str:
        """Whoever may still answer is `unmarked`, so extensions and extra time count here too."""
        statuses = {mark.status for mark in self.marks.values()}
        if not statuses:
            return ENROL
        if "unmarked" in statuses:
            locked_out = self._students_without_a_code()
            return f"gabarito codes issue ({locked_out} without a code)" if locked_out else "gabarito quiz"
        if "needs-review" not in statuses:
            return EXPORT
        if Store.exists(self.course):
            return "Review the attempts on the dashboard of `gabarito quiz`"
        return "This copy of the course has no store. Run `gabarito status` on the site's server"

    def _students_without_a_code(self) -> int:
        if self.course.settings.oidc or self.course.settings.lti:
            return 0
        if not Store.exists(self.course):
            return len(self.course.roster)
        with self._site() as site:
            return len(self.course.roster) - len(codes.export(site))

    def _attempts_of(self, student: str) -> list[StoredAttempt]:
        if not Store.exists(self.course):
            return []
        with self._snapshot() as db:
            return attempts.of_student(db, self.course, self.now, self.name, student)

    def _attempts_of_class(self) -> dict[str, list[StoredAttempt]]:
        with self._snapshot() as db:
            return attempts.of_class(db, self.course, self.now, self.name)

    def _site(self) -> AbstractContextManager[Site]:
        return nullcontext(self.site) if self.site else Site(self.course.root, lambda: self.now)

    @contextmanager
    def _snapshot(self) -> Iterator[Connection]:
        opened = nullcontext(self.site.store) if self.site else Store.of(self.course)
        with opened as store, store.snapshot() as db:
            yield db


class ExamAssessment(QuizAssessment):
    kind = "exam"

    @cached_property
    def marks(self) -> Mapping[str, Mark]:
        return {mark.student: mark for mark in exam_marks(self.course, self.name, self.now)}

    def mark_of(self, student: str) -> Mark:
        if not Store.exists(self.course):
            return self.marks[student]
        with self._snapshot() as db:
            return student_mark(db, self.course, self.name, student, self.now)

    def deadline(self, student: str) -> datetime | None:
        return window(self.course, self._quiz, student, self._grants.get(student, NO_GRANT)).closes

    def handed_in(self, student: str) -> datetime | None:
        counted = attempts.counting(self._quiz, self._attempts_of(student))
        return counted.finished_at if counted else None

    def is_published(self, student: str) -> bool:
        if not Store.exists(self.course):
            return False
        with self._site() as site:
            exam = exams.exam(site, Identity("student", student), self.name)
        if exam.attempts:
            return exam.results_visible
        return exam.state == "closed" and results_due(self._quiz, exam.results_at, self.now)

    def key_warnings(self) -> list[str]:
        return withholding.warnings(Keys(self.course, self.now), self.name)

    def _state_once_open(self) -> str:
        times = window(self.course, self._quiz, "")
        if times.closes is None:
            return "open"
        return f"{'closed' if times.is_closed(self.now) else 'open until'} {self.course.local_time(times.closes)}"

    @cached_property
    def _grants(self) -> dict[str, Grant]:
        if not Store.exists(self.course):
            return {}
        with self._snapshot() as db:
            return granted(db, self.name)


class HomeworkAssessment(QuizAssessment):
    kind = "homework"

    @cached_property
    def marks(self) -> Mapping[str, Mark]:
        if not Store.exists(self.course):
            return {student: self.mark_of(student) for student in sorted(self.course.roster)}
        by_student = self._attempts_of_class()
        return {student: self._standing(student, by_student[student]).mark() for student in sorted(by_student)}

    def mark_of(self, student: str) -> Mark:
        if not Store.exists(self.course):
            return without_store(self._quiz, student, times_of(self.course, self.name, student).is_over(self.now))
        return self._standing(student, self._attempts_of(student)).mark()

    def handed_in(self, student: str) -> datetime | None:
        """The latest of the tries that count."""
        questions = self._standing(student, self._attempts_of(student)).counted
        return max(filter(None, (each.best.item.saved_at for each in questions)), default=None)

    def deadline(self, student: str) -> datetime | None:
        return times_of(self.course, self.name, student).due

    def is_published(self, student: str) -> bool:
        """Students see their points as they earn them."""
        return not times_of(self.course, self.name, student).is_upcoming(self.now)

    def key_warnings(self) -> list[str]:
        """Being told "correct" gives a shared key away, and no setting can hold that back."""
        keys, source = Keys(self.course, self.now), Source("homework", self.name)
        found = [
            f"{self.name} tells students whether their answer to {exercise} is right, and the {other.kind} "
            f"{other.name} asks the same question. Use it in only one of them."
            for exercise, other in keys.shared_with_others(source)
        ]
        if self._quiz.closes is None:
            found.append(f"{self.name} has no `due` date, so unfinished work never gets a final mark.")
        return found

    def _state_once_open(self) -> str:
        times, local_time = times_of(self.course, self.name, ""), self.course.local_time
        if times.due is None or times.ends is None:
            return "open"
        state = f"{'due' if self.now <= times.due else 'was due'} {local_time(times.due)}"
        if times.due < self.now <= times.ends:
            state += f", late work until {local_time(times.ends)}"
        return state

    def _standing(self, student: str, made: list[StoredAttempt]) -> Standing:
        return Standing(self.course, self.name, student, made, self.now)


def quiz_assessment(course: Course, name: str, now: datetime, site: Site | None = None) -> QuizAssessment:
    kind = HomeworkAssessment if course.settings.quizzes[name].is_homework else ExamAssessment
    return kind(course, name, now, site)
