"""The instructor's view of an assignment: who is held, unmarked or missing, and what can be done about each."""

import json
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from assignments.internal import InputError
from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._course.editing import set_setting
from grader._course.marks import Mark, Status
from grader._course.toml_tables import is_name, read_deadline
from grader._homework.assignment import Assignment, assignment_names
from grader._homework.calculation import awaiting_another_look
from grader._homework.decision_log import Change, Extend, MarkByHand, Settle
from grader._homework.decisions import decide
from grader._homework.record import StudentRecord
from grader._homework.run.report import MarkChange
from grader._homework.run.workers import cores
from grader._review.answers import QuestionToMark, ReviewRefused, say
from grader._review.marking import checked_text
from grader._review.notebook_answers import NotebookAnswers, cell_of


@dataclass(frozen=True)
class StudentStatus:
    """One student's mark, and why it is not final."""

    name: str
    mark: Mark
    reasons: tuple[str, ...]
    deadline: datetime | None


@dataclass(frozen=True)
class StudentReview:
    standing: StudentStatus
    record: StudentRecord
    held_questions: tuple[QuestionToMark, ...]  # automatic ones that have no points, or an outdated mark by hand
    may_accept: bool  # the notebook was issued to someone else
    needs_grading: bool


@dataclass(frozen=True)
class Summary:
    name: str
    title: str
    counts: Mapping[Status, int]
    mean: float | None = None  # of the final marks
    out_of: float = 0.0
    problem: str = ""


@dataclass(frozen=True)
class ClassGraded:
    graded: int
    unchanged: int
    changes: tuple[MarkChange, ...]  # of those who had points before
    warnings: tuple[str, ...]


def summaries(site: Site, who: Identity) -> list[Summary]:
    return [_summary(source) for source in assignments(site, who)]


def assignments(site: Site, who: Identity) -> list[NotebookAnswers]:
    require_instructor(who)
    course = site.course
    return [NotebookAnswers(course, name) for name in assignment_names(course)]


def assignment_named(site: Site, who: Identity, name: str) -> NotebookAnswers:
    for source in assignments(site, who):
        if source.name == name:
            return source
    raise ReviewRefused("not-found")


def standings(source: NotebookAnswers, lang: str) -> list[StudentStatus]:
    questions = source.questions(lang)
    return [_standing(source, record, questions, lang) for record in source.assignment.records()]


def review(source: NotebookAnswers, student: str, lang: str) -> StudentReview:
    record, questions = _record(source, student), source.questions(lang)
    outcome = record.current_result.outcome if record.current_result else None
    scores = outcome.scores if outcome else ()
    automatic = {(score.notebook, score.cell): score.points for score in scores if not score.manual}
    outdated = awaiting_another_look(record.result.outdated, record.rows) if record.result else {}
    held = {cell for cell, points in automatic.items() if points is None or cell in outdated}
    foreign, accepted = record.is_held_as_someone_elses, record.settlement[0].accept
    return StudentReview(
        standing=_standing(source, record, questions, lang),
        record=record,
        held_questions=tuple(question for question in questions if cell_of(question) in held),
        may_accept=foreign and not accepted,
        needs_grading=record.can_be_graded and (outcome is None or outcome.retry or (foreign and accepted)),
    )


def settle(site: Site, who: Identity, name: str, student: str, change: Settle, why: str, seen: str) -> None:
    source = assignment_named(site, who, name)
    worth = source.assignment.max_points
    if change.points is not None and not 0 <= change.points <= worth + 1e-9:
        raise ReviewRefused("points-range", worth=f"{worth:g}")
    _decide(source, who, student, change, why, seen)
    if change.accept:
        grade_now(site, who, name, student)


def mark_question(
    site: Site, who: Identity, name: str, student: str, question_id: str, points: float, why: str, seen: str
) -> None:
    """Unlike a settlement, it leaves the other questions and the late penalty as they are."""
    source = assignment_named(site, who, name)
    question = source.question(question_id, "en")
    if not 0 <= points <= question.worth:
        raise ReviewRefused("points-range", worth=f"{question.worth:g}")
    _decide(source, who, student, MarkByHand(cell_of(question), points), why, seen)


def extend(site: Site, who: Identity, name: str, student: str, typed: str, why: str, seen: str) -> None:
    source = assignment_named(site, who, name)
    try:
        until = read_deadline(typed)
    except InputError:
        raise ReviewRefused("not-a-date") from None
    due = source.assignment.deadline_without_extension(student)
    if due and source.course.moment(until) < due:
        raise ReviewRefused("before-the-deadline", date=source.course.local_time(due))
    _decide(source, who, student, Extend(until), why, seen)


