"""When an online homework shows a key, and how long it needs one kept secret elsewhere."""

from dataclasses import dataclass
from datetime import datetime

from grader._course.folder import Course
from grader._course.homework_times import last_end
from grader._keys.publishing import Key, Source, Wait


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
