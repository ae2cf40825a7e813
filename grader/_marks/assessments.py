"""The list of a course's assessments."""

from collections.abc import Sequence
from datetime import UTC, datetime

from assignments.internal import InputError
from grader._access.site import Site
from grader._course.folder import Course
from grader._homework.assignment import assignment_names
from grader._marks.assessment import Assessment
from grader._marks.notebooks import NotebookAssessment
from grader._marks.quizzes import QuizAssessment


def assessments(course: Course, now: datetime | None = None, site: Site | None = None) -> list[Assessment]:
    """All that give marks: the released assignments, then the quizzes that are taken online."""
    now = now or datetime.now(UTC)
    online = [name for name, quiz in course.settings.quizzes.items() if quiz.online]
    notebooks = [NotebookAssessment(course, name, now) for name in assignment_names(course)]
    return [*notebooks, *(QuizAssessment(course, name, now, site) for name in online)]


def named_assessments(course: Course, only: Sequence[str] = ()) -> list[Assessment]:
    """Those that a person asked for by name, or all of them."""
    found: dict[str, Assessment] = {}
    for assessment in assessments(course):
        if found.setdefault(assessment.name, assessment) is not assessment:
            raise InputError(f"{assessment.name} names both an assignment and a quiz. Rename the quiz in course.toml.")
    if unknown := [name for name in only if name not in found]:
        raise InputError(f"{unknown[0]} has no marks. This course has: {', '.join(found) or 'nothing released'}.")
    if not found:
        raise InputError("There are no marks to export. Run `gabarito release ASSIGNMENT` first.")
    return [found[name] for name in dict.fromkeys(only or found)]
