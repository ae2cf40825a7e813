"""Where each assignment and exam stands, and what its instructor should do next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from assignments._errors import InputError
from grader._course.folder import Course
from grader._course.issued import issued_to, released
from grader._course.marks import Mark
from grader._grading.marks import assignment_marks, assignment_names, enrolled
from grader._release.issue import releasable
from grader._site.exam_marks import exam_marks

EXPORT = "gabarito export grades --output grades.csv"


@dataclass(frozen=True)
class Stage:
    name: str
    kind: str
    state: str
    next: str
    counts: dict[str, int] = field(default_factory=dict)


def stages(course: Course, now: datetime) -> Iterator[Stage]:
    """A fault in one assignment or exam is shown in its row, and does not hide the others."""
    out = assignment_names(course)
    waiting = releasable(course) if (course.root / "course.toml").exists() else []
    for name in dict.fromkeys([*out, *course.settings.assignments, *waiting]):
        try:
            yield _assignment(course, name, now) if name in out else _unreleased(course, name, name in waiting)
        except InputError as error:
            yield Stage(name, "assignment", "problem", str(error))
    for name in course.settings.quizzes:
        try:
            yield _exam(course, name, now)
        except InputError as error:
            yield Stage(name, "exam", "problem", str(error))


def _unreleased(course: Course, name: str, known: bool) -> Stage:
    if not known:
        raise InputError(f"[assignments.{name}] names no assignment. Correct its name, or list its exercises.")
    step = f"gabarito release {name}" if enrolled(course) else "gabarito roster import FILE"
    return Stage(name, "assignment", "not released", step)


def _assignment(course: Course, name: str, now: datetime) -> Stage:
    settings, marks = course.settings.assignment(name), assignment_marks(course, name)
    counts = _counts(marks)
    state = "released"
    if settings.due:
        state = f"{'due' if now <= course.moment(settings.due) else 'was due'} {_local(course, settings.due)}"
    late_comers = set(course.roster) - set(issued_to(course.root, name)) if name in released(course.root) else set()
    if late_comers:
        step = f"gabarito release {name} ({len(late_comers)} without a handout)"
    elif any(mark.status == "unmarked" and mark.provisional is None for mark in marks):
        step = f"gabarito grade {name}"
    elif "needs-review" in counts:
        step = f"Read the reasons that `gabarito grade {name}` lists, then `gabarito settle {name} STUDENT`"
    elif "unmarked" in counts:
        step = f"Mark the written answers in the formgrader (`jupyter lab`), then `gabarito grade {name}`"
    elif "graded" not in counts:
        step = f"gabarito collect {name} PATH, or take uploads with `gabarito quiz`"
    else:
        step = EXPORT
    return Stage(name, "assignment", state, step, counts)


def _exam(course: Course, name: str, now: datetime) -> Stage:
    quiz = course.settings.quizzes[name]
    for exercise in quiz.exercises:
        course.bank.folder(exercise)
    if not quiz.online:
        return Stage(name, "exam", "on paper", f"gabarito export paper {name} --output DIR")
    counts = _counts(exam_marks(course, name, now))
    if quiz.opens and now < course.moment(quiz.opens):
        return Stage(name, "exam", f"opens {_local(course, quiz.opens)}", "gabarito codes issue", counts)
    if quiz.closes is None or now <= course.moment(quiz.closes):
        state = f"open until {_local(course, quiz.closes)}" if quiz.closes else "open"
        return Stage(name, "exam", state, "gabarito quiz" if set(counts) != {"graded"} else EXPORT, counts)
    step = "Review the attempts on the dashboard of `gabarito quiz`" if "needs-review" in counts else EXPORT
    return Stage(name, "exam", f"closed {_local(course, quiz.closes)}", step, counts)


def _counts(marks: Sequence[Mark]) -> dict[str, int]:
    return dict(sorted(Counter(mark.status for mark in marks).items()))


def _local(course: Course, written: datetime) -> str:
    return f"{course.moment(written).astimezone(course.zone):%Y-%m-%d %H:%M}"
