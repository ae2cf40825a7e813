"""The rule that turns automatic scores, a person's marks and the clock into one student's mark."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from grader._course.marks import Mark
from grader._homework.late import Penalty, describe_lateness
from grader._judge.job import Outcome
from grader._nbgrader.gradebook import Cell, Entry

DECIMALS = 9  # drops the noise of float sums, and nothing else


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
class Standing:
    """A mark, and what the gradebook should hold for it."""

    mark: Mark
    timing: Timing = Timing()
    penalties: Mapping[str, float] = field(default_factory=dict)  # by notebook
    scores: Mapping[Cell, float | None] | None = None  # None leaves the gradebook's alone


def weigh(
    student: str,
    outcome: Outcome,
    entry: Entry,
    max_points: Mapping[Cell, float],
    timing: Timing,
    rule: Penalty | None,
    outdated: Mapping[Cell, float],
) -> Standing:
    """A cell earns its manual mark or else its automatic one, plus extra credit. One with neither is never a zero."""
    scores = {(score.notebook, score.cell): score.points for score in outcome.scores} or dict.fromkeys(max_points)
    possible = sum(score.max_points for score in outcome.scores) if outcome.scores else sum(max_points.values())
    manual, extra = entry.manual, entry.extra_credit
    earned = {notebook: 0.0 for notebook, _ in scores}
    undecided = []
    for cell, automatic in scores.items():
        points = manual.get(cell, automatic)
        if points is None:
            undecided.append(cell)
        else:
            earned[cell[0]] += points + extra.get(cell, 0.0)
    penalties = _penalties(student, earned, timing, rule)
    penalty = round(sum(penalties.values(), 0.0), DECIMALS)
    total = round(max(0.0, sum(earned.values()) - penalty), DECIMALS)
    recheck = awaiting_another_look(outdated, entry)
    mark = Mark(
        student,
        "graded",
        round(possible, DECIMALS),
        provisional=total if len(undecided) < len(scores) else None,
        penalty=penalty,
        repairs=tuple(note.text() for note in outcome.repairs),
        mistakes=outcome.mistakes,
    )
    if outcome.held(manual):
        mark = replace(mark, status="needs-review", reason=outcome.reason)
    elif timing.in_doubt(rule):
        mark = replace(mark, status="needs-review", reason=timing.problem)
    elif undecided:
        mark = replace(mark, status="unmarked", reason=f"To mark in the formgrader: {_names(undecided)}.")
    elif recheck:
        reason = f"The answer changed after it was marked by hand. Confirm in the formgrader: {_names(list(recheck))}."
        mark = replace(mark, status="unmarked", reason=reason)
    else:
        mark = replace(mark, points=total, provisional=None, reason=_timing_note(timing, rule))
    reason = " ".join(filter(None, (mark.reason, *outcome.remarks)))
    return Standing(replace(mark, reason=reason), timing, penalties, scores)


def awaiting_another_look(outdated: Mapping[Cell, float], entry: Entry) -> dict[Cell, float]:
    """Those marks of an earlier answer that nobody has since changed or confirmed."""
    return {cell: old for cell, old in outdated.items() if cell in entry.flagged and entry.manual.get(cell) == old}


def spread(points: float, max_points: Mapping[Cell, float], entry: Entry) -> dict[Cell, float | None]:
    """Automatic scores that make the gradebook's total `points`, since it has no place for a whole mark."""
    manual = entry.manual
    left = points - sum(manual.values()) - sum(entry.extra_credit.values())
    room = sum(worth for cell, worth in max_points.items() if cell not in manual)
    return {cell: left * worth / room if room and cell not in manual else 0.0 for cell, worth in max_points.items()}


def _penalties(student: str, earned: Mapping[str, float], timing: Timing, rule: Penalty | None) -> dict[str, float]:
    if not rule or not timing.seconds_late:
        return {}
    asked = {notebook: rule(student, points, timing.seconds_late) for notebook, points in earned.items()}
    return {name: max(0.0, min(penalty, earned[name])) for name, penalty in asked.items() if penalty is not None}


def _timing_note(timing: Timing, rule: Penalty | None) -> str:
    if timing.seconds_late:
        return f"{describe_lateness(timing.seconds_late)}."
    return "No time of hand-in is known, so not late." if rule and timing.deadline and not timing.handed_in else ""


def _names(cells: list[Cell]) -> str:
    return ", ".join(name for _, name in cells[:4]) + (f" and {len(cells) - 4} more" if len(cells) > 4 else "")
