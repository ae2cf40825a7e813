"""Runs the model solution in the sandbox, to tell a wrong answer from a test that nobody can pass on this machine.

A worker runs it once, when it meets the first student who lost points. If nobody loses any, it is never run.
"""

import json
from dataclasses import dataclass, field, replace
from uuid import uuid4
from weakref import WeakKeyDictionary

from assignments.internal import cell_id
from assignments.internal.exercises import Lesson, notebook, notebook_text
from grader._course.contents import Files
from grader._course.issued import Plan
from grader._homework.assignment import Assignment
from grader._judge.issued_notebook import issued_notebook_of
from grader._judge.job import Job, Note, Outcome, Score
from grader._judge.submission import mark_submission
from grader._nbgrader.gradebook import CellKey
from grader._sandbox import Sandbox


@dataclass(frozen=True)
class ModelSolution:
    """A personal assignment's model is made from its `plan`. A plain nbgrader one's is the `notebooks` in source/."""

    plan: Plan | None
    notebooks: Files
    run: str = field(default_factory=lambda: uuid4().hex)  # a cluster's workers outlive a run, and must try again

    @classmethod
    def read(cls, assignment: Assignment) -> "ModelSolution":
        if assignment.plan:
            return cls(assignment.plan, {})
        folder = assignment.course.paths.folder("source", ".", assignment.name)
        paths = (folder / f"{master.name}.ipynb" for master in assignment.listing.masters)
        return cls(None, {path.name: path.read_bytes() for path in paths if path.is_file()})

    def handed_in(self, job: Job) -> Job:
        """This job, with the model in place of the student's files."""
        if not (self.plan and job.personal):
            return replace(job, files=self.notebooks)
        plan, issued = self.plan, issued_notebook_of(job.personal)
        variants = [exercise.variant.words_only for exercise in issued.exercises]
        solved = notebook(
            Lesson(plan.lesson), variants, plan.points, plan.language, issued.record.variant_id, "solution"
        )
        # Only the answers are taken. An upgrade may have reworded the other cells, which would count as edits and run.
        answers = {cell["id"]: cell for cell in solved["cells"] if cell["metadata"]["nbgrader"]["solution"]}
        handout = issued.record.notebook
        filled = {**handout, "cells": [answers.get(cell["id"], cell) for cell in handout["cells"]]}
        return replace(job, files={f"{job.assignment}.ipynb": notebook_text(filled).encode()})


# By sandbox: the run, and the error with which the model lost points in each cell ("" if it raised none).
_failures: WeakKeyDictionary[Sandbox, tuple[str, dict[CellKey, str]]] = WeakKeyDictionary()


def compare_with_model(model: ModelSolution, job: Job, outcome: Outcome, sandbox: Sandbox) -> tuple[Outcome, str]:
    """Holds the cells in which the model loses points too. Also gives a warning, if the model lost any."""
    lost = [score for score in outcome.scores if score.points is not None and _lost_points(score)]
    if not lost or not (model.plan or model.notebooks):
        return outcome, ""
    if sandbox not in _failures or _failures[sandbox][0] != model.run:
        try:
            _failures[sandbox] = model.run, _failures_of(model.handed_in(job), sandbox)
        except Exception as error:  # a lesson that can no longer be filled in must not stop the marking
            return outcome, f"The model solution could not be made, so it was not tried: {error}"
    failures = _failures[sandbox][1]
    if not failures:
        return outcome, ""
    errors = _errors(outcome)

    def shared(score: Score) -> bool:
        cell = score.notebook, score.cell
        if cell not in failures:
            return False
        if job.personal:  # its model is known to be right, so a right answer may fail too
            return (score.notebook, cell_id(score.exercise, "answer")) not in outcome.unanswered
        # A model in source/ may be unfinished, so only the same kind of error is evidence.
        return bool(failures[cell]) and failures[cell] == errors.get(cell)

    names = ", ".join(cell for _, cell in failures)
    warning = f"The model solution does not earn full points here in: {names}. Check that they can be passed."
    return _hold(outcome, [score for score in lost if shared(score)]), warning


def _lost_points(score: Score) -> bool:
    return not score.manual and score.points != score.max_points


def _failures_of(job: Job, sandbox: Sandbox) -> dict[CellKey, str]:
    outcome = mark_submission(job, sandbox)
    errors = _errors(outcome)
    cells = ((score.notebook, score.cell) for score in outcome.scores if _lost_points(score))
    return {cell: errors.get(cell, "") for cell in cells}


def _errors(outcome: Outcome) -> dict[CellKey, str]:
    """The name of the error in each cell, except below an answer that was left as issued."""
    errors = {}
    for file, content in outcome.notebooks.items():
        name, answered = file.removesuffix(".ipynb"), True
        for cell in json.loads(content)["cells"]:
            flags = cell["metadata"].get("nbgrader", {})
            if flags.get("solution") and cell["cell_type"] == "code":
                answered = (name, flags["grade_id"]) not in outcome.unanswered
            for output in cell.get("outputs", ()):
                if flags and answered and output["output_type"] == "error":
                    errors[name, flags["grade_id"]] = output["ename"]
    return errors


def _hold(outcome: Outcome, held: list[Score]) -> Outcome:
    if not held:
        return outcome
    note = Note("model-fails-too", {"cells": ", ".join(score.exercise or score.cell for score in held)})
    scores = tuple(score.left_open() if score in held else score for score in outcome.scores)
    return replace(outcome, status="needs-review", reasons=(*outcome.reasons, note), scores=scores, retry=True)
