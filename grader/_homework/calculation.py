"""The rule that turns automatic scores, a person's marks and the clock into one student's mark."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from grader._course.late import Penalty
from grader._course.marks import DECIMALS, Mark, question_points, total
from grader._feedback import duration
from grader._judge.job import Outcome
from grader._keys.telling import some_of
from grader._nbgrader.gradebook import CellKey, StudentRows


@dataclass(frozen=True)
class Timing:
    handed_in: datetime | None = None
    deadline: datetime | None = None
    problem: str = ""  # why the time of the hand-in is unknown

    @property
    def seconds_late(self) -> float:
        return max(0.0, (self.handed_in - self.deadline).total_seconds()) if self.handed_in and self.deadline else 0.0

    def in_doubt(self, rule: Penalty | None) -> bool:
        return bool(self.problem and self.deadline and rule)


@dataclass(frozen=True)
class CalculatedMark:
    """A mark, and what the gradebook should hold for it."""

    mark: Mark
    timing: Timing = Timing()
    penalties: Mapping[str, float] = field(default_factory=dict)  # by notebook
    scores: Mapping[CellKey, float | None] | None = None  # None leaves the gradebook's alone


def calculate_mark(
    student: str,
    outcome: Outcome,
    rows: StudentRows,
    max_points: Mapping[CellKey, float],
    timing: Timing,
    rule: Penalty | None,
    outdated: Mapping[CellKey, float],
) -> CalculatedMark:
    """A cell earns its manual mark or else its automatic one, plus extra credit. One with neither is never a zero."""
    scores = {(score.notebook, score.cell): score.points for score in outcome.scores} or dict.fromkeys(max_points)
    possible = sum(score.max_points for score in outcome.scores) if outcome.scores else sum(max_points.values())
    manual, extra = rows.manual, rows.extra_credit
    points = {cell: question_points(score, manual.get(cell), extra.get(cell, 0.0)) for cell, score in scores.items()}
    undecided = [cell for cell in points if points[cell] is None]
    penalties = _penalties(student, points, timing, rule)
    penalty = total(penalties.values())
    earned = total(points.values(), penalty)
    recheck = awaiting_another_look(outdated, rows)
    mark = Mark(
        student,
        "graded",
        round(possible, DECIMALS),
        provisional=earned if len(undecided) < len(scores) else None,
        penalty=penalty,
        repairs=tuple(note.text() for note in outcome.repairs),
        mistakes=outcome.mistakes,
    )
    if outcome.held(manual):
        mark = mark.put_on_hold(outcome.reason)
    elif timing.in_doubt(rule):
        mark = mark.put_on_hold(timing.problem)
    elif undecided:
        mark = replace(mark, status="unmarked", reason=f"To mark by hand: {_names(undecided)}.")
    elif recheck:
        reason = f"The answer or its automatic score changed after it was marked. Confirm: {_names(list(recheck))}."
        mark = replace(mark, status="unmarked", reason=reason)
    else:
        mark = replace(mark, points=earned, provisional=None, reason=_timing_note(timing, rule))
    reason = " ".join(filter(None, (mark.reason, *outcome.remarks)))
    return CalculatedMark(replace(mark, reason=reason), timing, penalties, scores)


def awaiting_another_look(outdated: Mapping[CellKey, float], rows: StudentRows) -> dict[CellKey, float]:
    """Those marks of an earlier answer that nobody has since changed or confirmed."""
    return {cell: old for cell, old in outdated.items() if cell in rows.flagged and rows.manual.get(cell) == old}


def settled_mark(
    student: str, points: float, why: str, max_points: Mapping[CellKey, float], rows: StudentRows, timing: Timing
) -> CalculatedMark:
    """The gradebook has no place for a whole mark, so its cells are made to add up to `points`.

    The cells that nobody marked share what is left. Where they cannot, the difference goes in as a penalty, which
    leaves the marks given by hand as they are.
    """
    manual = rows.manual
    left = points - sum(manual.values()) - sum(rows.extra_credit.values())
    room = sum(worth for cell, worth in max_points.items() if cell not in manual)
    shared = min(max(left, 0.0), room)
    scores = {cell: shared * worth / room if room and cell not in manual else 0.0 for cell, worth in max_points.items()}
    excess = round(shared - left, DECIMALS)
    first_notebook = min((notebook for notebook, _ in max_points), default="")
    mark = Mark(student, "graded", sum(max_points.values()), points, reason=f"Settled by the instructor. {why}".strip())
    return CalculatedMark(mark, timing, {first_notebook: excess} if excess else {}, scores)


def with_penalty(mark: Mark, penalty: float) -> Mark:
    """The same mark under another penalty."""

    def changed(points: float | None) -> float | None:
        return None if points is None else total([points, mark.penalty], penalty)

    return replace(mark, points=changed(mark.points), provisional=changed(mark.provisional), penalty=penalty)


def _penalties(
    student: str, points: Mapping[CellKey, float | None], timing: Timing, rule: Penalty | None
) -> dict[str, float]:
    """By notebook, as nbgrader keeps them."""
    if not rule or not timing.seconds_late:
        return {}
    earned: dict[str, float] = {}
    for (notebook, _), value in points.items():
        earned[notebook] = earned.get(notebook, 0.0) + (value or 0.0)
    asked = {notebook: rule(student, points, timing.seconds_late) for notebook, points in earned.items()}
    return {name: max(0.0, min(penalty, earned[name])) for name, penalty in asked.items() if penalty is not None}


def _timing_note(timing: Timing, rule: Penalty | None) -> str:
    if timing.seconds_late:
        return f"{duration(timing.seconds_late, 'en')} late."
    return "No time of hand-in is known, so not late." if rule and timing.deadline and not timing.handed_in else ""


def _names(cells: list[CellKey]) -> str:
    return some_of([name for _, name in cells], most=4)
