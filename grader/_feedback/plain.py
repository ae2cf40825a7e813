"""The sections of a plain nbgrader assignment: the notebooks in order, cut after each question's tests.

Code that a hidden test calls can keep what it was given and print it later. So from the first hidden test on,
the page shows no output of the grading run but the kind of error, and shows what the student had saved instead.
"""

import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from markupsafe import Markup

from assignments.internal.exercises import to_html
from grader._feedback.cells import code_item, outputs_of, own_item, pictures_of, without_picture_files
from grader._feedback.view import Output, PageItem, Points, Section, comments, points_for, say
from grader._judge.job import Job, Outcome, Review
from grader._judge.masters import templates_of
from grader._judge.repair.identifying import identify
from grader._judge.repair.reading import Cell, rows, text, written_cells
from grader._judge.repair.template import IssuedCell, Template, without_spacing

QuestionCells = list[tuple[IssuedCell | None, Cell]]
_HEADING = re.compile(r"\A[-\s]*#{1,6} +(.+)")


@dataclass
class _Reader:
    job: Job
    outcome: Outcome
    review: Review
    past_hidden_test: bool = False
    points: dict[tuple[str, str], Points] = field(default_factory=dict)

    @cached_property
    def submitted(self) -> dict[str, list[Cell]]:
        found = identify(self.job.files, templates_of(self.job.masters))
        return {one.template.name: list(one.candidate.notebook.cells) if one.candidate else [] for one in found}

    @cached_property
    def saved(self) -> dict[tuple[str, str], Cell]:
        return {(name, cell.source): cell for name, cells in self.submitted.items() for cell in cells}

    def visible(self, template: Template, slot: IssuedCell) -> str:
        """Without `release/`, only the student's own copy is known to hold nothing hidden."""
        if slot.shown is not None:
            return slot.shown
        return next((cell.source for cell in self.submitted[template.name] if cell.grade_id == slot.id), "")

    def section(self, template: Template, run: QuestionCells) -> Section:
        items = [item for slot, cell in run for item in self.items(template, slot, cell)]
        total = _total([item.points for item in items if item.points])
        answers = [slot.id for slot, _ in run if slot and slot.answer]
        if answers and all((template.name, answer) in self.outcome.unanswered for answer in answers):
            total = replace(total, blank=True)
        names = [*answers, *(item.name for item in items if item.points), say("other-cells", self.review.lang)]
        title = names[0]
        first = run[0][0]
        if first and (heading := _heading(first)):
            title = Markup(re.sub(r"</?a\b[^>]*>", "", to_html(heading, inline=True)))
            items[0] = replace(items[0], html=_prose(_HEADING.sub("", first.shown or "", count=1)))
        return Section(title, tuple(items), total if total.most or total.earned else None)

    def items(self, template: Template, slot: IssuedCell | None, cell: Cell) -> Iterator[PageItem]:
        lang, source, hides = self.review.lang, cell.source, False
        if slot and slot.locked:
            source = self.visible(template, slot)
            if cell.kind == "code" and self.review.solutions:
                source = cell.source
            hides = cell.kind == "code" and without_spacing(source) != without_spacing(cell.source)
            self.past_hidden_test |= hides
        outputs = self.outputs(template, cell, source) if cell.kind == "code" else ()
        if hides:
            outputs += (Output("note", say("hidden-tests", lang)),)
        if slot is None or slot.answer:
            if source.strip():
                yield own_item(cell, "your-answer" if slot else "your-cell", outputs, lang)
        elif cell.kind == "code":
            yield code_item(source, "test" if slot.test else "given-cell", outputs, lang)
        else:
            pictures = pictures_of(replace(cell, source=source), self.job.support)
            yield PageItem("prose", _prose(source), outputs=pictures)
        if slot and (points := self.points.get((template.name, slot.id))):
            yield PageItem("points", name=slot.id, points=points)
        if slot and slot.id:
            yield from comments(self.review, template.name, slot.id)

    def outputs(self, template: Template, cell: Cell, source: str) -> tuple[Output, ...]:
        lang = self.review.lang
        if not self.past_hidden_test:
            return outputs_of(cell, lang)
        saved = self.saved.get((template.name, source))
        shown = outputs_of(saved, lang) if saved else ()
        errors = [text(output.get("ename")) for output in rows(cell.raw.get("outputs")) if "ename" in output]
        return (
            *((Output("note", say("saved-output", lang)), *shown) if shown else ()),
            *(Output("error", _stopped(name, lang)) for name in errors[-1:]),
        )


def plain_sections(job: Job, outcome: Outcome, review: Review) -> Iterator[Section]:
    reader = _Reader(job, outcome, review)
    reader.points = {(score.notebook, score.cell): points_for(score, outcome, review) for score in outcome.scores}
    for template in templates_of(job.masters):
        file = f"{template.name}.ipynb"
        group = file if len(job.masters) > 1 else ""
        if file not in outcome.notebooks:
            if shares := [points for (name, _), points in reader.points.items() if name == template.name]:
                yield Section(file, (), replace(_total(shares), blank=True), group)
            continue
        for run in runs_by_question(template, written_cells(outcome.notebooks[file])):
            yield replace(reader.section(template, run), group=group)


def runs_by_question(template: Template, cells: list[Cell]) -> Iterator[QuestionCells]:
    """A question ends with its tests. What comes before its heading is a section of its own."""
    tracked = {slot.id: slot for slot in template.slots if slot.id}
    untracked = {slot.unspaced: slot for slot in template.slots if not slot.id}
    run: QuestionCells = []
    asked = scored = False
    for cell in cells:
        slot = tracked.get(cell.grade_id) or untracked.get(without_spacing(cell.source))
        if run and slot and ((scored and not slot.test) or (not asked and _heading(slot))):
            yield run
            run, asked, scored = [], False, False
        run.append((slot, cell))
        asked |= slot is not None and slot.answer
        scored |= slot is not None and slot.points is not None
    if any(cell.source.strip() for _, cell in run) or scored:
        yield run


def _heading(slot: IssuedCell | None) -> str:
    found = _HEADING.match(slot.shown or "") if slot and slot.kind == "markdown" and not slot.answer else None
    return found[1] if found else ""


def _total(shares: list[Points]) -> Points:
    earned = [share.earned for share in shares if share.earned is not None]
    return Points(sum(earned) if len(earned) == len(shares) else None, sum(share.most for share in shares))


def _stopped(name: str, lang: str) -> str:
    """Only Python's own names: the name of a student's class could spell out a hidden input."""
    if name == "CellTimeoutError":
        return say("cell-timeout", lang)
    known = name.endswith("Error") and hasattr(builtins, name)
    return say("stopped", lang, error=name if known else say("an-error", lang))


@lru_cache(maxsize=2048)
def _prose(source: str) -> Markup:
    return Markup(to_html(without_picture_files(source).strip().removeprefix("---\n")))
