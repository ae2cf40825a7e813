"""What each student was asked and what they answered, in one form for notebooks and quizzes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from assignments.internal import cell_id
from assignments.internal.exercises import Variant, answer_code, answer_numbers, mark
from grader._course.issued import read_issued
from grader._homework.assignment import Assignment
from grader._homework.autograded import read_notebooks
from grader._homework.record import StudentRecord
from grader._judge.judge import WRONG
from grader._judge.repair.reading import Cell, Unreadable, read_notebook
from grader._quizzes.attempts import StoredAttempt


@dataclass(frozen=True)
class Text:
    """A written answer, or code. Words that it shares with `given`, such as the question, are not the student's own."""

    answer: str = ""
    given: str = ""


@dataclass(frozen=True)
class Response:
    """A student's answer to their variant of one exercise."""

    variant: Variant
    wrong: Mapping[str, Sequence[float]] = field(default_factory=dict)  # by part, as `answer_numbers` gives them
    code: Text = Text()  # the answer cell, if a function was asked for


@dataclass
class Paper:
    """One notebook or one attempt. A student who handed nothing in has one too, since their keys can be copied."""

    student: str
    responses: dict[str, Response] = field(default_factory=dict)  # by exercise
    texts: dict[str, Text] = field(default_factory=dict)  # by exercise, or by cell in a plain nbgrader assignment
    issued_to: str = ""  # a classmate, if the notebook that was handed in is theirs
    unread: bool = False  # it was handed in, but `grade` has not recorded its answers


def notebook_papers(assignment: Assignment) -> Iterator[Paper]:
    for record in assignment.records():
        yield _notebook_paper(assignment, record)


def _notebook_paper(assignment: Assignment, record: StudentRecord) -> Paper:
    course, student, result = assignment.course, record.student, record.current_result
    paper = Paper(student)
    # Stock nbgrader writes no result, and in a plain assignment its notebooks are all that is needed.
    is_graded = bool(result) or not (assignment.plan or record.result)
    cells = _graded_cells(assignment, student) if record.handin and is_graded else []
    if result:
        paper.issued_to = assignment.owner_of_copy(result.outcome) or ""
    paper.unread = bool(record.handin) and not cells and not paper.issued_to

    issued = read_issued(course.root, assignment.name, student)
    sources = {cell.grade_id: cell.source for cell in cells}
    marked = {score.exercise: score.details.get("parts", ()) for score in (result.outcome.scores if result else ())}
    variants = [course.bank.restore(stored) for stored in (issued.variants if issued else ())]
    lang = issued.language if issued else "en"
    for variant in variants:
        parts = [part for part in marked.get(variant.id, ()) if part["verdict"] in WRONG]
        paper.unread |= any("numbers" not in part for part in parts)  # an earlier version graded it
        wrong = {part["name"]: part["numbers"] for part in parts if part.get("numbers")}
        code = Text()
        if variant.exercise.runs_code and (source := sources.get(cell_id(variant.id, "answer"))):
            code = Text(source, answer_code(variant, lang, "handout") + "\n" + answer_code(variant, lang, "solution"))
        paper.responses[variant.id] = Response(variant, wrong, code)

    names = {cell_id(variant.id, "answer"): variant.id for variant in variants}
    blank = {cell for _, cell in result.outcome.unanswered} if result else set()
    for position, cell in enumerate(cells):
        if cell.kind == "markdown" and cell.flags.get("solution") and cell.grade_id not in blank:
            above = [each.source for each in cells[max(0, position - 2) : position] if not each.flags.get("solution")]
            paper.texts[names.get(cell.grade_id, cell.grade_id)] = Text(cell.source, "\n".join(above))
    return paper


def _graded_cells(assignment: Assignment, student: str) -> list[Cell]:
    notebooks = sorted(read_notebooks(assignment.autograded(student)).items())
    try:
        return [cell for name, content in notebooks for cell in read_notebook(content, name).cells]
    except Unreadable:
        return []


def attempt_paper(attempt: StoredAttempt) -> Paper:
    paper = Paper(attempt.student)
    for item in attempt.items:
        if item.auto_mark.fault:
            continue
        variant, typed, lang = item.variant, item.typed, item.language or "en"
        if variant.exercise.by_hand:
            paper.texts[item.exercise] = Text("\n".join(typed.values()), variant.text("prompt", lang))
            continue
        wrong = {}
        if typed and item.auto_mark.points < item.worth:
            for part, result in zip(variant.parts, mark(variant, typed, search=False).parts, strict=True):
                if result.verdict in WRONG and (numbers := answer_numbers(part, typed[part.name], "en")):
                    wrong[part.name] = numbers
        paper.responses[item.exercise] = Response(variant, wrong)
    return paper
