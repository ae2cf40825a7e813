"""Prints a run of `gabarito grade`: its progress, then the class's marks."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from grader._course.marks import Mark, Status
from grader._homework.run.report import GradingReport
from grader.cli._output import print_table, print_warnings

STATUSES: tuple[Status, ...] = ("graded", "unmarked", "needs-review", "missing")
MAX_ROWS = 500  # past this, the table keeps only the students who need attention


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[], None]]:
    """On stderr, and drawn by its caller's thread, since that process forks."""
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("Grading {task.description}", markup=False), progress.BarColumn()
    with progress.Progress(
        *columns,
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task, drawn = bar.add_task(title, total=total), monotonic()

        def advance() -> None:
            nonlocal drawn
            bar.advance(task)
            if monotonic() > drawn + 0.2:
                bar.refresh()
                drawn = monotonic()

        yield advance


def print_report(report: GradingReport) -> None:
    if report.dry_run:
        _print_changes(report)
    else:
        _print_marks(report)
    print_warnings(report.warnings)


def _print_marks(report: GradingReport) -> None:
    marks = report.marks
    shown = marks if len(marks) <= MAX_ROWS else [mark for mark in marks if mark.status == "needs-review"]
    if shown:
        rows = [(mark.student, report.names.get(mark.student), mark.status, score(mark), notes(mark)) for mark in shown]
        print_table(("Student", "Name", "Status", "Points", "Notes"), rows, report.assignment)
    if len(shown) < len(marks):
        print(f"Of over {MAX_ROWS} students, only those who need review are listed. --json lists them all.")
    counts = Counter(mark.status for mark in marks)
    tally = ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status]) or "No students"
    print(f"{tally}. Submissions run: {report.graded}; unchanged: {report.skipped}.")
    if counts["unmarked"]:
        print("Mark the rest on the site's Marking page (`gabarito quiz`), or in the formgrader and then grade again.")
    if counts["needs-review"]:
        print(
            "To clear a review, open the site's Reviews page (`gabarito quiz`), correct the submission, or run "
            f"`gabarito settle {report.assignment} STUDENT` with --points N or --accept."
        )


def _print_changes(report: GradingReport) -> None:
    rows = [
        (
            change.student,
            report.names.get(change.student),
            _shown(change.before, change.status_before),
            _shown(change.after, change.status_after),
            "" if change.difference is None else _signed(change.difference),
        )
        for change in report.changes
    ]
    if rows:
        print_table(("Student", "Name", "Before", "After", "Change"), rows, report.assignment)
    print(f"Dry run: {len(rows)} of {len(report.marks)} marks would change. Nothing was written.")


def _shown(points: float | None, status: Status) -> str:
    if points is None:
        return status
    return number(points) if status == "graded" else f"{number(points)} ({status})"


def _signed(difference: float) -> str:
    """To two decimals like the marks beside it, unless that would hide the change."""
    return f"{round(difference, 2) or round(difference, 4):+g}"


def number(points: float) -> str:
    return f"{round(points, 2):g}"


def score(mark: Mark) -> str:
    if mark.points is not None:
        return f"{number(mark.points)} / {number(mark.max_points)}"
    return "" if mark.provisional is None else f"{number(mark.provisional)} so far"


def notes(mark: Mark) -> str:
    penalty = f"Penalty {number(mark.penalty)}." if mark.penalty else ""
    return " ".join(filter(None, (mark.reason, penalty, *mark.repairs)))


def in_a_line(mark: Mark) -> str:
    return ", ".join(filter(None, (mark.status, score(mark)))) + f". {notes(mark)}".rstrip()
