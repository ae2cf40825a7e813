"""A released assignment, which is the one place to ask for a student's mark in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from assignments.internal import InputError
from grader._course.contents import digest_files
from grader._course.folder import Course, open_course
from grader._course.handins import read_handin
from grader._course.issued import Plan, issued_path, owners, read_plan, released
from grader._course.late import Penalty, penalty_rule
from grader._course.marks import Mark, Status
from grader._course.nbconfig import AUTOGRADE
from grader._course.roster import MAX_ID_BYTES, Student, no_such_student
from grader._course.timestamps import TIMESTAMP, read_timestamp
from grader._homework import lost_gradebook, solutions
from grader._homework.autograded import made_from, read_notebooks
from grader._homework.calculation import CalculatedMark, Timing, calculate_mark, settled_mark, with_penalty
from grader._homework.decision_log import DecisionLog
from grader._homework.record import StudentRecord
from grader._homework.results import Result, read_result
from grader._judge.job import Outcome, Score
from grader._keys import Keys
from grader._nbgrader.deadlines import Deadlines, section_deadline
from grader._nbgrader.gradebook import NO_ROWS, AssignmentRows, Gradebook, StudentRows
from grader._nbgrader.posting import Posting


def refuse_if_quiz(course: Course, name: str) -> None:
    """For a command that is about notebooks, and found none of this name."""
    if name in course.settings.quizzes:
        raise InputError(
            f"{name} is a quiz, and this command is for notebooks. A quiz needs no release and no grading: "
            "`gabarito quiz` serves and marks it, and its dashboard gives extra time and changes marks."
        )


def assignment_names(course: Course) -> list[str]:
    """Those that have been released."""
    return sorted({*Gradebook(course.paths).assignment_names(), *released(course.root)})


def assignment_title(course: Course, name: str, plan: Plan | None) -> str:
    return course.settings.assignment(name).title or (plan.title if plan else name)


def enrolled(course: Course) -> dict[str, Student]:
    """The roster, or in a course without one the gradebook's students."""
    return course.roster if course.everyone else Gradebook(course.paths).students()


