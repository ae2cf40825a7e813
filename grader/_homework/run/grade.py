"""One run of `gabarito grade`."""

import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property, partial

from assignments.internal import InputError
from grader._course.contents import digest_files
from grader._course.folder import Course
from grader._course.locks import locked
from grader._course.marking_rule import adopt_newest_rule
from grader._course.marks import Mark
from grader._course.nbconfig import COURSE, refuse_unsupported_settings
from grader._homework import solutions, version_marks
from grader._homework.assignment import Assignment
from grader._homework.autograded import answers, read_notebooks
from grader._homework.calculation import CalculatedMark, awaiting_another_look, with_penalty
from grader._homework.lost_gradebook import with_hand_marks_noted
from grader._homework.record import StudentRecord
from grader._homework.results import Result
from grader._homework.run import feedback
from grader._homework.run.inputs import ClassInputs
from grader._homework.run.model import ModelSolution
from grader._homework.run.outputs import write_autograded, write_files
from grader._homework.run.report import GradingReport, MarkChange
from grader._homework.run.sandbox_setup import sandbox_setup
from grader._homework.run.task import Done, Engine, Task, render
from grader._homework.run.warnings import FailedTests, stray_settings
from grader._homework.run.workers import cores, run_here
from grader._judge.job import Job, Outcome, Review
from grader._judge.masters import refuse_unsupported
from grader._nbgrader.gradebook import CellKey
from grader._nbgrader.posting import BATCH, Posting, ask_for_another_look, post
from grader._sandbox import Sandbox, SandboxUnavailable, unavailable

# Takes a title and the number of students, and gives a function to call as each is finished.
ProgressBar = Callable[[str, int], AbstractContextManager[Callable[[], None]]]

POST_SECONDS = 2


@dataclass(frozen=True)
class Options:
    students: tuple[str, ...] = ()  # none means everyone
    jobs: int | None = None
    force: bool = False
    sandbox: bool = True
    scheduler: str | None = None
    dry_run: bool = False
    newest_rule: bool = False


def grade(
    course: Course,
    name: str,
    options: Options | None = None,
    progress: ProgressBar | None = None,
    engine: Engine | None = None,
    prepared: Sandbox | None = None,
) -> GradingReport:
    """An `engine` replaces the workers that the options ask for. A student whose task it drops stays as they were.

    The workers share a `prepared` sandbox, which saves each from warming up its own.
    """
    options = options or Options()
    if options.newest_rule and options.students and not options.dry_run:
        raise InputError("A marking rule holds for the whole class. Leave out --student.")
    refuse_unsupported_settings(course.paths.config)
    only = options.students[0] if len(options.students) == 1 else None
    assignment = Assignment.open(course, name, only)
    refuse_unsupported(assignment.listing.masters)
    engine = engine or _engine(assignment, options, prepared)
    with nullcontext() if options.dry_run else locked(course.paths.results(name), name):
        assignment = assignment.with_latest_settings()
        students = _chosen(assignment, options.students)
        inputs = ClassInputs.read(assignment, options.sandbox)
        if options.newest_rule and options.dry_run:
            inputs = replace(inputs, newest_rule=True)
        elif options.newest_rule:
            adopt_newest_rule(course.root, name)
        with progress(name, len(students)) if progress else nullcontext(lambda: None) as advance:
            run = _Run(assignment, inputs, options, advance)
            return run.grade(students, engine)


def _chosen(assignment: Assignment, asked: tuple[str, ...]) -> list[str]:
    """Those asked for, or else everyone whom `nbgrader_config.py` does not leave out."""
    for student in asked:
        assignment.require(student)
    config = assignment.course.paths.config
    pattern, excluded = config.get(COURSE, "student_id", "*"), config.get(COURSE, "student_id_exclude", "").split(",")
    return sorted(set(asked)) or [id for id in assignment.students if fnmatchcase(id, pattern) and id not in excluded]


def _engine(assignment: Assignment, options: Options, prepared: Sandbox | None) -> Engine:
    setup = sandbox_setup(assignment.course, options.sandbox)
    if options.scheduler:
        from grader._homework.run.cluster import run_on_cluster

        return partial(run_on_cluster, setup, options.scheduler)
    if options.sandbox and (why := unavailable()):
        raise SandboxUnavailable(why)
    return partial(run_here, setup, options.jobs or cores(), prepared=prepared)


