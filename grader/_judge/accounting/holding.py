"""The step around marking: gathers the student's work before it, and afterwards holds what is still in doubt."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader._course.contents import Files, is_hidden
from grader._judge.accounting.additions import Addition, cell_additions, file_additions
from grader._judge.accounting.doubts import Loss, may_answer_in_cell, may_answer_in_file, may_have_computed
from grader._judge.accounting.gathering import gather_code, names_behind, own_code
from grader._judge.accounting.numbers import Computed
from grader._judge.accounting.own_kernel import as_run_by_the_student
from grader._judge.accounting.questions import Question, questions_of
from grader._judge.accounting.statements import names_set, statements
from grader._judge.accounting.trials import only_answer, other_readings
from grader._judge.accounting.written import gather_written
from grader._judge.job import Job, Note, Score
from grader._judge.repair.identifying import Candidate, checkpoints_of
from grader._judge.repair.repairing import Repaired, RepairedCell, repair
from grader._judge.repair.template import Template, without_spacing
from grader._judge.running import Marked

MAX_TRIALS = 30  # for one notebook, within one more total time limit. What is left untried stays in doubt.
MAX_POINTED_AT = 3  # cells or files for one question
_CREDIT = {"right": 2, "follow-through": 2, "partial": 1}


@dataclass
class Examiner:
    """Marks the notebooks of one template. The callables each use a new sandbox session."""

    job: Job
    questions: Sequence[Question]
    run: Callable[[Repaired], Marked]
    compute: Callable[[Repaired], Mapping[RepairedCell, Computed]] | None = None  # needed where keys are known
    lang: str = "en"
    foreign: bool = False  # it was issued to someone else, so its read-only cells are not the student's writing
    _trials: int = 0
    _deadline: float = field(default=float("inf"))

    def mark(
        self, chosen: Candidate, versions: Sequence[Candidate], other_files: Files, on_trial: bool = False
    ) -> Marked:
        additions = self._additions(chosen)
        personal = self.job.personal is not None
        repaired = repair(chosen.found, keep_edits=personal and not self.foreign)
        if personal:
            repaired = gather_code(repaired, self.questions)
        elsewhere = [addition for version in versions for addition in self._additions(version)]
        repaired = gather_written(repaired, self.questions, [*additions, *elsewhere], chosen.file, self.lang)
        marked = self.run(repaired)
        self._deadline = min(self._deadline, time.monotonic() + self.job.limits.total_seconds)
        checkpoints = {} if on_trial else self.job.checkpoints
        search = _Search(self, repaired, marked, additions, versions, other_files, checkpoints)
        if personal:
            for question in self.questions:
                search = search.with_only_answer(question)
        return search.hold()

    def try_version(self, version: Candidate) -> Marked | None:
        """None if no trial is left."""
        return self.mark(version, (), {}, on_trial=True) if self.may_try() else None

    def may_try(self) -> bool:
        self._trials += 1
        return self._trials <= MAX_TRIALS and time.monotonic() < self._deadline

    def _additions(self, candidate: Candidate) -> list[Addition]:
        found = cell_additions(candidate.file, candidate.found, self.questions)
        return [addition for addition in found if not (self.foreign and addition.slot and addition.slot.locked)]


@dataclass
class _Search:
    """Looks through one marked notebook, and all that came with it, for work that did not count."""

    examiner: Examiner
    repaired: Repaired
    marked: Marked
    additions: Sequence[Addition]
    versions: Sequence[Candidate]
    other_files: Files
    checkpoints: Files

    def with_only_answer(self, question: Question) -> "_Search":
        """Marks an open question's only answer, though it is in a text cell, comment or script, or after an error."""
        short = self._short(question)
        unfilled = self._loss(question, short).unfilled if short else frozenset()
        if not unfilled:
            return self
        scripts = [each for each in self._files if each.file.endswith(".py") and not is_hidden(each.file)]
        found = only_answer(self.repaired, question, [*self.additions, *scripts], unfilled)
        if found is None or not self.examiner.may_try():
            return self
        addition, reading = found
        note = Note("read-from-file", {"cells": question.name, "file": addition.file})
        if addition.position is not None:
            note = Note("read-from-cell", {"cells": question.name, "cell": str(addition.position + 1)})
        reading = replace(reading, notes=(*reading.notes, note))
        tried = replace(self, repaired=reading, marked=self.examiner.run(reading))
        pairs = zip(self.marked.scores, tried.marked.scores, strict=True)
        harms = any(old.points is not None and (new.points is None or new.points < old.points) for old, new in pairs)
        return tried if not harms and _earns_more(tried.marked, self.marked, question) else self

    def _short(self, question: Question) -> list[Score]:
        cells = {slot.id for slot in question.scored}
        return [score for score in self.marked.scores if score.cell in cells and _lost_points(score)]

    def hold(self) -> Marked:
        scores, reasons = {score.cell: score for score in self.marked.scores}, list(self.marked.reasons)
        for question in self.examiner.questions:
            short = self._short(question)
            unread = self._unread(self._loss(question, short)) if short else []
            if unread:
                scores |= {each.cell: _held(each) for each in short}
                reasons += [self._reason(question, addition) for addition in unread[:MAX_POINTED_AT]]
        open_answers = {score.cell for score in scores.values() if score.points is None}
        unanswered = tuple(cell for cell in self.marked.unanswered if cell not in open_answers)
        return replace(self.marked, scores=tuple(scores.values()), reasons=tuple(reasons), unanswered=unanswered)

    def _loss(self, question: Question, short: Sequence[Score]) -> Loss:
        filled = names_set(statement for piece in self.repaired.pieces for statement in own_code(piece))
        parts = [part for score in short for part in score.details.get("parts", ())]
        missed = question.names - {part["name"] for part in parts if _CREDIT.get(part["verdict"]) == _CREDIT["right"]}
        unfilled = (missed - filled) | {part["name"] for part in parts if part["verdict"] in ("blank", "malformed")}
        untouched = all(self.repaired.piece(answer).as_issued for answer in question.answers)
        return Loss(question, missed, unfilled, left_open=bool(unfilled) or (untouched and not question.names))

    def _unread(self, loss: Loss) -> list[Addition]:
        """The cheap searches come first, and the first that finds anything is enough."""
        trials = (self._in_other_versions, self._on_trial, self._in_their_own_kernel)
        for search in (self._in_sight, *trials, self._in_computed_values):
            if found := list(dict.fromkeys(search(loss))):
                return found
        return []

    def _in_sight(self, loss: Loss) -> Iterator[Addition]:
        for addition in self.additions:
            if may_answer_in_cell(addition, loss, id(addition.cell) in self._ran, self._used_names):
                yield addition
        code = "\n".join(piece.source for piece in self.repaired.pieces if piece.runs)
        yield from (addition for addition in self._files if may_answer_in_file(addition, loss, code))

    def _in_other_versions(self, loss: Loss) -> Iterator[Addition]:
        # A checkpoint is older than the notebook, so it is no rival to an answer that was given.
        for version, marked in (*self._marked_versions, *(self._marked_checkpoints if loss.left_open else ())):
            if marked is None or _earns_more(marked, self.marked, loss.question):
                position = version.found.places.get(loss.question.answers[-1])
                yield Addition(version.file, "", position=position)

    def _on_trial(self, loss: Loss) -> Iterator[Addition]:
        if loss.question.scored[0].manual:
            return
        # A function that kept the stub's last line counts as filled, though none of it may have run.
        left_over = any("NotImplementedError" in self.repaired.piece(slot).source for slot in loss.question.answers)
        partly_run = loss.left_open or left_over or self.examiner.job.personal is None
        for addition, reading in other_readings(self.repaired, loss.question, self.additions, partly_run):
            if not self.examiner.may_try() or _earns_more(self.examiner.run(reading), self.marked, loss.question):
                yield addition
                return

    def _in_their_own_kernel(self, loss: Loss) -> Iterator[Addition]:
        for addition, marked in self._marked_as_they_ran_it if not loss.question.scored[0].manual else ():
            if marked is None or _earns_more(marked, self.marked, loss.question):
                yield addition

    def _in_computed_values(self, loss: Loss) -> Iterator[Addition]:
        if not loss.unfilled & loss.question.numbers.keys():
            return
        for addition in self.additions:
            another_answer = addition.slot and addition.slot.answer and addition.slot not in loss.question.answers
            if addition.is_code and not another_answer:
                piece = self._ran.get(id(addition.cell))
                if may_have_computed(addition, loss, self._computed.get(piece) if piece else None):
                    yield addition

    def _reason(self, question: Question, addition: Addition) -> Note:
        values = {"cells": question.name, "file": addition.file}
        if addition.position is None:
            return Note("unread-file", values)
        values["cell"] = str(addition.position + 1)
        for number, piece in enumerate(self.repaired.pieces, 1):
            if addition.cell is not None and piece.found is addition.cell:
                values |= {"notebook": self.repaired.template.name, "autograded_cell": str(number)}
                break
        return Note("unread-cell", values)

    @cached_property
    def _ran(self) -> dict[int, RepairedCell]:
        """The student's cells that ran, by the identity of the submitted cell: two cells may be equal."""
        return {id(piece.found): piece for piece in self.repaired.pieces if piece.runs and not piece.locked}

    @cached_property
    def _used_names(self) -> frozenset[str]:
        asked = frozenset(name for question in self.examiner.questions for name in question.names)
        cells = [own_code(piece) for piece in self.repaired.pieces]
        behind = names_behind(asked, self.repaired.pieces, frozenset())
        read = (name for code in cells if names_set(code) & behind for statement in code for name in statement.reads)
        return behind.union(read)

    @cached_property
    def _files(self) -> list[Addition]:
        sources = [piece.source for piece in self.repaired.pieces] + [addition.text for addition in self.additions]
        sources += [slot.source for slot in self.repaired.template.slots]
        asked = [name for question in self.examiner.questions for name in question.numbers]
        return list(file_additions(self.other_files, self.examiner.job.support, sources, asked))

    @cached_property
    def _marked_versions(self) -> list[tuple[Candidate, Marked | None]]:
        return [(version, self.examiner.try_version(version)) for version in self.versions]

    @cached_property
    def _marked_checkpoints(self) -> list[tuple[Candidate, Marked | None]]:
        """Only those with a cell that the notebook lacks."""
        known = {without_spacing(piece.found.source) for piece in self.repaired.pieces if piece.found}
        copies = checkpoints_of(self.checkpoints, self.repaired.template)
        return [(copy, self.examiner.try_version(copy)) for copy in copies if not known >= {*copy.found.own_text()}]

    @cached_property
    def _marked_as_they_ran_it(self) -> list[tuple[Addition, Marked | None]]:
        readings = as_run_by_the_student(self.repaired, self.additions)
        return [(cell, self.examiner.run(reading) if self.examiner.may_try() else None) for cell, reading in readings]

    @cached_property
    def _computed(self) -> Mapping[RepairedCell, Computed]:
        return self.examiner.compute(self.repaired) if self.examiner.compute else {}


