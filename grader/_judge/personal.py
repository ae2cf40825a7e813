"""Marks a personal assignment, once it is known to be this student's own."""

import json
from dataclasses import replace

from assignments.internal import TEXTBOOK_ID, carried_ids, cell_id
from grader._judge.accounting.holding import Examiner
from grader._judge.accounting.numbers import Computed, computed_by, numbers_of
from grader._judge.accounting.questions import Question
from grader._judge.issued_notebook import Exercise, IssuedNotebook, issued_notebook_of
from grader._judge.job import Job, Note, Outcome, Personal
from grader._judge.judge import judge
from grader._judge.repair.identifying import Candidate, identify, other_files
from grader._judge.repair.repairing import Repaired, RepairedCell
from grader._judge.repair.template import without_spacing
from grader._judge.running import Marked, limits_of, outcome_of, working_files
from grader._judge.skipping import LIGHT_SETUP, left_out
from grader._sandbox import Sandbox, Session


def mark_personal(job: Job, personal: Personal, sandbox: Sandbox) -> Outcome:
    issued = issued_notebook_of(personal)
    [identified] = identify(job.files, [issued.template])
    candidate = identified.candidate
    if candidate is None:
        return outcome_of([identified], [Marked()])
    other = _other_variant(issued, candidate)
    if other is not None:
        if not job.accept_foreign:
            note = Note("class-copy" if other == TEXTBOOK_ID else "someone-elses", {"file": candidate.file})
            return Outcome("needs-review", (note,), carried_variant=other)
        identified = replace(identified, repairs=(*identified.repairs, Note("accepted")))
    files = working_files(job, [candidate.file])

    def session_for(repaired: Repaired, skipped: set[RepairedCell]) -> Session:
        sources = [piece.source for piece in repaired.pieces if piece.runs and piece not in skipped]
        return sandbox.session_for(sources, files, limits_of(job))

    def run(repaired: Repaired) -> Marked:
        skipped = left_out(repaired.pieces)
        with session_for(repaired, skipped) as session:
            return judge(issued, repaired, session, skipped)

    def compute(repaired: Repaired) -> dict[RepairedCell, Computed]:
        skipped = left_out(repaired.pieces)
        with session_for(repaired, skipped) as session:
            session.execute(LIGHT_SETUP)
            return computed_by([piece for piece in repaired.pieces if piece.runs and piece not in skipped], session)

    questions = [_question(exercise) for exercise in issued.exercises]
    examiner = Examiner(job, questions, run, compute, issued.record.language, foreign=other is not None)
    marked = examiner.mark(candidate, identified.versions, other_files(job, [identified]))
    return outcome_of([identified], [marked])


def _question(exercise: Exercise) -> Question:
    parts = exercise.variant.parts if exercise.scored.test else ()
    keys = {part.name: numbers_of(part.key) for part in parts if not part.kind.runs_code and not part.options}
    numbers = {name: key for name, key in keys.items() if key}
    names = frozenset(part.name for part in parts)
    return Question(exercise.variant.id, (exercise.answer,), (exercise.scored,), names, numbers)


def _other_variant(issued: IssuedNotebook, candidate: Candidate) -> str | None:
    """The variant id of another's notebook. It is "" where the ids were removed but the questions are not ours."""
    notebook, found = candidate.notebook, candidate.found
    carried = carried_ids(
        "\n".join([json.dumps(notebook.metadata.get("gabarito")), *(c.source for c in notebook.cells)])
    )
    if carried:
        return min(carried - {issued.record.variant_id}, default=None)
    prompts = {cell_id(exercise.variant.id, "prompt") for exercise in issued.exercises}
    for slot, place in found.places.items():
        if slot.id in prompts and without_spacing(found.cells[place].source) != slot.unspaced:
            return ""
    return None
