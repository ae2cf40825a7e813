"""An online homework as an assessment."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from assignments.internal import InputError
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.homework_times import times_of
from grader._course.marks import Mark
from grader._keys import Keys, Source
from grader._marks.quizzes import QuizAssessment
from grader._quizzes import attempts, draw
from grader._quizzes.homework.standing import Standing
from grader._store.store import STORE_FILE, URL_VARIABLE, Store


@dataclass(frozen=True)
class HomeworkAssessment(QuizAssessment):
    kind = "homework"

    @cached_property
    def marks(self) -> Mapping[str, Mark]:
        if not Store.exists(self.course):
            return {student: self._without_store(student) for student in sorted(self.course.roster)}
        with self._store() as store, store.snapshot() as db:
            by_student = attempts.of_class(db, self.course, self.now, self.name)
        return {
            student: Standing(self.course, self.name, student, made, self.now).mark()
            for student, made in sorted(by_student.items())
        }

    def mark_of(self, student: str) -> Mark:
        if not Store.exists(self.course):
            return self._without_store(student)
        return self._standing(student).mark()

    def handed_in(self, student: str) -> datetime | None:
        """The latest of the tries that count."""
        questions = self._standing(student).counted if Store.exists(self.course) else []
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

    def progress(self) -> tuple[str, str]:
        if faults := draw.faults(self.course, self._quiz):
            raise InputError(" ".join(faults))
        times, local_time = times_of(self.course, self.name, ""), self.course.local_time
        state = "open"
        if times.opens and times.is_upcoming(self.now):
            state = f"opens {local_time(times.opens)}"
        elif times.due and times.ends:
            state = f"{'due' if self.now <= times.due else 'was due'} {local_time(times.due)}"
            if times.due < self.now <= times.ends:
                state += f", late work until {local_time(times.ends)}"
        return state, self._next_step()

    def _standing(self, student: str) -> Standing:
        with self._store() as store, store.snapshot() as db:
            made = attempts.of_student(db, self.course, self.now, self.name, student)
        return Standing(self.course, self.name, student, made, self.now)

    def _without_store(self, student: str) -> Mark:
        """A clone of the course has no store, and that is no evidence that anyone did nothing."""
        over = times_of(self.course, self.name, student).is_over(self.now)
        reason = f"There is no {STORE_FILE} here. Run this on the site's server, or set {URL_VARIABLE}."
        return Mark(student, "needs-review" if over else "unmarked", self._quiz.max_points, reason=reason)


def quiz_assessment(course: Course, name: str, now: datetime, site: Site | None = None) -> QuizAssessment:
    kind = HomeworkAssessment if course.settings.quizzes[name].is_homework else QuizAssessment
    return kind(course, name, now, site)
