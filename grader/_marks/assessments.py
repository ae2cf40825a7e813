"""The list of a course's assessments."""

from collections.abc import Sequence
from datetime import UTC, datetime

from assignments.internal import InputError
from grader._access.site import Site
from grader._course.folder import Course
from grader._homework.assignment import assignment_names
from grader._marks.assessment import Assessment
from grader._marks.notebooks import NotebookAssessment
from grader._marks.outside import OutsideAssessment, imported_names
from grader._marks.quizzes import quiz_assessment


def assessments(course: Course, now: datetime | None = None, site: Site | None = None) -> list[Assessment]:
    """All that give marks: the released assignments, the quizzes that are taken online, and imported marks."""
    now = now or datetime.now(UTC)
    online = [name for name, quiz in course.settings.quizzes.items() if quiz.online]
    notebooks = [NotebookAssessment(course, name, now) for name in assignment_names(course)]
    outside = [OutsideAssessment(course, name, now) for name in imported_names(course)]
    return [*notebooks, *(quiz_assessment(course, name, now, site) for name in online), *outside]


def by_name(listed: Sequence[Assessment]) -> dict[str, Assessment]:
    found: dict[str, Assessment] = {}
    for assessment in listed:
        name = assessment.name
        if found.setdefault(name, assessment) is assessment:
            continue
        if isinstance(assessment, OutsideAssessment):
            raise InputError(f"{name} has marks of its own, and imported ones too. Rename outside/{name}.json.")
        raise InputError(f"{name} names both an assignment and a quiz. Rename the quiz in course.toml.")
    return found


def named_assessments(course: Course, only: Sequence[str] = ()) -> list[Assessment]:
    """Those that a person asked for by name, or all of them."""
    found = by_name(assessments(course))
    if unknown := [name for name in only if name not in found]:
        raise InputError(f"{unknown[0]} has no marks. This course has: {', '.join(found) or 'nothing released'}.")
    if not found and not course.settings.grades:
        raise InputError("There are no marks to export. Run `gabarito release ASSIGNMENT` first.")
    return [found[name] for name in dict.fromkeys(only or found)]
