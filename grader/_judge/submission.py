"""Marks one submission. If marking itself fails, the student needs review and the next run tries again."""

import logging
from collections.abc import Iterator, Sequence

from grader._course.contents import Files
from grader._judge.accounting.holding import Examiner, hold_if_elsewhere
from grader._judge.accounting.questions import questions_of
from grader._judge.job import Job, Note, Outcome
from grader._judge.masters import refuse_unsupported, templates_of
from grader._judge.plain import mark_plain, not_handed_in
from grader._judge.repair.identifying import Identified, identify, other_files
from grader._judge.repair.repairing import Repaired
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
    others = other_files(job, notebooks)
    for one in notebooks:
        if one.candidate is None:
            yield Marked() if one.reasons else hold_if_elsewhere(not_handed_in(one.template), one.template, others, job)
            continue
        runs = _Runs(job, sandbox, files, keep_files=one.candidate is not chosen[-1])
        yield Examiner(job, list(questions_of(one.template)), runs.run).mark(one.candidate, one.versions, others)
        files = runs.files_left


class _Runs:
    """The runs of one plain notebook. The first leaves its files to the next notebook; the others are trials."""

    def __init__(self, job: Job, sandbox: Sandbox, files: Files, keep_files: bool) -> None:
        self._job, self._sandbox, self._files, self._keep_files = job, sandbox, files, keep_files
        self.files_left = files

    def run(self, repaired: Repaired) -> Marked:
        sources = [piece.source for piece in repaired.pieces if piece.runs]
        with self._sandbox.session_for(sources, self._files, limits_of(self._job)) as session:
            marked = mark_plain(self._job, repaired, session)
            if self._keep_files:
                self.files_left, self._keep_files = session.finish(), False
        return marked
