"""Sending marks to the LMS. Only a mark that is final and published goes, so nothing else can become a zero there.

A round compares the marks as they are now with the record of what was sent. There is no queue to lose.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from assignments.internal import InputError
from grader._access.site import Site
from grader._course.locks import locked
from grader._course.site_settings import Lti
from grader._lti import facts, scores
from grader._lti.calls import LmsError
from grader._lti.lms_gradebook import LmsGradebook, resource_id
from grader._lti.members import lms_user
from grader._lti.scores import LmsScore
from grader._lti.status import Attention
from grader._marks.assessment import Assessment
from grader._marks.assessments import assessments

# "outdated": the LMS may hold an earlier mark, and there is no final one to put in its place.
State = Literal["in-lms", "to-send", "failed", "waiting", "outdated", "unlinked", "regrade"]
NEED_ATTENTION = ("failed", "outdated", "unlinked", "regrade")
MAX_ATTENTION = 200
# With no reply, or one of these, the fault is not in the one score. The round ends, and the next one goes on.
STOPPING_STATUSES = (None, 401, 429, 502, 503, 504)


@dataclass(frozen=True)
class MarkInLms:
    """Where one student's mark stands."""

    assessment: str
    student: str
    state: State
    points: float | None = None  # if final and published
    max_points: float | None = None
    detail: str = ""


@dataclass(frozen=True)
class PassbackReport:
    sent: int  # in this round
    problems: tuple[str, ...]
    lines: tuple[MarkInLms, ...]

    @property
    def unsent(self) -> list[MarkInLms]:
        """What the next round would send."""
        return [line for line in self.lines if line.state in ("to-send", "failed")]


def pass_back(
    site: Site,
    lms: Lti,
    only: Sequence[str] = (),
    dry_run: bool = False,
    again: bool = False,
    wait_after_failure: bool = False,
) -> PassbackReport:
    """`again` also sends what the LMS has confirmed. `wait_after_failure` delays retries."""
    with locked(site.root / ".lti", "the marks for the LMS"), site.holding_course():
        found = assessments(site.course, site.now(), site)
        if unknown := set(only) - {each.name for each in found}:
            known = ", ".join(each.name for each in found) or "nothing released"
            raise InputError(f"{min(unknown)} has no marks. This course has: {known}.")
        sender = _Sender(site, lms, wait_after_failure)
        lines: list[MarkInLms] = []
        for assessment in found:
            is_chosen = not only or assessment.name in only
            if is_chosen or not dry_run:  # the dashboard's summary covers them all
                lines += sender.lines_of(assessment, send=is_chosen and not dry_run, again=again and is_chosen)
        if not dry_run:
            _keep_summary(site, lms, sender.problems, lines)
    chosen = tuple(line for line in lines if not only or line.assessment in only)
    return PassbackReport(sender.sent, tuple(sender.problems), chosen)


