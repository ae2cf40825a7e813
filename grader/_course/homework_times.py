"""When a student may work on an online homework, and what a late try loses."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from grader._course.folder import Course
from grader._course.late import earns_points_for, share_lost
from grader._course.late_policy import LatePolicy


@dataclass(frozen=True)
class Times:
    opens: datetime | None
    due: datetime | None
    policy: LatePolicy

    @property
    def ends(self) -> datetime | None:
        """The last moment at which a try earns anything.

        If the policy has no such moment, late tries are refused. Otherwise no mark would be final, and no key shown.
        """
        late = earns_points_for(self.policy) or timedelta(minutes=self.policy.grace_minutes)
        return self.due and self.due + late

    def is_upcoming(self, now: datetime) -> bool:
        return self.opens is not None and now < self.opens

    def is_over(self, now: datetime) -> bool:
        return self.ends is not None and now > self.ends

    def share_lost(self, checked_at: datetime) -> float:
        return share_lost(self.policy, (checked_at - self.due).total_seconds()) if self.due else 0.0


def times_of(course: Course, name: str, student: str) -> Times:
    """As in an assignment, moving the class's or the section's deadline past an extension moves that student's too."""
    quiz = course.settings.quizzes[name]
    opens, closes = quiz.dates(course.section_of(student))
    due = closes and max(course.moment(closes), course.moment(quiz.extensions.get(student, closes)))
    return Times(opens and course.moment(opens), due, quiz.late or course.settings.late)


def last_end(course: Course, name: str) -> datetime | None:
    """When nobody in the class can earn points any more, if that time ever comes."""
    quiz = course.settings.quizzes[name]
    if quiz.closes is None:
        return None
    dates = [quiz.closes, *quiz.extensions.values(), *(each.closes for each in quiz.sections.values())]
    return Times(None, max(course.moment(date) for date in dates if date), quiz.late or course.settings.late).ends
