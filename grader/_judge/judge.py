"""The outside judge: the student's process gives plain values, and they are compared with the key here."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from assignments.internal.exercises import Asked, Diagnosis, Failed, answer_numbers, mark, on_common_inputs, with_error
from grader._judge.example_errors import error_on_example, run_visible_check
from grader._judge.issued_notebook import Exercise, IssuedNotebook
from grader._judge.job import Score
from grader._judge.mishaps import hold_doubtful_losses
from grader._judge.repair.repairing import Repaired, RepairedCell
from grader._judge.running import Marked, grouped, unanswered
from grader._judge.skipping import LIGHT_SETUP
from grader._judge.writing import Outputs, autograded
from grader._sandbox import CellResult, Session, Value

NOT_PLAIN_DATA = object()  # no kind accepts it, so it is marked as malformed
WRONG = ("wrong", "partial")  # the verdicts of answers that the copy report looks at


@dataclass
class Answers:
    """What one exercise's names held where it is checked."""

    values: dict[str, Any] = field(default_factory=dict)
    checkpoint: int | None = None
    failures: dict[str, Value] = field(default_factory=dict)  # the first call of each function that did not return
    doubts: list[Value] = field(default_factory=list)  # readings and calls that the sandbox gave a cause for
    check: CellResult | None = None  # the visible check, run only if a function raised
    complete: bool = True  # False if the total time limit cut in


def judge(issued: IssuedNotebook, repaired: Repaired, session: Session, skipped: set[RepairedCell]) -> Marked:
    coded = [exercise for exercise in issued.exercises if exercise.scored.test]
    results: dict[RepairedCell, CellResult] = {}
    answers: dict[str, Answers] = {}
    session.execute(LIGHT_SETUP)
    for piece in repaired.pieces:
        runs = piece.runs and piece not in skipped
        if runs and not piece.locked:
            results[piece] = session.run(piece.source)
        for exercise in coded:
            if piece.slot is exercise.scored:
                answers[exercise.scored.id] = _read(exercise, session)
        if runs and piece.locked:  # a check comes after the reading, since it calls the student's code
            results[piece] = session.run(piece.source)
    # Only now, so that no output that the student will see can repeat a hidden input.
    for exercise in coded:
        _call(exercise, answers[exercise.scored.id], session, repaired.piece(exercise.answer).as_issued)
    lost_a_cell = session.lost_a_cell  # what follows is for the feedback alone, and changes no mark
    for exercise in coded:
        read = answers[exercise.scored.id]
        if any(failure.status == "error" and name in read.values for name, failure in read.failures.items()):
            read.check = run_visible_check(issued, exercise, session)

    outputs: dict[RepairedCell, Outputs] = {piece: result.outputs for piece, result in results.items()}
    blank = unanswered(repaired)
    causes: dict[str, list[str]] = defaultdict(list)
    scores = []
    for exercise in issued.exercises:
        found = answers.get(exercise.scored.id)
        points, mistakes, details = _marks(exercise, found, issued.record.language, exercise.answer.id in blank)
        if found and not found.complete:
            causes["out-of-time"].append(exercise.variant.id)
            points, mistakes, details = None, (), {}
        elif repaired.piece(exercise.answer).lost and points != exercise.points:
            causes["answer-not-found"].append(exercise.variant.id)
            points, mistakes, details = None, (), {}
        elif found:
            _add_numbers(details, exercise, found, session, issued.record.language)
            check = repaired.piece(exercise.scored)
            outputs[check] = [*outputs.get(check, ()), _verdicts(details)]
        slot, name = exercise.scored, issued.template.name
        manual = slot.manual and not repaired.piece(slot).lost
        scores.append(Score(name, slot.id, exercise.points, points, manual, exercise.variant.id, mistakes, details))
    calls = {cell: found.doubts for cell, found in answers.items()}
    notebook = autograded(repaired, outputs)
    marked = Marked(tuple(scores), grouped(causes), repaired.notes, blank, notebook)
    return hold_doubtful_losses(marked, repaired, results, calls, lost_a_cell)


