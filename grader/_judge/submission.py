"""Marks one submission, whatever it holds."""

import logging
from collections.abc import Iterator, Sequence

from grader._judge.job import Job, Note, Outcome
from grader._judge.masters import refuse_unsupported, templates_of
from grader._judge.plain import mark_plain, not_handed_in
from grader._judge.repair.identifying import Identified, identify
from grader._judge.repair.repairing import repair
from grader._judge.running import Marked, limits_of, outcome_of, working_files
from grader._sandbox import Sandbox

log = logging.getLogger(__name__)


def mark_submission(job: Job, sandbox: Sandbox) -> Outcome:
    try:
        if job.personal is None:
            return _plain(job, sandbox)
        from grader._judge.personal import mark_personal  # loads the exercise model

        return mark_personal(job, job.personal, sandbox)
    except Exception as error:  # our fault, so it must neither stop the class nor cost the student a point
        log.debug("Marking %s failed", job.student, exc_info=True)
        note = Note("grader-failed", {"error": f"{type(error).__name__}: {error}"[:300]})
        return Outcome("needs-review", (note,), retry=True)


def _plain(job: Job, sandbox: Sandbox) -> Outcome:
    refuse_unsupported(job.masters)
    notebooks = identify(job.files, templates_of(job.masters))
    return outcome_of(notebooks, list(_mark_in_turn(job, notebooks, sandbox)))


def _mark_in_turn(job: Job, notebooks: Sequence[Identified], sandbox: Sandbox) -> Iterator[Marked]:
    """As under nbgrader, each notebook has a new interpreter, and the files that the one before it left."""
    chosen = [one.candidate for one in notebooks if one.candidate]
    files = working_files(job, [candidate.file for candidate in chosen])
    for one in notebooks:
        if one.candidate is None:
            yield Marked() if one.reasons else not_handed_in(one.template)
            continue
        repaired = repair(one.candidate.found)
        sources = [piece.source for piece in repaired.pieces if piece.runs]
        with sandbox.session_for(sources, files, limits_of(job)) as session:
            marked = mark_plain(job, repaired, session)
            if one.candidate is not chosen[-1]:
                files = session.finish()
        yield marked
