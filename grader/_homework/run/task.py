"""The work done for one student, wherever it runs."""

from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass

from grader._feedback import feedback_page
from grader._homework.run.model import ModelSolution, compare_with_model
from grader._judge.job import Job, Note, Outcome, Review
from grader._judge.submission import mark_submission
from grader._sandbox import Sandbox, SandboxFailure


@dataclass(frozen=True)
class Task:
    job: Job
    review: Review | None  # None asks for no feedback page
    outcome: Outcome | None = None  # given when only the page is wanted
    model: ModelSolution | None = None


@dataclass(frozen=True)
class Done:
    student: str
    outcome: Outcome
    page: bytes | None = None
    warning: str = ""


# Takes tasks only as fast as it can work on them, and gives one `Done` for each, in any order.
Engine = Callable[[Iterable[Task]], Generator[Done, None, None]]


def work(task: Task, sandbox: Sandbox) -> Done:
    outcome = task.outcome or mark_submission(task.job, sandbox)
    if outcome.retry and not task.outcome:
        with suppress(SandboxFailure):
            sandbox.start()  # if the cause is that no sandbox works here, this stops the run
    warning = ""
    if task.model:
        outcome, warning = compare_with_model(task.model, task.job, outcome, sandbox)
    try:
        page = render(task.job, outcome, task.review) if task.review else None
    except Exception:
        page = None  # the main process tries again, and reports what goes wrong
    return Done(task.job.student, outcome, page, warning)


def render(job: Job, outcome: Outcome, review: Review) -> bytes:
    return feedback_page(job, outcome, review).encode(errors="replace")


def lost(task: Task, cause: str) -> Done:
    """For a task whose workers kept dying. The next run tries it again."""
    held = Outcome("needs-review", reasons=(Note("grader-failed", {"error": cause}),), retry=True)
    return Done(task.job.student, task.outcome or held)
