"""The one rule: a key is shown once its own assessment has published it, and no other assessment still needs it."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sqlalchemy import Connection

from assignments.internal import InputError
from assignments.internal.exercises import Variant
from grader._course.folder import Course
from grader._course.issued import released
from grader._keys import variants
from grader._keys.publishing import AssignmentKeys, ExamKeys, HomeworkKeys, Key, Source, Wait

AssessmentKeys = AssignmentKeys | ExamKeys | HomeworkKeys


@dataclass(frozen=True)
class Keys:
    """As of the moment `now`. Each fact is read once, when first needed."""

    course: Course
    now: datetime
    only: str | None = None  # if it will be asked about just this student, it reads nothing of the others
    db: Connection | None = None  # the site's store, which is otherwise opened if an exam must be looked at

    def wait(
        self, student: str | None, exercise: str | None, source: Source | None = None, variant: Variant | None = None
    ) -> Wait | None:
        """Why the student may not see this key now, or None if they may.

        With no `student`, it asks for a guest, who may be any student signed out. With no `exercise`, it asks whether
        the source has published its keys at all. The `source` is the assessment whose results would show the key;
        practice and exports have none. Give the `variant` where it is known.
        """
        if exercise in self.course.bank.drafts:
            return Wait("draft")
        key = Key(student, exercise, variant, self.is_shared(exercise))
        if source and (wait := self._assessment(source).unpublished(key)):
            return wait
        for other, assessment in self._assessments.items():
            if other != source and exercise in assessment.exercises and (wait := assessment.needs(key, source)):
                return wait
        if not source and student and variant and variants.counts_for_marks(self.course, self.db, student, variant):
            return Wait("own-variant")
        return None

    def exercises(self, source: Source) -> tuple[str, ...]:
        return self._assessment(source).exercises

    def set_in(self, exercise: str) -> list[Source]:
        return [source for source, assessment in self._assessments.items() if exercise in assessment.exercises]

    def shared_with_others(self, source: Source) -> list[tuple[str, Source]]:
        """The source's exercises whose key is also the key in another assessment, each with that assessment."""
        return [
            (exercise, other)
            for exercise in self.exercises(source)
            for other in self.set_in(exercise)
            if other != source and self.is_shared(exercise)
        ]

    def can_attempt_again(self, student: str, name: str) -> bool:
        exam = self._assessment(Source("exam", name))
        return isinstance(exam, ExamKeys) and bool(exam.attempts_left(student))

    def is_shared(self, exercise: str | None) -> bool:
        """Whether one variant's key gives the others away. The solution of a code exercise always does."""
        if exercise is None:
            return False
        try:
            entry = self.course.bank[exercise]
        except InputError:
            return True
        return not entry.parametrized or bool(entry.logic.few_variants) or entry.runs_code

    def _assessment(self, source: Source) -> AssessmentKeys:
        """A plain nbgrader assignment is listed nowhere, and joins when it is asked about."""
        if source not in self._assessments:
            self._assessments[source] = self._open(source)
        return self._assessments[source]

    @cached_property
    def _assessments(self) -> dict[Source, AssessmentKeys]:
        """An assignment that course.toml plans counts already: its keys would be out before it was."""
        settings = self.course.settings
        sources = [Source("assignment", name) for name in (*released(self.course.root), *settings.assignments)]
        sources += [Source(quiz.mode, name) for name, quiz in settings.quizzes.items()]
        return {source: self._open(source) for source in sources}

    def _open(self, source: Source) -> AssessmentKeys:
        if source.kind == "homework":
            return HomeworkKeys(self.course, source, self.now)
        if source.kind == "exam":
            return ExamKeys(self.course, source, self.now, self.only, self.db)
        return AssignmentKeys(self.course, source, self.now, self.only)
