"""What the next `gabarito grade` would do, found without running anything."""

from dataclasses import dataclass

from grader._course.folder import Course
from grader._homework.ledger import Ledger
from grader._homework.run.grade import review_key
from grader._homework.run.inputs import Paper


@dataclass(frozen=True)
class Stale:
    ungraded: tuple[str, ...]  # students whose hand-in is new
    marks: tuple[str, ...]  # students who were marked against exercises, tests or limits that have since changed
    pages: tuple[str, ...]  # students whose feedback lacks a later mark, comment or deadline


def stale(course: Course, name: str) -> Stale:
    ledger = Ledger.read(course, name)
    papers = [Paper.read(ledger, sandboxed) for sandboxed in (True, False)]
    ungraded, marks, pages = [], [], []
    for case in map(ledger.case, sorted(ledger.submitters)):
        if not case.handin or case.handin.problem:
            continue
        if not case.result or case.result.submission != case.digest:
            mark = ledger.standing(case).mark  # stock nbgrader may have graded it
            if mark.status == "unmarked" and mark.provisional is None:
                ungraded.append(case.student)
            continue
        review = ledger.review(case, ledger.by(case, case.result).mark.penalty)
        if case.settled is None and not any(x.tests(x.job(case, {})) == case.result.tests for x in papers):
            marks.append(case.student)
        elif case.result.review != review_key(review, case.handin):
            pages.append(case.student)
    return Stale(tuple(ungraded), tuple(marks), tuple(pages))
