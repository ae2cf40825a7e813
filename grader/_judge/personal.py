"""Marks a personal assignment, once it is known to be this student's own."""

import json
from dataclasses import replace

from assignments.internal import TEXTBOOK_ID, carried_ids, cell_id
from grader._judge.issued_notebook import IssuedNotebook, issued_notebook_of
from grader._judge.job import Job, Note, Outcome, Personal
from grader._judge.judge import judge
from grader._judge.repair.identifying import Candidate, identify
from grader._judge.repair.repairing import repair
from grader._judge.repair.template import without_spacing
from grader._judge.running import Marked, limits_of, outcome_of, working_files
from grader._judge.skipping import left_out
from grader._sandbox import Sandbox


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
    repaired = repair(candidate.found, keep_edits=other is None)
    skipped = left_out(repaired.pieces)
    sources = [piece.source for piece in repaired.pieces if piece.runs and piece not in skipped]
    files = working_files(job, [candidate.file])
    with sandbox.session_for(sources, files, limits_of(job)) as session:
        return outcome_of([identified], [judge(issued, repaired, session, skipped)])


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
