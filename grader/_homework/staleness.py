"""What the next `gabarito grade` would do, found without running anything."""

from dataclasses import dataclass

from grader._homework.assignment import Assignment
from grader._homework.run.feedback import review_digest, review_of
from grader._homework.run.inputs import ClassInputs


@dataclass(frozen=True)
class OutOfDate:
    ungraded: tuple[str, ...]  # students whose hand-in is new
    marks: tuple[str, ...]  # students who were marked against exercises, tests or limits that have since changed
    pages: tuple[str, ...]  # students whose feedback lacks a later mark, comment or deadline


def stale(assignment: Assignment) -> OutOfDate:
    with_and_without_sandbox = [ClassInputs.read(assignment, sandboxed) for sandboxed in (True, False)]
    ungraded, marks, pages = [], [], []
    for record in assignment.records():
        if not record.can_be_graded:
            continue
        result = record.current_result
        if result is None:
            mark = assignment.mark(record).mark  # stock nbgrader may have graded it
            if mark.status == "unmarked" and mark.provisional is None:
                ungraded.append(record.student)
            continue
        review = review_of(assignment, record, assignment.mark_from_result(record, result).mark.penalty)
        tests = [inputs.tests(inputs.job(record)) for inputs in with_and_without_sandbox]
        if record.settled_points is None and result.tests not in tests:
            marks.append(record.student)
        elif result.review != review_digest(review, record):
            pages.append(record.student)
    return OutOfDate(tuple(ungraded), tuple(marks), tuple(pages))