@dataclass(frozen=True)
class Assignment:
    """Each fact is read when it is first needed. Open the assignment again to see later changes."""

    course: Course
    name: str
    book: Gradebook
    listing: AssignmentRows
    only: str | None  # the one student whom it was opened for
    keys: Keys

    @classmethod
    def open(cls, course: Course, name: str, only: str | None = None, now: datetime | None = None) -> "Assignment":
        """For `only` one student, nothing that it reads grows with the class."""
        book = Gradebook(course.paths)
        listing = book.listing(name)
        if listing and listing.masters:
            return cls(course, name, book, listing, only, Keys(course, now or datetime.now(UTC), only))
        lost_gradebook.refuse_if_graded(course, name)
        refuse_if_quiz(course, name)
        known = ", ".join(other for other in book.assignment_names() if other != name) or "none"
        is_gabarito_course = released(course.root) or course.roster
        command = "gabarito release" if is_gabarito_course else "nbgrader generate_assignment"
        raise InputError(
            f"The gradebook has no assignment {name!r} (it has: {known}). "
            f"Check the name, or run `{command} {name}` first."
        )

    def with_latest_settings(self) -> "Assignment":
        """Call after waiting for the lock of the results: whoever had it may have granted an extension."""
        with suppress(InputError):  # while course.toml has a mistake, the site goes on with its last good settings
            course = open_course(self.course.root)
            if course.settings != self.course.settings:
                return Assignment.open(course, self.name, self.only)
        return self

    @cached_property
    def plan(self) -> Plan | None:
        """None for a plain nbgrader assignment."""
        return read_plan(self.course.root, self.name)

    @property
    def title(self) -> str:
        return assignment_title(self.course, self.name, self.plan)

    @property
    def max_points(self) -> float:
        return sum(self.listing.max_points.values())

    @cached_property
    def deadlines(self) -> Deadlines:
        return Deadlines.read(self.course, self.name, self.only)

    def deadline_without_extension(self, student: str) -> datetime | None:
        return section_deadline(self.course, self.name, student) or self.deadlines.due

    @cached_property
    def late_rule(self) -> Penalty | None:
        return penalty_rule(self.course, self.name, self.course.paths.config)

    @cached_property
    def log(self) -> DecisionLog:
        return DecisionLog(self.course.root, self.name)

    @cached_property
    def enrolled(self) -> dict[str, Student]:
        return self.course.roster if self.course.everyone else self.book.students(self.only)

    @cached_property
    def students(self) -> list[str]:
        """Everyone who is enrolled or has handed in, by id. A withdrawn student's folder does not count."""
        return sorted({*self.enrolled, *filter(self.course.includes, self.course.paths.submitters(self.name))})

    def require(self, student: str) -> None:
        if not self.course.includes(student):
            raise InputError(f"{student} is withdrawn. `gabarito roster withdraw {student} --undo` takes them back.")
        if student not in self.enrolled and student not in self.course.paths.submitters(self.name):
            raise no_such_student(student)

    def result_path(self, student: str) -> Path:
        return self.course.paths.result(student, self.name)

    def autograded(self, student: str) -> Path:
        return self.course.paths.folder("autograded", student, self.name)

    def record(self, student: str) -> StudentRecord:
        return self._record(student, self.book.student_rows(self.listing, [student]).get(student, NO_ROWS))

    def records(self, students: Sequence[str] | None = None) -> Iterator[StudentRecord]:
        """One at a time, since each holds a hand-in's files. By default, the whole class."""
        rows = self.book.student_rows(self.listing, [self.only] if self.only else None)
        for student in self.students if students is None else students:
            yield self._record(student, rows.get(student, NO_ROWS))

    def marks(self) -> list[Mark]:
        return [self.mark(record).mark for record in self.records()]

    def mark(self, record: StudentRecord) -> CalculatedMark:
        """The mark by whichever tool graded last, with today's manual marks and late policy. Nothing is run."""
        handin, student = record.handin, record.student
        settle, why = record.settlement
        if settle.points is not None:
            return settled_mark(student, settle.points, why, self.listing.max_points, record.rows, self.timing(record))
        if handin and handin.problem:
            held = self._no_mark(record, "needs-review", handin.problem)
            if handin.inaccessible or not record.rows.grades:
                return held
            return CalculatedMark(held.mark, self.timing(record), scores={})  # an earlier hand-in's no longer count
        if record.result and not self._stock_graded_last(student, record.result):
            if not handin:
                return self._no_mark(record, "missing", "Was graded, but the submission is no longer there.")
            if record.current_result:
                return self.mark_from_result(record, record.result)
            return self._no_mark(record, "unmarked", f"Changed since it was graded. Run `gabarito grade {self.name}`.")
        if record.rows.grades:
            folder = self.autograded(student)
            graded_by_stock = made_from(handin, folder, self.listing.notebooks) if handin else folder.is_dir()
            if graded_by_stock:
                return self.mark_from_gradebook(record)
        if handin:
            return self._no_mark(record, "unmarked", f"Not graded yet. Run `gabarito grade {self.name}`.")
        submitted = self.course.submitted(student, self.name)
        if (stray := Path(f"{submitted}.ipynb")).is_file():
            reason = f"{stray.name} lies beside the folder {submitted.name}/. Move it inside."
            return self._no_mark(record, "missing", reason)
        return self._no_mark(record, "missing", "")

    def mark_from_result(self, record: StudentRecord, result: Result) -> CalculatedMark:
        """The mark if `result` is the marking of the student's hand-in."""
        if record.settled_points is not None:
            return self.mark(record)
        outcome, worth, timing = result.outcome, self.listing.max_points, self.timing(record)
        found = calculate_mark(record.student, outcome, record.rows, worth, timing, self.late_rule, result.outdated)
        mark = lost_gradebook.held_if_marks_were_lost(found.mark, result, record.rows, self.listing)
        mark = solutions.held_if_after_keys(self.course, self.name, mark, record.digest, timing.handed_in)
        if owner := self.owner_of_copy(outcome):
            mark = replace(mark, reason=f"{mark.reason} It belongs to {owner}.")
        return replace(found, mark=mark)

    def owner_of_copy(self, outcome: Outcome) -> str | None:
        """Whose handout was handed in, if it was a classmate's."""
        return self.variant_owners.get(outcome.carried_variant) if outcome.carried_variant else None

    def mark_from_gradebook(self, record: StudentRecord) -> CalculatedMark:
        """The mark by the scores that stock nbgrader wrote. With no late policy of ours, its penalties stand too."""
        rows, worth = record.rows, self.listing.max_points
        scores = tuple(Score(*cell, worth[cell], row.auto_score) for cell, row in rows.grades.items())
        timing = self.timing(record)
        timing = replace(timing, handed_in=timing.handed_in or rows.timestamp)
        found = calculate_mark(
            record.student, Outcome("graded", scores=scores), rows, worth, timing, self.late_rule, {}
        )
        if not self.late_rule and rows.penalty and timing.seconds_late:
            penalties = {name: row.late_submission_penalty or 0.0 for name, row in rows.notebooks.items()}
            found = replace(found, mark=with_penalty(found.mark, rows.penalty), penalties=penalties)
        mark = solutions.held_if_after_keys(self.course, self.name, found.mark, record.digest, timing.handed_in)
        return replace(found, mark=mark, scores=None)

    def timing(self, record: StudentRecord) -> Timing:
        deadline = self.deadlines.of(record.student)
        try:
            return Timing(read_timestamp(record.stamps.get(TIMESTAMP, b"")), deadline)
        except InputError as error:
            return Timing(None, deadline, str(error))

    def postings(self, record: StudentRecord, found: CalculatedMark) -> list[Posting]:
        """What the gradebook should say of the student. One who has neither scores nor rows gets none."""
        if found.scores is None and not record.rows.id:
            return []
        extension = self.deadlines.extensions.get(record.student)
        unanswered = record.result.outcome.unanswered if record.result else ()
        return [Posting(record.student, found.timing.handed_in, extension, found.penalties, found.scores, unanswered)]

    def _record(self, student: str, rows: StudentRows) -> StudentRecord:
        handin = read_handin(self.course, student, self.name)
        if handin and (problem := self._problem_with_id(student)):
            fits_a_file_name = len(student.encode(errors="replace")) <= MAX_ID_BYTES
            decisions = self.log.of(student) if fits_a_file_name else ()
            return StudentRecord(student, replace(handin, problem=problem), None, rows, decisions)
        return StudentRecord(student, handin, read_result(self.result_path(student)), rows, self.log.of(student))

    def _problem_with_id(self, student: str) -> str:
        """Why a folder of this name cannot be marked, whatever it holds."""
        if not student.isprintable() or len(student.encode()) > MAX_ID_BYTES:
            return "The name of this folder cannot be a student's id. Rename it."
        if student not in self.enrolled and not self.course.paths.config.get(AUTOGRADE, "create_student", True):
            return "Not in the gradebook, and Autograde.create_student is off. Enrol them."
        if self.plan and not issued_path(self.course.root, self.name, student).is_file():
            return (
                f"Nothing was issued to this id. If it is right, enrol them and run `gabarito release {self.name}`; "
                "if not, rename the folder in submitted/."
            )
        return ""

    def _no_mark(self, record: StudentRecord, status: Status, reason: str) -> CalculatedMark:
        """The student's rows in the gradebook stay as they are."""
        penalties = {name: row.late_submission_penalty for name, row in record.rows.notebooks.items()}
        mark = Mark(record.student, status, self.max_points, reason=reason)
        return CalculatedMark(mark, Timing(record.rows.timestamp), penalties)

    def _stock_graded_last(self, student: str, result: Result) -> bool:
        """Notebooks other than the result's own come from stock nbgrader, unless a run was killed while writing."""
        notebooks = read_notebooks(self.autograded(student))
        are_not_ours = bool(notebooks) and digest_files(notebooks) != result.autograded
        return are_not_ours and not self.unfinished(student).exists()

    def unfinished(self, student: str) -> Path:
        """An empty file that exists while the student's result and notebooks are being replaced."""
        return self.result_path(student).with_suffix(".unfinished")

    @cached_property
    def variant_owners(self) -> dict[str, str]:
        return owners(self.course.root, self.name)
