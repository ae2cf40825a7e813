"""Where each assignment and exam stands, and what its instructor should do next."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from assignments.internal import InputError
from grader._access import codes
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.secret_check import secret_problem
from grader._homework.assignment import assignment_names, enrolled
from grader._homework.release import releasable
from grader._marks.assessment import ENROL, Assessment
from grader._marks.assessments import assessments
from grader._marks.notebooks import NotebookAssessment
from grader._marks.outside import OutsideAssessment, imported_names
from grader._marks.quizzes import quiz_assessment
from grader._marks.totals import graded_items
from grader._store.store import Store

AVAILABLE = "available"  # a lesson that could be released, and that course.toml does not mention


@dataclass(frozen=True)
class Stage:
    name: str
    kind: str
    state: str
    next: str
    counts: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def stages(course: Course, now: datetime) -> Iterator[Stage]:
    """A fault in one assignment or exam is shown in its row, and does not hide the others."""
    if problem := _problem_with_secret(course):
        yield Stage("secret", "course", "problem", problem)
    released = assignment_names(course)
    waiting = releasable(course) if (course.root / "course.toml").exists() else []
    for name in dict.fromkeys([*released, *course.settings.assignments, *waiting]):
        if name in released:
            yield _stage(NotebookAssessment(course, name, now))
        else:
            yield _unreleased(course, name, name in waiting)
    imported = imported_names(course)
    quizzes = [name for name, quiz in course.settings.quizzes.items() if quiz.online or name not in imported]
    for name in quizzes:
        yield _stage(quiz_assessment(course, name, now))
    for name in dict.fromkeys([*imported, *(name for name in course.settings.outside if name not in quizzes)]):
        yield _stage(OutsideAssessment(course, name, now))
    if course.settings.grades:
        try:
            graded_items(course, now, assessments(course, now))
        except InputError as error:
            yield Stage("total", "course", "problem", str(error))


def _stage(assessment: Assessment) -> Stage:
    try:
        state, step = assessment.progress()
        warnings = assessment.unused_dates() + assessment.key_warnings()
        return Stage(assessment.name, assessment.kind, state, step, assessment.counts, warnings)
    except InputError as error:
        return Stage(assessment.name, assessment.kind, "problem", str(error))


def _unreleased(course: Course, name: str, known: bool) -> Stage:
    try:
        if not known:
            raise InputError(f"[assignments.{name}] names no assignment. Correct its name, or list its exercises.")
        for exercise in course.settings.assignment(name).exercises:
            course.bank.folder(exercise)
            course.bank.refuse_draft(exercise)
    except InputError as error:
        return Stage(name, "assignment", "problem", str(error))
    state = "not released" if name in course.settings.assignments else AVAILABLE
    return Stage(name, "assignment", state, f"gabarito release {name}" if enrolled(course) else ENROL)


def _problem_with_secret(course: Course) -> str:
    """A copy of the course without the secret is no problem: it can still grade."""
    if not course.has_secret:
        return ""
    try:
        if not (problem := secret_problem(course)) and Store.exists(course):
            with Site(course.root) as site:
                codes.export(site)  # raises if the access codes were made with another secret
    except InputError as error:
        return str(error)
    return problem
