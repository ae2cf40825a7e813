"""The one function through which staff change a student's mark or deadline in an assignment."""

from dataclasses import replace
from datetime import UTC, datetime

from assignments.internal import InputError
from grader._course.editing import set_setting
from grader._course.folder import Course, open_course
from grader._course.locks import locked
from grader._course.marks import Mark, Outdated
from grader._course.roster import check_reason
from grader._course.toml_tables import is_name
from grader._homework.assignment import Assignment
from grader._homework.decision_log import Change, Decision, Extend, MarkByHand, Settle
from grader._homework.record import StudentRecord
from grader._homework.run.feedback import redraw_feedback
from grader._nbgrader.posting import post, post_hand_mark

MAX_TEXT = 10_000  # characters in a comment


def decide(course: Course, name: str, student: str, change: Change, *, who: str, why: str, seen: str) -> Mark:
    """Makes the change, records it, and brings the gradebook and the feedback up to date. No student code runs.

    `seen` is the `StudentRecord.version` that the person decided on: the cell's, for a mark by hand. If it is no
    longer current, `Outdated` is raised and nothing changes.
    """
    assignment = Assignment.open(course, name, only=student)
    assignment.require(student)
    check_reason(why)
    with locked(course.paths.results(name), name):
        assignment = assignment.with_latest_settings()
        before = assignment.record(student)
        if seen != before.version(change.cell if isinstance(change, MarkByHand) else None):
            raise Outdated
        match change:
            case Settle():
                _check_settlement(assignment, before, change)
            case MarkByHand():
                _mark_by_hand(assignment, before, change)
            case Extend():
                _extend(assignment, student, change.until)
                assignment = Assignment.open(open_course(course.root), name, only=student)
        assignment.log.add(student, Decision(change, before.digest, who, datetime.now(UTC), why))

        record = assignment.record(student)
        found = assignment.mark(record)
        if found.scores is None and before.settled_points is not None:
            found = replace(found, scores={}, penalties={})  # takes the settled points out of the gradebook
        assignment.deadlines.post(assignment.book, assignment.listing)
        post(assignment.book, assignment.listing, assignment.postings(record, found))
        record = assignment.record(student)
        # A penalty that grows with the points given by hand is no change of its own, as that of an extension is.
        redraw_feedback(assignment, record, note_penalty=isinstance(change, MarkByHand))
        return assignment.mark(record).mark


def _check_settlement(assignment: Assignment, record: StudentRecord, change: Settle) -> None:
    student, result = record.student, record.current_result
    if change == Settle() and record.settlement[0] == Settle():
        raise InputError(f"Nothing was settled for {student} in {assignment.name}.")
    if change.points is not None and not 0 <= change.points <= assignment.max_points + 1e-9:
        raise InputError(f"--points must be from 0 to {assignment.max_points:g}.")
    newer_than_its_result = record.can_be_graded and record.result and not result
    if change.points is not None and newer_than_its_result:
        raise Outdated(f"{student} has handed in again. Run `gabarito grade {assignment.name}` before you decide.")
    if change.accept and not record.is_held_as_someone_elses:
        raise InputError(f"{student} is not held for handing in someone else's notebook. Use --points.")


def _mark_by_hand(assignment: Assignment, record: StudentRecord, change: MarkByHand) -> None:
    worth = assignment.listing.max_points.get(change.cell)
    if worth is None:
        raise InputError(f"{assignment.name} has no question {change.cell[1]!r}.")
    if change.points is not None and not 0 <= change.points <= worth + 1e-9:
        raise InputError(f"Give {change.cell[1]} from 0 to {worth:g} points.")
    if len(change.comment or "") > MAX_TEXT:
        raise InputError(f"The comment is over {MAX_TEXT:,} characters. Shorten it.")
    # Ticks that are on record follow their rubric at any time, since they may come to count again.
    new_judgement = change.cause != "rubric"
    if new_judgement and record.settled_points is not None:
        raise InputError("The whole mark was settled, so these points would not count. Undo that first.")
    if change.cell not in record.rows.grades or (new_judgement and record.result and not record.current_result):
        raise Outdated("The latest hand-in is not graded yet, so nothing was saved. Mark it once it is graded.")
    post_hand_mark(assignment.book, record.rows, change.cell, change.points, change.comment)


def _extend(assignment: Assignment, student: str, until: datetime) -> None:
    course, name, due = assignment.course, assignment.name, assignment.deadline_without_extension(student)
    if not is_name(name):
        raise InputError(f"course.toml cannot name {name!r}. Grant the extension in nbgrader's formgrader.")
    if due is None:
        raise InputError(f"{name} has no deadline to extend. Set `due` under [assignments.{name}] in course.toml.")
    if course.moment(until) < due:
        raise InputError(
            f"That is before the deadline without an extension, {due.astimezone(course.zone):%Y-%m-%d %H:%M %Z}."
        )
    set_setting(course, ("assignments", name, "extensions"), student, until)