def _read(exercise: Exercise, session: Session) -> Answers:
    found = Answers()
    for part in exercise.variant.parts:
        if not part.kind.runs_code:
            value = session.read(part.name)
            found.doubts += [value] if value.cause else []
            if value.status != "missing":
                found.values[part.name] = value.value if value.status == "ok" else NOT_PLAIN_DATA
        elif definition := part.kind.calls_to_make(part).definition:
            session.execute(f"exec({definition!r}, shell.user_ns)")
    if exercise.variant.exercise.runs_code:
        found.checkpoint = session.checkpoint()  # a later exercise may reuse the name of this one's helper
    found.complete = not session.out_of_time
    return found


def _call(exercise: Exercise, found: Answers, session: Session, untouched: bool) -> None:
    for part in exercise.variant.parts:
        if part.kind.runs_code:
            calls = _calls(part, found.checkpoint, session)
            found.doubts += [call for call in calls if call.cause]
            if failure := next((call for call in calls if call.status in ("error", "timeout", "crash")), None):
                found.failures[part.name] = failure
            stub = untouched and all(call.error == "NotImplementedError" for call in calls)
            if not stub and calls[0].status != "missing":
                found.values[part.name] = [_returned(call) for call in calls]
            found.complete &= not session.out_of_time


def _calls(part: Asked, checkpoint: int | None, session: Session) -> list[Value]:
    calls: list[Value] = []
    to_make = part.kind.calls_to_make(part)
    for arguments in to_make.arguments:
        stuck = calls and calls[-1].status in ("timeout", "crash", "missing")
        calls.append(calls[-1] if stuck else session.call(to_make.function, arguments, at=checkpoint))
    return calls


def _returned(call: Value) -> Any:
    if call.status == "ok":
        return call.value
    return NOT_PLAIN_DATA if call.status == "unsupported" else Failed(call.error or call.status)


def _marks(
    exercise: Exercise, found: Answers | None, lang: str, untouched: bool
) -> tuple[float | None, tuple[str, ...], dict[str, Any]]:
    if found is None:  # written
        return (0.0 if untouched else None), (), {}
    marked = mark(exercise.variant, found.values, lang)
    explained = (
        replace(part, diagnosis=with_error(part.diagnosis, error_on_example(found.check, part.name)))
        if part.name in found.failures and part.verdict != "blank"
        else part
        for part in marked.parts
    )
    marked = replace(marked, parts=tuple(explained))
    parts = []
    for part in marked.parts:
        told: dict[str, Any] = {"name": part.name, "verdict": part.verdict, "message": part.message}
        if (failure := found.failures.get(part.name)) and part.verdict != "blank":
            told["failure"] = {"status": failure.status, "error": failure.error, "line": failure.line}
        if part.diagnosis != Diagnosis():
            told["diagnosis"] = part.diagnosis.stored()
        parts.append({**told, "mistake": part.mistake})
    return marked.out_of(exercise.points), marked.mistakes, {"parts": parts}


def _add_numbers(details: dict[str, Any], exercise: Exercise, found: Answers, session: Session, lang: str) -> None:
    """Records each wrong answer's value for the copy report, once the marks are settled."""
    for part, told in zip(exercise.variant.parts, details["parts"], strict=True):
        if told["verdict"] not in WRONG:
            continue
        told["numbers"] = None
        if part.form.compared and not found.failures:
            with suppress(Exception):  # an exercise whose textbook variant is broken can still be marked
                common, answer = on_common_inputs(exercise.variant, part), found.values[part.name]
                if part.kind.runs_code:
                    answer = [_returned(call) for call in _calls(common, found.checkpoint, session)]
                told["numbers"] = answer_numbers(common, answer, lang)


def _verdicts(details: dict[str, Any]) -> dict[str, str]:
    """For whoever opens the autograded notebook in the formgrader."""
    lines = [
        f"{part['name']}: {part['verdict']}" + (f" ({part['mistake']})" if part["mistake"] else "")
        for part in details["parts"]
    ]
    return {"output_type": "stream", "name": "stdout", "text": "\n".join(lines) + "\n"}
