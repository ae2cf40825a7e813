"""Marks a plain nbgrader notebook: its tests are code, and run beside the student's."""

from collections import defaultdict
from collections.abc import Iterator

from grader._judge.checkers import checkers_of
from grader._judge.job import Job, Note, Score
from grader._judge.mishaps import hold_doubtful_losses
from grader._judge.repair.repairing import Repaired, RepairedCell
from grader._judge.repair.template import Template
from grader._judge.running import Marked, grouped, unanswered
from grader._judge.scoring import TooManyPoints, points_of, reports_on_stderr
from grader._judge.writing import autograded
from grader._sandbox import CellResult, Session


def mark_plain(job: Job, repaired: Repaired, session: Session) -> Marked:
    results = dict(_run(repaired, session))
    template = repaired.template
    blank = unanswered(repaired)
    modules = [content.decode(errors="replace") for name, content in job.support.items() if name.endswith(".py")]
    stderr_fails = reports_on_stderr([*modules, *(s.source for s in template.slots if s.locked and s.kind == "code")])
    causes: dict[str, list[str]] = defaultdict(list)
    scores = []
    lost: list[str] = []
    for block in template.blocks:
        # Tests that follow a written answer may still be those of the code before it.
        if any(slot.answer and not slot.manual for slot in block):
            lost = []
        lost += [slot.id for slot in block if repaired.piece(slot).lost and slot.kind == "code"]
        for slot in block:
            if slot.points is None:
                continue
            piece = repaired.piece(slot)
            points = 0.0 if slot.id in blank else None
            if piece.lost:
                causes["answer-not-found"].append(slot.id)
            elif slot.test and piece.runs and piece not in results:
                causes["out-of-time"].append(slot.id)
            elif slot.test:
                try:
                    points = _test_points(results.get(piece), slot.points, stderr_fails, job.ignored_stderr)
                except TooManyPoints:
                    causes["too-many-points"].append(slot.id)
                if lost and points is not None and points < slot.points:
                    points = None
                    causes["answer-not-found"].extend(lost)
            scores.append(Score(template.name, slot.id, slot.points, points, slot.manual and not piece.lost))
    notebook = autograded(repaired, {piece: result.outputs for piece, result in results.items()})
    marked = Marked(tuple(scores), grouped(causes), repaired.notes, blank, notebook)
    return hold_doubtful_losses(marked, repaired, results, {}, session.lost_a_cell)


def not_handed_in(template: Template) -> Marked:
    """A missing notebook, where others were handed in, earns 0 as in nbgrader. A note says so."""
    slots = [(slot, slot.points) for slot in template.slots if slot.points is not None]
    scores = tuple(Score(template.name, slot.id, points, 0.0, slot.manual) for slot, points in slots)
    return Marked(scores, repairs=(Note("not-handed-in", {"file": f"{template.name}.ipynb"}),))


def _test_points(result: CellResult | None, max_points: float, stderr_fails: bool, ignored: str) -> float:
    if result is None:  # an empty test
        return max_points
    if result.status != "ok":
        return 0.0
    return points_of(result.outputs, max_points, stderr_fails=stderr_fails, ignored=ignored)


def _run(repaired: Repaired, session: Session) -> Iterator[tuple[RepairedCell, CellResult]]:
    """Stops when the total time runs out. The cell that was cut short is left out."""
    checkers = checkers_of(repaired.template.slots)
    if checkers.used:
        session.guard(checkers.paths)
    for piece in repaired.pieces:
        if not piece.runs:
            continue
        slot = piece.slot
        hidden = slot is not None and slot.test and slot.source != slot.shown
        used = checkers.used.get(slot) if slot else None
        instructors = slot is not None and piece.source == slot.source
        result = session.run(piece.source, history=not hidden, checkers=used, trusted=instructors)
        if session.out_of_time and result.status == "timeout":
            return
        if slot is not None and slot in checkers.provided and piece.as_issued:
            session.pin(checkers.provided[slot])
        yield piece, result
