"""The sections of a personal assignment: one for each exercise."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from assignments.internal import cell_id
from assignments.internal.exercises import Variant, to_html
from grader._feedback.cells import MARKER_COMMENT, code_item, outputs_of, own_item
from grader._feedback.diagnosis import recorded_diagnosis
from grader._feedback.view import PageItem, Section, State, comments, points_for, say
from grader._judge.issued_notebook import Exercise, IssuedNotebook, issued_notebook_of
from grader._judge.job import Outcome, Personal, Review, Score
from grader._judge.repair.reading import Cell, written_cells

STATES: dict[str, State] = {"right": "full", "follow-through": "full", "partial": "part", "blank": "blank"}


def personal_sections(personal: Personal, outcome: Outcome, review: Review) -> Iterator[Section]:
    issued = issued_notebook_of(personal)
    cells = written_cells(outcome.notebooks[f"{issued.template.name}.ipynb"])
    prompts = {cell.grade_id: cell.source for cell in cells}
    own = _own_cells(issued, cells)
    scores = {score.cell: score for score in outcome.scores}
    for number, exercise in enumerate(issued.exercises, 1):
        variant, score = exercise.variant, scores[exercise.scored.id]
        points = points_for(score, outcome, review)
        parts = score.details.get("parts", ())
        if parts and all(part["verdict"] == "blank" for part in parts):
            points = replace(points, blank=(score.notebook, exercise.answer.id) in outcome.unanswered)
        items = [_own_item(cell, review.lang) for cell in own[variant.id]]
        lost_points = points.state in ("part", "none")
        if lost_points or review.solutions:
            question = prompts[cell_id(variant.id, "prompt")].partition("\n")[2]
            items.insert(0, PageItem("unfolded" if lost_points else "folded", Markup(to_html(question)), "question"))
        items += _verdicts(variant, score, review.lang, hint=points.state not in ("full", "waiting"))
        if points.by_hand or points.extra:
            items.append(PageItem("points", name=variant.id, points=points))
        items += comments(review, score.notebook, exercise.answer.id)
        if variant.id in review.withheld:
            items += _box(say("withheld", review.lang), "solution")
        elif review.solutions:
            items += _solution(exercise, review.lang)
        title = Markup(f"{number}. {to_html(variant.text('title', review.lang), inline=True)}")
        yield Section(title, tuple(items), points)


def _own_cells(issued: IssuedNotebook, cells: list[Cell]) -> dict[str, list[Cell]]:
    """A cell that the student added goes with the exercise whose prompt is above it."""
    own: dict[str, list[Cell]] = {exercise.variant.id: [] for exercise in issued.exercises}
    opens = {cell_id(exercise, "prompt"): exercise for exercise in own}
    answers = {cell_id(exercise, "answer"): exercise for exercise in own}
    current = next(iter(own), "")
    for cell in cells:
        current = opens.get(cell.grade_id) or answers.get(cell.grade_id) or current
        if current and (cell.grade_id in answers or (not cell.grade_id and cell.source.strip())):
            own[current].append(cell)
    return own


def _own_item(cell: Cell, lang: str) -> PageItem:
    if cell.kind != "code":
        cell = replace(cell, source=MARKER_COMMENT.sub("", cell.source))
    return own_item(cell, "your-answer" if cell.grade_id else "your-cell", outputs_of(cell, lang), lang)


def _verdicts(variant: Variant, score: Score, lang: str, hint: bool) -> Iterator[PageItem]:
    parts = score.details.get("parts", ())
    if parts:
        rows = tuple((part["name"], STATES.get(part["verdict"], "none"), _remark(part, lang)) for part in parts)
        yield PageItem("parts", parts=rows)
    yield from _box(recorded_diagnosis(variant, score, lang), "mistake")
    if hint:
        yield from _box(variant.text("hint", lang), "hint")


def _remark(part: Mapping[str, Any], lang: str) -> str:
    failure = part.get("failure")
    if failure is None:
        return str(part["message"] or say(f"verdict-{part['verdict']}", lang))
    if failure["status"] != "error":
        return say(f"call-{failure['status']}", lang)
    return say("call-error-at" if failure["line"] else "call-error", lang, error=failure["error"], line=failure["line"])


def _solution(exercise: Exercise, lang: str) -> Iterator[PageItem]:
    variant = exercise.variant
    keyed = [] if exercise.scored.manual else [part for part in variant.parts if variant.key_text(part, lang)]
    keys = "\n".join(f"- `{part.name}`: " + variant.key_text(part, lang).replace("\n", " ") for part in keyed)
    yield from _box("\n\n".join([variant.text("solution", lang), keys]), "solution")
    yield from _box(variant.text("rubric", lang), "rubric")
    if variant.exercise.runs_code and variant.solution_code not in variant.text("solution", lang):
        yield code_item(variant.solution_code, "model-code", (), lang)


def _box(markdown: str, label: str) -> Iterator[PageItem]:
    if markdown.strip():
        yield PageItem("box", Markup(to_html(markdown)), label)
