"""One run of `gabarito grade`."""

import os
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial

from grader._course.folder import Course
from grader._course.locks import locked
from grader._course.marks import Mark
from grader._course.nbconfig import refuse_unsupported_settings
from grader._course.paths import Layout
from grader._homework.autograded import HandIn, answers, read_notebooks
from grader._homework.ledger import Case, Ledger, find_listing, with_penalty
from grader._homework.results import Result, digest, digest_files, write_result
from grader._homework.run.inputs import Paper
from grader._homework.run.outputs import write_autograded, write_feedback, write_files
from grader._homework.run.report import Change, Report
from grader._homework.run.task import Bench, Done, Engine, Task, render
from grader._homework.run.workers import cores, run_here
from grader._homework.standing import Standing, awaiting_another_look
from grader._judge.job import Job, Outcome, Review
from grader._judge.masters import refuse_unsupported
from grader._nbgrader.gradebook import Cell, Gradebook
from grader._nbgrader.posting import BATCH, Posting, ask_for_another_look
from grader._sandbox import SandboxUnavailable, unavailable

# Takes a title and the number of students, and gives a function to call as each is finished.
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]

POST_SECONDS = 2
SUSPICIOUS = 5  # a test that this many students fail, and nobody passes, may be broken


@dataclass(frozen=True)
class Options:
    students: tuple[str, ...] = ()  # none means everyone
    jobs: int | None = None
    force: bool = False
    sandbox: bool = True
    scheduler: str | None = None
    dry_run: bool = False


def grade(course: Course, name: str, options: Options | None = None, progress: Progress | None = None) -> Report:
    options = options or Options()
    layout = Layout.of(course)
    refuse_unsupported_settings(layout.config)
    refuse_unsupported(find_listing(course, Gradebook(layout), name).masters)
    engine = _engine(course, layout, options)
    with nullcontext() if options.dry_run else locked(layout.results(name), name):
        ledger = Ledger.read(course, name)
        students = ledger.chosen(options.students)
        with progress(name, len(students)) if progress else nullcontext(lambda: None) as advance:
            run = _Run(ledger, Paper.read(ledger, options.sandbox), options, advance)
            return run.over(students, engine)


def _engine(course: Course, layout: Layout, options: Options) -> Engine:
    folders = {course.root, layout.root, Gradebook(layout).file}
    bench = Bench(tuple(sorted(os.fspath(path) for path in folders if path)), options.sandbox)
    if options.scheduler:
        from grader._homework.run.cluster import run_on_cluster

        return partial(run_on_cluster, bench, options.scheduler)
    if options.sandbox and (why := unavailable()):
        raise SandboxUnavailable(why)
    return partial(run_here, bench, options.jobs or cores())