def hold_if_elsewhere(missing: Marked, template: Template, other_files: Files, job: Job) -> Marked:
    """A notebook that was not handed in gets no zero if a file has its name, or defines what it asks for."""
    asked = {name for question in questions_of(template) for name in question.names}
    for addition in file_additions(other_files, job.support, ()):
        if template.name.lower() in addition.file.lower() or asked & names_set(statements(addition.text)):
            reason = Note("unread-file", {"cells": template.name, "file": addition.file})
            return Marked(tuple(map(_held, missing.scores)), (reason,))
    return missing


def _held(score: Score) -> Score:
    return replace(score, points=None, manual=False, mistakes=(), details={})


def _lost_points(score: Score) -> bool:
    return score.points is not None and score.points < score.max_points


def _earns_more(trial: Marked, marked: Marked, question: Question) -> bool:
    """In any test or any part. A trial that a person would have to mark may earn more too."""
    cells = {slot.id for slot in question.scored}
    for tried, score in zip(trial.scores, marked.scores, strict=True):
        if score.cell not in cells or score.points is None or not _lost_points(score):
            continue
        if tried.points is None or tried.points > score.points:
            return True
        for new, old in zip(tried.details.get("parts", ()), score.details.get("parts", ()), strict=False):
            if _CREDIT.get(new["verdict"], 0) > _CREDIT.get(old["verdict"], 0):
                return True
    return False
