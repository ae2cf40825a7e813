"""The assessments that people mark."""

from grader._access.identity import Identity, require_staff
from grader._access.site import Site
from grader._homework.assignment import assignment_names
from grader._review.answers import AnswerSource, ReviewRefused
from grader._review.exam_answers import ExamAnswers
from grader._review.notebook_answers import NotebookAnswers


def sources(site: Site, who: Identity) -> list[AnswerSource]:
    require_staff(who)
    course = site.course
    exams = [ExamAnswers(course, name, site) for name, quiz in course.settings.quizzes.items() if quiz.online]
    return [*(NotebookAnswers(course, name) for name in assignment_names(course)), *exams]


def source_named(site: Site, who: Identity, kind: str, name: str) -> AnswerSource:
    """The name comes from the visitor, so it joins a path only once it is known to be an assessment's."""
    for source in sources(site, who):
        if (source.kind, source.name) == (kind, name):
            return source
    raise ReviewRefused("not-found")