def _points_by_cell(outcome: Outcome) -> dict[CellKey, float | None]:
    return {(score.notebook, score.cell): score.points for score in outcome.scores}


def _overtaken(manual: Mapping[CellKey, float], before: Outcome, after: Outcome) -> dict[CellKey, float]:
    """Marks by hand that raised an automatic score, and are below it now that the exercise is fixed."""
    old, new = _points_by_cell(before), _points_by_cell(after)
    return {
        cell: points
        for cell, points in manual.items()
        if (was := old.get(cell)) is not None and was <= points < (new.get(cell) or 0.0)
    }


@dataclass
class _Run:
    assignment: Assignment
    inputs: ClassInputs
    options: Options
    advance: Callable[[], None]
    running: dict[str, tuple[StudentRecord, Task]] = field(default_factory=dict)
    postings: list[Posting] = field(default_factory=list)
    posted_at: float = field(default_factory=time.monotonic)
    marks: list[Mark] = field(default_factory=list)
    changes: list[MarkChange] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failed_tests: FailedTests = field(default_factory=FailedTests)
    graded: int = 0
    skipped: int = 0

    @cached_property
    def model(self) -> ModelSolution:
        return ModelSolution.read(self.assignment)

    def grade(self, students: list[str], engine: Engine) -> GradingReport:
        assignment, options = self.assignment, self.options
        if not options.dry_run:
            assignment.deadlines.post(assignment.book, assignment.listing)
        try:
            with closing(engine(filter(None, map(self._task_for, assignment.records(students))))) as finished:
                for done in finished:
                    self._receive(done)
        finally:
            self._post()
        whole_class = not assignment.only and students == assignment.students
        if whole_class and not options.dry_run:
            assignment.deadlines.forget_old_copies()
        warnings = [] if assignment.only else stray_settings(assignment)
        warnings += solutions.warnings(assignment.keys, assignment.name, students)
        return GradingReport(
            assignment=assignment.name,
            marks=sorted(self.marks, key=lambda mark: mark.student),
            names={id: assignment.enrolled[id].name for id in students if id in assignment.enrolled},
            graded=self.graded,
            skipped=self.skipped,
            changes=sorted(self.changes, key=lambda change: change.student),
            warnings=[*warnings, *self.warnings, *self.failed_tests.warnings(assignment.listing)],
            dry_run=options.dry_run,
            sandboxed=options.sandbox,
        )

    def _task_for(self, record: StudentRecord) -> Task | None:
        """The work that this student needs. One who needs none is finished here."""
        assignment, result, dry_run = self.assignment, record.result, self.options.dry_run
        if not record.can_be_graded:
            if record.handin and not record.handin.inaccessible and not dry_run:
                feedback.save_page(assignment, record, b"")
            found = assignment.mark(record)
            self._finish(record, found, found.mark)
            return None
        job = self.inputs.job(record)
        notebooks = read_notebooks(assignment.autograded(record.student)) if result else {}
        key = record.digest, self.inputs.tests(job), digest_files(notebooks)
        if self.options.force or not result or result.outcome.retry or key != result.key:
            # A late hand-in's page needs the penalty, and so the mark: it is rendered when that arrives.
            on_time = not assignment.timing(record).seconds_late
            review_in_advance = feedback.review_of(assignment, record, 0.0) if on_time and not dry_run else None
            task = Task(job, review_in_advance, model=self.model)
        else:
            self.skipped += 1
            found = assignment.mark_from_result(record, result)
            review = feedback.review_of(assignment, record, found.mark.penalty)
            awaited = version_marks.awaits_instant_mark(assignment.course, assignment.name, record)
            if dry_run or (not awaited and feedback.is_current(assignment, record, result, review)):
                self._finish(record, found, self._mark_before(record))
                return None
            task = Task(job, review, replace(result.outcome, notebooks=notebooks))
        self.running[record.student] = record, task
        return task

    def _receive(self, done: Done) -> None:
        assignment = self.assignment
        record, task = self.running.pop(done.student)
        outcome, earlier, before = done.outcome, record.current_result, self._mark_before(record)
        if task.outcome is None:
            self.graded += 1
        if done.warning and done.warning not in self.warnings:
            self.warnings.append(done.warning)
        tests = self.inputs.tests(task.job)
        if outcome.retry and earlier and not earlier.outcome.retry and earlier.tests == tests:
            self.warnings.append(f"{record.student} keeps the earlier mark. {outcome.reason}")
            self._finish(record, assignment.mark_from_result(record, earlier), before)
            return
        record, outdated = self._find_outdated_marks(record, outcome)
        result = Result(record.digest, tests, outcome, digest_files(outcome.notebooks), outdated=outdated)
        result = with_hand_marks_noted(result, record.result, record.rows, assignment.listing)
        record = replace(record, result=result)
        found = assignment.mark_from_result(record, result)
        if not self.options.dry_run:
            try:
                self._store(record, result, task, done, found.mark.penalty)
            except PermissionError as error:  # one student's folder must not stop the class
                self.warnings.append(f"Not all files of {record.student} were written: {error}")
        self._finish(record, found, before)

    def _store(self, record: StudentRecord, result: Result, task: Task, done: Done, penalty: float) -> None:
        assignment, paths = self.assignment, self.assignment.course.paths
        review = feedback.review_of(assignment, record, penalty)
        page = done.page if done.page and review == task.review else self._render(task.job, done.outcome, review)
        # Before the result, so that after a kill in between the hand-in is still waiting.
        noted = version_marks.note_mark(assignment.course, assignment.name, record, done.outcome)
        if noted and noted.instant:
            automatic = feedback.automatic_only(review)
            shown = page if automatic == review else self._render(task.job, done.outcome, automatic)
            version_marks.save_page(assignment.course, record.student, assignment.name, noted.version, shown)
        assignment.unfinished(record.student).touch()
        feedback.save_result(assignment, record, replace(result, penalty=penalty), review, page)
        if task.outcome is None:
            write_autograded(paths, task.job, done.outcome.notebooks, record.stamps)
        elif done.outcome.notebooks:
            write_files(paths, assignment.autograded(record.student), record.stamps)
        assignment.unfinished(record.student).unlink()
        feedback.save_page(assignment, record, page)

    def _render(self, job: Job, outcome: Outcome, review: Review) -> bytes:
        try:
            return render(job, outcome, review)
        except Exception as error:
            self.warnings.append(f"{job.student} has a mark but no feedback page: {type(error).__name__}: {error}")
            return b""

    def _find_outdated_marks(
        self, record: StudentRecord, outcome: Outcome
    ) -> tuple[StudentRecord, dict[CellKey, float]]:
        """Finds the manual marks that need another look, and flags them."""
        rows, earlier = record.rows, record.result
        outdated = awaiting_another_look(earlier.outdated, rows) if earlier else {}
        if not rows.manual:
            return record, outdated
        if record.current_result:
            changed = _overtaken(rows.manual, record.current_result.outcome, outcome)
        else:
            changed = self._given_to_replaced_answers(record, outcome)
        if changed and not self.options.dry_run:
            ask_for_another_look(self.assignment.book, rows, changed)
        return replace(record, rows=replace(rows, flagged=rows.flagged | set(changed))), outdated | changed

    def _given_to_replaced_answers(self, record: StudentRecord, outcome: Outcome) -> dict[CellKey, float]:
        old = answers(read_notebooks(self.assignment.autograded(record.student)))
        new, scores = answers(outcome.notebooks), _points_by_cell(outcome)
        return {
            cell: points
            for cell, points in record.rows.manual.items()
            if (cell in old and old[cell] != new.get(cell))
            or (record.result and record.rows.grades[cell].auto_score != scores.get(cell))
        }

    def _mark_before(self, record: StudentRecord) -> Mark:
        """The mark as it was last given out: with the old scores and the old penalty."""
        if record.settled_points is None:
            if record.result:
                return with_penalty(self.assignment.mark_from_result(record, record.result).mark, record.result.penalty)
            if record.rows.grades:
                return with_penalty(self.assignment.mark_from_gradebook(record).mark, record.rows.penalty)
        return self.assignment.mark(record).mark

    def _finish(self, record: StudentRecord, found: CalculatedMark, before: Mark) -> None:
        self.marks.append(found.mark)
        if found.scores and record.settled_points is None:
            self.failed_tests.count(found.scores)
        if change := MarkChange.between(before, found.mark):
            self.changes.append(change)
        if not self.options.dry_run:
            self.postings += self.assignment.postings(record, found)
        if len(self.postings) >= BATCH or time.monotonic() > self.posted_at + POST_SECONDS:
            self._post()
        self.advance()

    def _post(self) -> None:
        postings, self.postings = self.postings, []
        post(self.assignment.book, self.assignment.listing, postings)
        self.posted_at = time.monotonic()
