"""Where one student stands in an online homework: their tries, what those earned, and what they can still earn."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from sqlalchemy import Connection

from grader._course.folder import Course
from grader._course.homework_times import Times, times_of
from grader._course.marks import Mark
from grader._course.site_settings import Quiz
from grader._keys import Keys, Source, Wait, shown
from grader._quizzes.attempts import StoredAttempt
from grader._quizzes.items import Item
from grader._quizzes.record import say

MAX_SHARED_TRIES = 2


@dataclass(frozen=True)
class Try:
    number: int
    attempt_id: int
    item: Item
    share_lost: float  # for being late

    @property
    def is_spent(self) -> bool:
        return self.item.answers is not None or self.item.override is not None

    @property
    def points(self) -> float:
        return self.item.points * (1 - self.share_lost)


@dataclass(frozen=True)
class Tries:
    """All of a student's tries at one question. Only the last may be unspent."""

    made: tuple[Try, ...]
    allowed: int
    shared: bool  # a new try has the same key
    knows_key: bool

    @property
    def item(self) -> Item:
        return self.made[-1].item

    @property
    def spent(self) -> list[Try]:
        return [each for each in self.made if each.is_spent]

    @property
    def best(self) -> Try:
        """Each try bears its own late penalty, so a late one never lowers what was earned on time."""
        return max(self.spent or self.made, key=lambda each: each.points)


def shared_tries(attempts: int, option_counts: Sequence[int]) -> int:
    """Fewer than other questions get, and never enough to try more than half of the options."""
    return max(1, min(attempts - 1, MAX_SHARED_TRIES, *(count // 2 for count in option_counts)))


def knows_key(course: Course, name: str, exercise: str, student: str) -> bool:
    return shown.was_shown(course.root, shown.homework_folder(name, exercise), student)


@dataclass(frozen=True)
class Standing:
    course: Course
    name: str
    student: str
    attempts: Sequence[StoredAttempt]
    now: datetime

    @property
    def quiz(self) -> Quiz:
        return self.course.settings.quizzes[self.name]

    @cached_property
    def times(self) -> Times:
        return times_of(self.course, self.name, self.student)

    @cached_property
    def questions(self) -> dict[str, Tries]:
        """By exercise, in the student's order. Empty until they open the homework."""
        made = defaultdict(list)
        for attempt in self.attempts:
            for item in attempt.items:
                lost = self.times.share_lost(item.saved_at) if item.saved_at and item.override is None else 0.0
                made[item.exercise].append(Try(attempt.number, attempt.id, item, lost))
        return {exercise: self._tries(exercise, tuple(tries)) for exercise, tries in made.items()}

    @property
    def counted(self) -> list[Tries]:
        return [question for question in self.questions.values() if not question.item.voided]

    def can_earn(self, question: Tries) -> bool:
        """Whether one more try could raise the mark."""
        if self.times.is_over(self.now) or question.item.voided or question.knows_key:
            return False
        most = question.item.worth * (1 - self.times.share_lost(self.now))
        return len(question.spent) < question.allowed and question.best.points < most

    @property
    def is_finished(self) -> bool:
        if not self.attempts:
            return self.times.is_over(self.now)
        return not any(map(self.can_earn, self.counted))

    @property
    def mode_fault(self) -> str:
        return next((each.mode_fault for each in self.attempts if each.mode_fault), "")

    @property
    def fault(self) -> str:
        """Why there is no mark, if there is none. A try that cannot be marked might be the best."""
        if self.attempts and not self.counted:
            return "Every question was voided."
        if self.mode_fault:
            return self.mode_fault
        items = (each.item for question in self.counted for each in question.made)
        return next((item.fault for item in items if item.fault), "")

    @property
    def best_tries(self) -> StoredAttempt:
        """As one attempt, for statistics. It bears no late penalty."""
        return replace(self.attempts[0], items=tuple(question.best.item for question in self.questions.values()))

    def key_wait(self, db: Connection, exercise: str) -> Wait | None:
        """Why the student may not see this question's key now, or None if they may."""
        keys = Keys(self.course, self.now, self.student, db)
        return keys.wait(self.student, exercise, Source("homework", self.name))

    def mark(self, lang: str = "en") -> Mark:
        spent = [each for question in self.counted for each in question.spent]
        mistakes = dict.fromkeys((each.item.exercise, name) for each in spent for name in each.item.auto_mark.mistakes)
        mark = Mark(self.student, "unmarked", self.quiz.max_points, mistakes=tuple(mistakes))
        if self.fault:
            return replace(mark, status="needs-review", reason=self.fault)
        if spent:
            points = self._scaled(sum(question.best.points for question in self.counted))
            if_on_time = self._scaled(sum(max(each.item.points for each in q.made) for q in self.counted))
            mark = replace(mark, provisional=points, penalty=round(if_on_time - points, 4))
        if not self.is_finished:
            return replace(mark, reason=say("can-still-earn", lang))
        unchecked = [q.item.exercise for q in self.counted if q.item.draft and not q.made[-1].is_spent]
        if spent:
            notes = [say("late-tries", lang)] if mark.penalty else []
            if unchecked:
                notes.append(say("some-unchecked", lang, names=", ".join(unchecked)))
            return replace(mark, status="graded", points=mark.provisional, reason=" ".join(notes))
        if unchecked:
            return replace(mark, status="needs-review", reason=say("never-checked", lang))
        if any(question.spent for question in self.questions.values()):
            return replace(mark, status="graded", points=0.0, provisional=0.0, reason=say("only-voided", lang))
        return replace(mark, status="missing", reason=say("nothing-checked", lang))

    def _scaled(self, points: float) -> float:
        """Voided questions are left out, and the others make up the whole."""
        return round(points / sum(question.item.worth for question in self.counted) * self.quiz.max_points, 4)

    def _tries(self, exercise: str, made: tuple[Try, ...]) -> Tries:
        if not Keys(self.course, self.now).is_shared(exercise):
            return Tries(made, self.quiz.attempts, shared=False, knows_key=False)
        first = made[0].item
        parts = () if first.auto_mark.fault else first.variant.parts
        option_counts = [len(part.options) for part in parts if part.options]
        known = knows_key(self.course, self.name, exercise, self.student)
        return Tries(made, shared_tries(self.quiz.attempts, option_counts), shared=True, knows_key=known)