class _Sender:
    """One round."""

    def __init__(self, site: Site, lms: Lti, wait_after_failure: bool) -> None:
        self.site, self.lms, self.wait_after_failure = site, lms, wait_after_failure
        self.gradebook = LmsGradebook(site, lms)
        self.sent = 0
        self.problems: list[str] = []
        self._stopped = False

    def lines_of(self, assessment: Assessment, send: bool, again: bool) -> list[MarkInLms]:
        """A fault in one assessment does not hold up the others."""
        try:
            last = scores.latest(self.site, self.lms, resource_id(assessment))
            final = self._final_scores(assessment)
        except InputError as error:
            self.problems.append(f"{assessment.name}: {error}")
            return []
        if again:
            last = {student: score for student, score in last.items() if student not in final}
        unsent = [each for each in final.values() if each.lms_user and not _is_in_lms(each, last.get(each.student))]
        needs_regrade = bool(unsent and assessment.warnings())
        is_due = any(self._is_due(each, last.get(each.student)) for each in unsent)
        if send and is_due and not needs_regrade and not self._stopped:
            try:
                self._send(assessment, [each for each in final.values() if each.lms_user], last)
            except InputError as error:
                self.problems.append(f"{assessment.name}: {error}")
                self._stopped = isinstance(error, LmsError) and error.status in STOPPING_STATUSES
        students = sorted(self.site.course.roster)
        return [_line(assessment.name, each, final.get(each), last.get(each), needs_regrade) for each in students]

    def _final_scores(self, assessment: Assessment) -> dict[str, LmsScore]:
        """By student. A withdrawn student is not on the roster, so has none."""
        found = {}
        for student in self.site.course.roster.values():
            mark = assessment.marks.get(student.id) if assessment.is_published(student.id) else None
            if mark and mark.status == "graded" and mark.points is not None and mark.max_points > 0:
                where = self.lms.lms_course, resource_id(assessment), student.id, lms_user(self.lms, student)
                found[student.id] = LmsScore(*where, line_item="", points=mark.points, max_points=mark.max_points)
        return found

    def _is_due(self, wanted: LmsScore, last: LmsScore | None) -> bool:
        if last is None or not _is_same_mark(wanted, last):
            return True
        return not last.confirmed and (not self.wait_after_failure or last.is_due(self.site.now()))

    def _send(self, assessment: Assessment, final: list[LmsScore], last: dict[str, LmsScore]) -> None:
        """Keeps `last` up to date. If the column was deleted or replaced, all of the marks go to the new one."""
        book = self.gradebook
        column = book.find_column(assessment) or book.add_column(assessment, final[0].max_points)
        earlier = scores.latest(self.site, self.lms, resource_id(assessment))
        final = [replace(wanted, line_item=column) for wanted in final]
        scores.add(self.site, [wanted for wanted in final if not _is_recorded(wanted, last.get(wanted.student))])
        last.update(scores.latest(self.site, self.lms, resource_id(assessment)))
        due = [last[wanted.student] for wanted in final if self._is_due(wanted, last[wanted.student])]
        for score in sorted(due, key=lambda each: each.tries):  # so that one which always hangs holds up no other
            at = _later_than(earlier.get(score.student), self.site.now())
            try:
                handed_in = assessment.handed_in(score.student)
                book.post_score(column, score.lms_user, score.points, score.max_points, at, handed_in)
            except LmsError as error:
                last[score.student] = scores.note_try(self.site, score, at, str(error))
                if error.status in STOPPING_STATUSES:
                    raise
            else:
                last[score.student] = scores.note_try(self.site, score, at, "")
                self.sent += 1


def _later_than(earlier: LmsScore | None, now: datetime) -> datetime:
    """Moodle refuses a score unless its time is later than the last one's in whole seconds, even on a retry."""
    return max(now, earlier.tried_at + timedelta(seconds=1)) if earlier and earlier.tried_at else now


def _is_same_mark(one: LmsScore, other: LmsScore) -> bool:
    return (one.lms_user, one.points, one.max_points) == (other.lms_user, other.points, other.max_points)


def _is_recorded(wanted: LmsScore, last: LmsScore | None) -> bool:
    return last is not None and last.line_item == wanted.line_item and _is_same_mark(wanted, last)


def _is_in_lms(wanted: LmsScore, last: LmsScore | None) -> bool:
    return last is not None and last.confirmed and _is_same_mark(wanted, last)


def _line(name: str, student: str, wanted: LmsScore | None, last: LmsScore | None, needs_regrade: bool) -> MarkInLms:
    if wanted is None:
        if last is None:
            return MarkInLms(name, student, "waiting")
        return MarkInLms(name, student, "outdated", detail=f"{last.points:g} / {last.max_points:g}")
    line = MarkInLms(name, student, "to-send", wanted.points, wanted.max_points)
    if not wanted.lms_user:
        return replace(line, state="unlinked")
    if _is_in_lms(wanted, last):
        return replace(line, state="in-lms")
    if needs_regrade:
        return replace(line, state="regrade")
    if last and last.error and _is_same_mark(wanted, last):
        return replace(line, state="failed", detail=last.error)
    return line


def _keep_summary(site: Site, lms: Lti, problems: Sequence[str], lines: Sequence[MarkInLms]) -> None:
    counts: dict[str, Counter[str]] = {}
    for line in lines:
        counts.setdefault(line.assessment, Counter())[line.state] += 1
    flagged = [line for state in NEED_ATTENTION for line in lines if line.state == state][:MAX_ATTENTION]
    attention = [vars(Attention(line.student, line.state, line.detail, line.assessment)) for line in flagged]
    summary = {"at": site.now().isoformat(), "problem": "\n".join(problems), "attention": attention, "counts": counts}
    facts.remember(site, f"passback {lms.lms_course}", summary)
