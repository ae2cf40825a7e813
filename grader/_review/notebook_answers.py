"""An assignment's answers, personal or plain nbgrader."""

from functools import cached_property
from pathlib import Path

from assignments.internal import InputError, cell_id
from grader._course.contents import digest
from grader._course.issued import read_issued
from grader._course.marks import Outdated
from grader._feedback.view import PageItem
from grader._homework.assignment import Assignment
from grader._homework.autograded import made_from
from grader._homework.calculation import awaiting_another_look
from grader._homework.decision_log import Cause, Decision, MarkByHand
from grader._homework.decisions import decide
from grader._homework.record import StudentRecord
from grader._homework.run.inputs import with_release
from grader._judge.masters import template_of
from grader._judge.repair.template import Template
from grader._nbgrader.gradebook import CellKey, StudentRows
from grader._review import notebook_work
from grader._review.answers import (
    Answer,
    AnswerSource,
    Marking,
    OpenedAnswer,
    QuestionToMark,
    ReviewRefused,
    Work,
    model_answer,
    prose,
    title_of,
)


def cell_of(question: QuestionToMark) -> CellKey:
    notebook, _, cell = question.id.rpartition("/")
    return notebook, cell


class NotebookAnswers(AnswerSource):
    """An answer's key is its student's id."""

    kind = "assignment"

    @cached_property
    def assignment(self) -> Assignment:
        return Assignment.open(self.course, self.name)

    @property
    def title(self) -> str:
        return self.assignment.title

    @cached_property
    def templates(self) -> dict[str, Template]:
        masters = self.assignment.listing.masters
        return {master.name: template_of(with_release(self.assignment, master)) for master in masters}

    def questions(self, lang: str) -> list[QuestionToMark]:
        plan = self.assignment.plan
        exercises = {cell_id(id_, role): id_ for id_ in (plan.points if plan else ()) for role in ("answer", "check")}
        found = []
        for notebook, template in self.templates.items():
            for slot in template.slots:
                if slot.points is not None:
                    exercise = exercises.get(slot.id, "")
                    title = title_of(self.course, exercise, lang) if exercise else slot.id
                    if len(self.templates) > 1:
                        title = f"{notebook}: {title}"
                    found.append(QuestionToMark(f"{notebook}/{slot.id}", title, slot.points, slot.manual, exercise))
        return found

    def answers(self, question: QuestionToMark) -> list[Answer]:
        cell, assignment = cell_of(question), self.assignment
        by_student = assignment.book.student_rows(assignment.listing)
        return [
            _answer(question, student, rows, assignment.log.of(student) if cell in rows.manual else ())
            for student in assignment.students
            if (rows := by_student.get(student)) and cell in rows.grades
        ]

    def fingerprint(self, question: QuestionToMark, answer: Answer) -> str:
        notebook, cell = cell_of(question)
        found = notebook_work.fingerprints(self.graded_notebook(answer.student, notebook), self.templates[notebook])
        return found.get(cell) or digest("only", answer.student)

    def open(self, question: QuestionToMark, key: str) -> OpenedAnswer:
        record, cell = self.assignment.record(key), cell_of(question)
        if cell not in record.rows.grades:
            raise ReviewRefused("not-found")
        answer = _answer(question, key, record.rows, record.decisions)
        return OpenedAnswer(answer, record.version(cell), self._why_blocked(record, cell))

    def work(self, question: QuestionToMark, answer: Answer, lang: str) -> Work:
        notebook, cell = cell_of(question)
        runs = notebook_work.runs_in(self.graded_notebook(answer.student, notebook), self.templates[notebook])
        own = next((run for run in runs if any(slot and slot.id == cell for slot, _ in run)), [])
        files = notebook_work.pictures_shown(
            [each for run in runs for _, each in run], self.assignment.autograded(answer.student)
        )
        given = [each for slot, each in own if slot and not slot.answer]
        if question.exercise:
            given = [each for each in given if each.grade_id == cell_id(question.exercise, "prompt")]
        others = [pair for run in runs if run is not own for pair in run]
        return Work(
            question=notebook_work.authors_items(given, files, lang),
            answer=notebook_work.students_items(own, files, lang),
            model=self.model(question, answer.student, lang),
            elsewhere=notebook_work.students_items(others, files, lang),
        )

    def give(self, question: QuestionToMark, opened: OpenedAnswer, marking: Marking, cause: Cause) -> None:
        student, cell = opened.answer.student, cell_of(question)
        if cause == "rubric" and opened.answer.waiting:
            record = self.assignment.record(student)
            if record.result and cell in awaiting_another_look(record.result.outdated, record.rows):
                raise Outdated  # new points would confirm ticks that were given to an earlier answer
        change = MarkByHand(cell, marking.points, marking.comment, marking.ticks, marking.extra, cause)
        decide(self.course, self.name, student, change, who=marking.marker, why="", seen=opened.version)

    def graded_notebook(self, student: str, notebook: str) -> Path:
        return self.assignment.autograded(student) / f"{notebook}.ipynb"

    def _why_blocked(self, record: StudentRecord, cell: CellKey) -> str:
        assignment, student, notebooks = self.assignment, record.student, self.assignment.listing.notebooks
        if record.settled_points is not None:
            return "is-settled"
        if record.result:
            if not record.current_result or assignment.unfinished(student).exists():
                return "not-graded"
            score = next((each for each in record.result.outcome.scores if (each.notebook, each.cell) == cell), None)
            # For example, the answer was not found. A marker would see an empty cell and give it 0.
            held = score is None or (score.points is None and not score.manual and cell not in record.rows.manual)
            if held:
                return "is-held"
        elif record.handin and not made_from(record.handin, assignment.autograded(student), notebooks):
            return "not-graded"
        return "" if self.graded_notebook(student, cell[0]).is_file() else "not-graded"

    def model(self, question: QuestionToMark, student: str, lang: str) -> tuple[PageItem, ...]:
        if not question.exercise:
            notebook, graded = cell_of(question)
            source = self.course.paths.folder("source", ".", self.name) / f"{notebook}.ipynb"
            block = next(each for each in self.templates[notebook].blocks if any(slot.id == graded for slot in each))
            wanted = {slot.id for slot in block if slot.answer or slot.task}
            cells = [cell for cell in notebook_work.cells_in(source) if cell.grade_id in wanted]
            return notebook_work.authors_items(cells, {}, lang)
        issued = read_issued(self.course.root, self.name, student)
        stored = [each for each in (issued.variants if issued else ()) if each["exercise"] == question.exercise]
        try:
            return model_answer(self.course.bank.restore(stored[0]), lang) if stored else ()
        except InputError as error:
            return (prose(str(error)),)


def _answer(question: QuestionToMark, student: str, rows: StudentRows, decisions: tuple[Decision, ...]) -> Answer:
    cell = cell_of(question)
    automatic, marking = rows.grades[cell].auto_score, _marking(cell, rows, decisions)
    waiting = cell in rows.flagged if marking else automatic is None
    return Answer(student, student, question.worth, automatic, marking, waiting)


def _marking(cell: CellKey, rows: StudentRows, decisions: tuple[Decision, ...]) -> Marking | None:
    """The gradebook has the points. The log tells how they came about, unless the formgrader has changed them since."""
    points, comment = rows.manual.get(cell), rows.manual_comments.get(cell, "")
    if points is None:
        return None
    given = [(each.change, each.who) for each in decisions if isinstance(each.change, MarkByHand)]
    given = [(change, who) for change, who in given if change.cell == cell]
    if not given or given[-1][0].points != points:
        return Marking(points, (), points, comment)
    change, marker = next((each for each in reversed(given) if each[0].cause != "rubric"), given[-1])
    extra = change.extra if change.ticks else points
    return Marking(points, change.ticks, extra, comment, marker, by_request=change.cause == "request")