def can_publish(source: NotebookAnswers) -> bool:
    """Students get only personal assignments from the site, and `course.toml` cannot hold every name."""
    return is_name(source.name) and source.assignment.plan is not None


def publish(site: Site, who: Identity, name: str, feedback: bool, requests: bool) -> None:
    source = assignment_named(site, who, name)
    if not can_publish(source):
        raise ReviewRefused("not-found")
    settings = source.course.settings.assignment(name)
    for key, wanted in (("take_requests", requests), ("publish_feedback", feedback)):
        if getattr(settings, key) != wanted:
            set_setting(source.course, ("assignments", name), key, wanted)


def grade_now(site: Site, who: Identity, name: str, student: str) -> None:
    _record(assignment_named(site, who, name), student)
    _run_grade(site, name, "--jobs=1", f"--student={student}")


def grade_class(site: Site, who: Identity, name: str) -> ClassGraded:
    """It leaves a core to the site, where an exam may be running."""
    assignment_named(site, who, name)
    report = json.loads(_run_grade(site, name, f"--jobs={max(1, cores() - 1)}"))
    changes = [MarkChange(**row) for row in report["changes"]]
    moved = tuple(change for change in changes if change.before is not None and change.before != change.after)
    return ClassGraded(report["graded"], report["skipped"], moved, tuple(report["warnings"]))


def _run_grade(site: Site, name: str, *options: str) -> str:
    """Gives the report as JSON. In a process of its own, since the sandbox forks and the server has threads."""
    command = [sys.executable, "-P", "-m", "grader", "grade", "--json", *options, "--", name]
    run = subprocess.run(command, cwd=site.root, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if run.returncode:
        raise ReviewRefused("grading-failed", error=run.stderr.strip()[-1000:])
    return run.stdout


def _summary(source: NotebookAnswers) -> Summary:
    """One assignment that cannot be read must not hide the others."""
    try:
        marks = source.assignment.marks()
        final = [mark.points for mark in marks if mark.points is not None]
        counts, mean = Counter(mark.status for mark in marks), statistics.mean(final) if final else None
        return Summary(source.name, source.title, counts, mean, source.assignment.max_points)
    except InputError as error:
        return Summary(source.name, source.name, {}, problem=str(error))


def _decide(source: NotebookAnswers, who: Identity, student: str, change: Change, why: str, seen: str) -> None:
    _record(source, student)
    decide(source.course, source.name, student, change, who=who.id, why=checked_text(why), seen=seen)


def _record(source: NotebookAnswers, student: str) -> StudentRecord:
    if student not in source.assignment.students:
        raise ReviewRefused("not-found")
    return source.assignment.record(student)


def _standing(
    source: NotebookAnswers, record: StudentRecord, questions: list[QuestionToMark], lang: str
) -> StudentStatus:
    assignment = source.assignment
    mark, enrolled = assignment.mark(record).mark, assignment.enrolled.get(record.student)
    reasons = _reasons(assignment, record, mark, questions, lang)
    return StudentStatus(enrolled.name if enrolled else "", mark, reasons, assignment.deadlines.of(record.student))


def _reasons(
    assignment: Assignment, record: StudentRecord, mark: Mark, questions: list[QuestionToMark], lang: str
) -> tuple[str, ...]:
    """A mark's own reason is in English, so it is used only for the rare causes that have no translation."""
    result, rows = record.current_result, record.rows
    if mark.status == "graded":
        return (say("was-settled", lang),) if record.settled_points is not None else ()
    if mark.status == "needs-review" and result and mark.reason.startswith(result.outcome.reason):
        rest = mark.reason.removeprefix(result.outcome.reason).strip()
        if owner := assignment.owner_of_copy(result.outcome):
            rest = rest.replace(say("belongs-to", "en", student=owner), say("belongs-to", lang, student=owner))
        return (*(note.text(lang) for note in result.outcome.reasons), *filter(None, [rest]))
    if mark.status == "unmarked":
        if result is None and mark.provisional is None:
            return (say("not-graded", lang),)
        titles = [question.title for question in questions if cell_of(question) in rows.flagged]
        if titles:
            return (say("to-mark", lang, questions="; ".join(titles)),)
    return (mark.reason,) if mark.reason else ()
