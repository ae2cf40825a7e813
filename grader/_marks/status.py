"""Where each assignment and exam stands, and what its instructor should do next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from assignments.internal import InputError
from grader._access import codes
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.issued import issued_to, released
from grader._course.marks import Mark
from grader._homework.overview import assignment_marks, assignment_names, enrolled
from grader._homework.release import releasable
from grader._homework.staleness import stale
from grader._quizzes import draw
from grader._quizzes.exam_marks import exam_marks
from grader._store.store import Store

EXPORT = "gabarito export grades --output grades.csv"
ENROL = "gabarito roster import FILE"
AVAILABLE = "available"  # a lesson that could be released, and that course.toml does not mention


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
    for exercise in course.settings.assignment(name).exercises:
        course.bank.folder(exercise)
    state = "not released" if name in course.settings.assignments else AVAILABLE
    return Stage(name, "assignment", state, f"gabarito release {name}" if enrolled(course) else ENROL)


def _assignment(course: Course, name: str, now: datetime) -> Stage:
    due, marks = course.settings.assignment(name).due, assignment_marks(course, name)
    state = f"{'due' if now <= course.moment(due) else 'was due'} {_local(course, due)}" if due else "released"
    return Stage(name, "assignment", state, _assignment_step(course, name, marks, now), _counts(marks))


def _assignment_step(course: Course, name: str, marks: Sequence[Mark], now: datetime) -> str:
    counts, behind, settings = _counts(marks), stale(course, name), course.settings.assignment(name)
    late_comers = set(course.roster) - set(issued_to(course.root, name)) if name in released(course.root) else set()
    if late_comers:
        return f"gabarito release {name} ({len(late_comers)} without a handout)"
    if behind.marks:
        return f"gabarito grade {name} ({len(behind.marks)} marked before an exercise, test or limit changed)"
    if behind.ungraded:
        return f"gabarito grade {name}"
    if "unmarked" in counts:
        return f"Mark by hand in the formgrader (`jupyter lab`); `gabarito grade {name}` lists what is left"
    if "needs-review" in counts:
        return f"Read the reasons that `gabarito grade {name}` lists, then `gabarito settle {name} STUDENT`"
    if behind.pages:
        return f"gabarito grade {name} ({len(behind.pages)} with feedback out of date)"
    absent = [mark.student for mark in marks if mark.status == "missing"]
    deadlines = filter(None, [settings.due, *map(settings.extensions.get, absent)])
    if "graded" not in counts or (absent and any(now <= course.moment(deadline) for deadline in deadlines)):
        return f"gabarito collect {name} PATH, or take uploads with `gabarito quiz`"
    return EXPORT


def _exam(course: Course, name: str, now: datetime) -> Stage:
    quiz = course.settings.quizzes[name]
    if faults := draw.faults(course, quiz):
        raise InputError(" ".join(faults))
    if not quiz.online:
        return Stage(name, "exam", "on paper", f"gabarito export paper {name} --output DIR")
    counts = _counts(exam_marks(course, name, now))
    if quiz.opens and now < course.moment(quiz.opens):
        return Stage(name, "exam", f"opens {_local(course, quiz.opens)}", _exam_step(course, counts))
    state = "open"
    if quiz.closes:
        state = f"{'open until' if now < course.moment(quiz.closes) else 'closed'} {_local(course, quiz.closes)}"
    return Stage(name, "exam", state, _exam_step(course, counts), counts)


def _exam_step(course: Course, counts: dict[str, int]) -> str:
    """Whoever may still answer is `unmarked`, so extensions and extra time count here too."""
    if not counts:
        return ENROL
    if "unmarked" in counts:
        locked_out = 0 if course.settings.oidc else len(course.roster) - _with_a_code(course)
        return f"gabarito codes issue ({locked_out} without a code)" if locked_out else "gabarito quiz"
    if "needs-review" not in counts:
        return EXPORT
    if Store.exists(course):
        return "Review the attempts on the dashboard of `gabarito quiz`"
    return "This copy of the course has no store. Run `gabarito status` where the exam was sat"


def _with_a_code(course: Course) -> int:
    if not Store.exists(course):
        return 0
    with Site(course.root) as site:
        return len(codes.export(site))


def _counts(marks: Sequence[Mark]) -> dict[str, int]:
    return dict(sorted(Counter(mark.status for mark in marks).items()))


def _local(course: Course, written: datetime) -> str:
    return f"{course.moment(written).astimezone(course.zone):%Y-%m-%d %H:%M}"
