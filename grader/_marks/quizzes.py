"""A quiz as an assessment."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from assignments.internal import InputError
from grader._access import codes
from grader._access.identity import Identity
from grader._access.site import Site
from grader._course.marks import Mark
from grader._course.site_settings import Quiz
from grader._keys import Keys
from grader._marks.assessment import ENROL, EXPORT, Assessment
from grader._marks.papers import Paper, attempt_paper
from grader._quizzes import attempts, draw, exams, withholding
from grader._quizzes.exam_marks import exam_marks, student_mark
from grader._store.store import Store
from grader._store.timing import NO_GRANT, Grant, granted, results_due, window


@dataclass(frozen=True)
class QuizAssessment(Assessment):
    kind = "exam"
    site: Site | None = None  # a running site, whose open store is then used

    @property
    def _quiz(self) -> Quiz:
        return self.course.settings.quizzes[self.name]

    @property
    def title(self) -> str:
        return self._quiz.title or self.name

    @cached_property
    def marks(self) -> Mapping[str, Mark]:
        return {mark.student: mark for mark in exam_marks(self.course, self.name, self.now)}

    def mark_of(self, student: str) -> Mark:
        if not Store.exists(self.course):
            return self.marks[student]
        with self._store() as store, store.snapshot() as db:
            return student_mark(db, self.course, self.name, student, self.now)

    def deadline(self, student: str) -> datetime | None:
        return window(self.course, self._quiz, student, self._grants.get(student, NO_GRANT)).closes

    def handed_in(self, student: str) -> datetime | None:
        if not Store.exists(self.course):
            return None
        with self._store() as store, store.snapshot() as db:
            counted = attempts.counting(self._quiz, attempts.of_student(db, self.course, self.now, self.name, student))
        return counted.finished_at if counted else None

    def is_published(self, student: str) -> bool:
        if not Store.exists(self.course):
            return False
        with self._site() as site:
            exam = exams.exam(site, Identity("student", student), self.name)
        if exam.attempts:
            return exam.results_visible
        return exam.state == "closed" and results_due(self._quiz, exam.results_at, self.now)

    def papers(self) -> list[Paper]:
        if not Store.exists(self.course):
            raise InputError(f"This copy of the course has no answers to {self.name}. Run this on the site's server.")
        with self._store() as store, store.snapshot() as db:
            by_student = attempts.of_class(db, self.course, self.now, self.name)
        return [attempt_paper(attempt) for made in by_student.values() for attempt in made]

    def key_warnings(self) -> list[str]:
        return withholding.warnings(Keys(self.course, self.now), self.name)

    def progress(self) -> tuple[str, str]:
        course, quiz = self.course, self._quiz
        if faults := draw.faults(course, quiz):
            raise InputError(" ".join(faults))
        if not quiz.online:
            return "on paper", f"gabarito export paper {self.name} --output DIR"
        times = window(course, quiz, "")
        state = "open"
        if times.opens and times.is_upcoming(self.now):
            state = f"opens {course.local_time(times.opens)}"
        elif times.closes:
            state = f"{'closed' if times.is_closed(self.now) else 'open until'} {course.local_time(times.closes)}"
        return state, self._next_step()

    @property
    def counts(self) -> dict[str, int]:
        """Empty before it opens, or on paper, where "unmarked" would only mislead."""
        upcoming = window(self.course, self._quiz, "").is_upcoming(self.now)
        return {} if upcoming or not self._quiz.online else super().counts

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

    @cached_property
    def _grants(self) -> dict[str, Grant]:
        if not Store.exists(self.course):
            return {}
        with self._store() as store, store.reading() as db:
            return granted(db, self.name)

    def _site(self) -> AbstractContextManager[Site]:
        return nullcontext(self.site) if self.site else Site(self.course.root, lambda: self.now)

    def _store(self) -> AbstractContextManager[Store]:
        return nullcontext(self.site.store) if self.site else Store.of(self.course)
