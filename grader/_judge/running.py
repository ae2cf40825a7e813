"""What both kinds of assignment need to run a repaired notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader._course.contents import Files
from grader._judge.job import Job, Note, Outcome, Score
from grader._judge.repair.identifying import Identified
from grader._judge.repair.repairing import Repaired
from grader._sandbox import Limits


@dataclass(frozen=True)
class Marked:
    """The scores and notes of one notebook. An `Outcome` joins those of all the submission's notebooks."""

    scores: tuple[Score, ...] = ()
    reasons: tuple[Note, ...] = ()
    repairs: tuple[Note, ...] = ()
    unanswered: tuple[str, ...] = ()
    notebook: bytes = b""
    retry: bool = False

    @property
    def short(self) -> bool:
        return any(not score.manual and score.points != score.max_points for score in self.scores)


def limits_of(job: Job) -> Limits:
    return Limits(**job.limits.model_dump(), disk_mb=max(Limits.disk_mb, 2 * job.limits.file_mb))


def working_files(job: Job, notebook_files: list[str]) -> Files:
    """A notebook handed in inside a folder finds its neighbours beside it, as it did for the student."""
    files = dict(job.files)
    for folder in {str(PurePosixPath(name).parent) + "/" for name in notebook_files if "/" in name}:
        inside = {name.removeprefix(folder): content for name, content in job.files.items() if name.startswith(folder)}
        files = _overlay(files, inside)
    return _overlay(files, job.support)


def _overlay(under: Files, over: Files) -> dict[str, bytes]:
    """Lays `over` on `under`. Where one has a file and the other a folder of that name, `over` wins."""
    folders = {str(parent) for name in over for parent in PurePosixPath(name).parents}
    clear = (
        name for name in under if name not in folders and not any(str(p) in over for p in PurePosixPath(name).parents)
    )
    return {**{name: under[name] for name in clear}, **over}


def unanswered(repaired: Repaired) -> tuple[str, ...]:
    return tuple(p.slot.id for p in repaired.pieces if p.slot and p.slot.answer and repaired.unanswered(p))


def outcome_of(notebooks: Sequence[Identified], marks: Sequence[Marked]) -> Outcome:
    pairs = list(zip(notebooks, marks, strict=True))
    reasons = _told([(one, note) for one, marked in pairs for note in (*one.reasons, *marked.reasons)], len(pairs))
    repairs = _told([(one, note) for one, marked in pairs for note in (*one.repairs, *marked.repairs)], len(pairs))
    return Outcome(
        status="needs-review" if reasons else "graded",
        reasons=reasons,
        repairs=repairs,
        retry=any(marked.retry for marked in marks),
        scores=tuple(score for marked in marks for score in marked.scores),
        unanswered=tuple((one.template.name, cell) for one, marked in pairs for cell in marked.unanswered),
        notebooks={f"{one.template.name}.ipynb": marked.notebook for one, marked in pairs if marked.notebook},
    )


def _told(notes: list[tuple[Identified, Note]], notebooks: int) -> tuple[Note, ...]:
    """Drops repeated notes. With several notebooks, a list of cells also names its notebook."""
    told: list[Note] = []
    for one, note in notes:
        if notebooks > 1 and "cells" in note.values:
            note = Note(note.key, {**note.values, "cells": f"{note.values['cells']} ({one.template.name}.ipynb)"})
        if note not in told:
            told.append(note)
    return tuple(told)


def grouped(causes: dict[str, list[str]]) -> tuple[Note, ...]:
    return tuple(Note(key, {"cells": ", ".join(dict.fromkeys(cells))}) for key, cells in causes.items() if cells)