@dataclass
class _Run:
    ledger: Ledger
    paper: Paper
    options: Options
    advance: Callable[[], None]
    flying: dict[str, tuple[Case, Task]] = field(default_factory=dict)
    postings: list[Posting] = field(default_factory=list)
    posted_at: float = field(default_factory=time.monotonic)
    marks: list[Mark] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    zeros: Counter[Cell] = field(default_factory=Counter)
    passed: set[Cell] = field(default_factory=set)
    graded: int = 0
    skipped: int = 0

    def over(self, students: list[str], engine: Engine) -> Report:
        ledger = self.ledger
        if not self.options.dry_run:
            ledger.post_deadline()
        try:
            with closing(engine(task for student in students if (task := self._plan(student)))) as finished:
                for done in finished:
                    self._receive(done)
        finally:
            ledger.post(self.postings)
        if not self.options.dry_run and students == ledger.students:
            ledger.deadlines.forget_old_copies()
        return Report(
            assignment=ledger.name,
            marks=sorted(self.marks, key=lambda mark: mark.student),
            names={id: student.name for id, student in ledger.enrolled.items()},
            graded=self.graded,
            skipped=self.skipped,
            changes=sorted(self.changes, key=lambda change: change.student),
            warnings=[*ledger.stray_settings(), *self.warnings, *self._failed_by_all()],
            dry_run=self.options.dry_run,
            sandboxed=self.options.sandbox,
        )

    def _failed_by_all(self) -> list[str]:
        listing = self.ledger.listing
        return [
            f"Nobody earned a point in {cell[1]} ({cell[0]}.ipynb). Check that it can be passed here."
            for cell, count in self.zeros.items()
            if count >= SUSPICIOUS and cell not in self.passed and cell not in listing.commented
            if listing.max_points.get(cell)
        ]

    def _plan(self, student: str) -> Task | None:
        """The work that this student needs. One who needs none is finished here."""
        ledger, case = self.ledger, self.ledger.case(student)
        if not case.handin or case.handin.problem:
            self._pass_over(case)
            return None
        job = self.paper.job(case, case.handin.files)
        result = case.result
        notebooks = read_notebooks(ledger.layout.folder("autograded", student, ledger.name)) if result else {}
        now = case.digest, self.paper.tests(job), digest_files(notebooks)
        if self.options.force or not result or result.outcome.retry or now != result.key:
            # A late hand-in's page needs the penalty, and so the mark: it is rendered when that arrives.
            on_time = not ledger.timing(case).seconds_late
            task = Task(job, ledger.review(case, 0.0) if on_time and not self.options.dry_run else None)
        else:
            self.skipped += 1
            standing = ledger.by(case, result)
            review = ledger.review(case, standing.mark.penalty)
            if self.options.dry_run or self._shows(student, result, review_key(review, case.handin)):
                self._finish(case, standing, self._before(case))
                return None
            task = Task(job, review, replace(result.outcome, notebooks=notebooks))
        self.flying[student] = case, task
        return task

    def _pass_over(self, case: Case) -> None:
        standing = self.ledger.standing(case)
        if case.handin and not self.options.dry_run:
            write_feedback(self.ledger.layout, case.student, self.ledger.name, {}, {})
        self._finish(case, standing, standing.mark)

    def _receive(self, done: Done) -> None:
        ledger = self.ledger
        case, task = self.flying.pop(done.student)
        outcome, before = done.outcome, self._before(case)
        self.graded += task.outcome is None
        key = case.digest, self.paper.tests(task.job), digest_files(outcome.notebooks)
        if outcome.retry and case.result and not case.result.outcome.retry and case.result.key[:2] == key[:2]:
            self.warnings.append(f"{case.student} keeps the earlier mark. {outcome.reason}")
            return self._finish(case, ledger.by(case, case.result), before)
        case, outdated = self._outdate(case, outcome)
        result = Result(key[0], key[1], outcome, key[2], outdated=outdated)
        case = replace(case, result=result)
        standing = ledger.by(case, result)
        if case.handin and not self.options.dry_run:
            self._store(case, case.handin, task, done, replace(result, penalty=standing.mark.penalty))
        return self._finish(case, standing, before)

    def _store(self, case: Case, handin: HandIn, task: Task, done: Done, result: Result) -> None:
        """The result goes first. It holds the digests of the rest, so a later run sees what a kill left undone."""
        ledger, layout = self.ledger, self.ledger.layout
        review = ledger.review(case, result.penalty)
        page = done.page if done.page and review == task.review else self._render(task.job, done.outcome, review)
        write_result(
            ledger.result_path(case.student), replace(result, review=review_key(review, handin), page=digest(page))
        )
        if task.outcome is None:
            write_autograded(layout, task.job, done.outcome.notebooks, handin.stamps)
        elif done.outcome.notebooks:
            write_files(layout, layout.folder("autograded", case.student, ledger.name), handin.stamps)
        pages = dict.fromkeys(self.paper.pages, page) if page else {}
        write_feedback(layout, case.student, ledger.name, pages, handin.stamps)

    def _render(self, job: Job, outcome: Outcome, review: Review) -> bytes:
        try:
            return render(job, outcome, review)
        except Exception as error:
            self.warnings.append(f"{job.student} has a mark but no feedback page: {type(error).__name__}: {error}")
            return b""

    def _shows(self, student: str, result: Result, review: str) -> bool:
        folder = self.ledger.layout.folder("feedback", student, self.ledger.name)
        pages = [folder / name for name in self.paper.pages]
        return result.review == review and all(p.is_file() and digest(p.read_bytes()) == result.page for p in pages)

    def _outdate(self, case: Case, outcome: Outcome) -> tuple[Case, dict[Cell, float]]:
        """Finds the manual marks that were given to an answer which a new hand-in has replaced."""
        ledger, entry, earlier = self.ledger, case.entry, case.result
        outdated = awaiting_another_look(earlier.outdated, entry) if earlier else {}
        if not entry.manual or (earlier and earlier.submission == case.digest):
            return case, outdated
        old = answers(read_notebooks(ledger.layout.folder("autograded", case.student, ledger.name)))
        new = answers(outcome.notebooks)
        scores = {(score.notebook, score.cell): score.points for score in outcome.scores}
        changed = {
            cell: points
            for cell, points in entry.manual.items()
            if (cell in old and old[cell] != new.get(cell))
            or (earlier and entry.grades[cell].auto_score != scores.get(cell))
        }
        if changed and not self.options.dry_run:
            ask_for_another_look(ledger.book, entry, changed)
        return replace(case, entry=replace(entry, flagged=entry.flagged | set(changed))), outdated | changed

    def _before(self, case: Case) -> Mark:
        """The mark as it was last given out: with the old scores and the old penalty."""
        if case.result:
            return with_penalty(self.ledger.by(case, case.result).mark, case.result.penalty * (case.settled is None))
        if case.entry.grades and case.settled is None:
            return with_penalty(self.ledger.by_gradebook(case).mark, case.entry.penalty)
        return self.ledger.standing(case).mark

    def _finish(self, case: Case, standing: Standing, before: Mark) -> None:
        self.marks.append(standing.mark)
        scores = (standing.scores or {}) if case.settled is None else {}
        self.zeros.update(cell for cell, points in scores.items() if points == 0)
        self.passed.update(cell for cell, points in scores.items() if points)
        if change := Change.between(before, standing.mark):
            self.changes.append(change)
        if not self.options.dry_run and (standing.scores is not None or case.entry.id):
            self.postings.append(self.ledger.posting(case, standing))
        if len(self.postings) >= BATCH or time.monotonic() > self.posted_at + POST_SECONDS:
            self.ledger.post(self.postings)
            self.postings, self.posted_at = [], time.monotonic()
        self.advance()


def review_key(review: Review, handin: HandIn) -> str:
    return digest(repr(review), digest_files(handin.stamps))
