"""What the demo's simulated class has done on the site: written answers, a held notebook, a request and an exam."""

import random
from datetime import datetime, timedelta

from assignments.internal import cell_id
from assignments.internal.exercises import Asked, notebook_text
from grader._access.identity import Identity
from grader._access.site import Site
from grader._admin.simulation import Effort, simulated_notebook
from grader._course.folder import Course
from grader._course.handins import store_handin
from grader._course.issued import read_issued
from grader._quizzes import draw, exams
from grader._review import requests
from grader._review.marking import MarkingForm, Pile

HOMEWORK, EXAM, ESSAY, COUNT = "warm-up", "midterm", "explain-weight-sharing", "rnn-parameter-count"
ASSISTANT = Identity("assistant", "demo assistant", "demo assistant")
HELD, ASKING = "sim04", "sim03"
COPYING = ("sim01", "sim02")  # they write the same long answer, so the copy report has one pair to show
# Model-written answers to the written question, each with the rubric items that it earns.
COPIED = (
    "All 100 steps use the same $W_{xh}$, $W_{hh}$ and bias, so there are no new parameters. The gradient of $W_{hh}$ "
    "is the sum over the steps. Time and the stored states grow with $T$."
)
SHORT_ESSAYS = {  # too short for the copy report to list the many who share one
    "Same weights throughout. Their gradients add up. Time and memory grow.": ("1", "2", "3"),
    "The weights are shared between the steps. Only the memory grows.": ("1", "3"),
    "One cell is reused; its gradient comes from the last step.": ("1",),
    "Each step adds to the gradient, and longer sequences take longer.": ("2", "3"),
}
ESSAYS = {COPIED: ("1", "2", "3"), **SHORT_ESSAYS}


def hand_in_homework(course: Course, efforts: dict[str, Effort], now: datetime) -> None:
    for number, (student, effort) in enumerate(efforts.items()):
        issued = read_issued(course.root, HOMEWORK, student)
        if issued is None or effort == "blank":
            continue
        notebook = simulated_notebook(course, issued, effort)
        cells = {cell["metadata"]["nbgrader"]["grade_id"]: cell for cell in notebook["cells"]}
        essay, count = cells[cell_id(ESSAY, "answer")], cells[cell_id(COUNT, "answer")]
        essay["source"] = _first_line(essay["source"]) + _essay_of(student)
        right = count["source"].partition("\n")[2]
        if student in (HELD, ASKING):
            count["source"] = f"{_first_line(count['source'])}{right.partition('=')[0]}= 100"
        if student == HELD:  # the right answer is in a cell of its own
            added = {"cell_type": "markdown", "id": "second-thoughts", "metadata": {}, "source": f"Or rather: {right}"}
            notebook["cells"].insert(notebook["cells"].index(count) + 1, added)
        files = {f"{HOMEWORK}.ipynb": notebook_text(notebook).encode()}
        store_handin(course, student, HOMEWORK, files, now - timedelta(hours=1, minutes=7 * number), "site", bulk=True)


def ask_for_another_look(site: Site) -> None:
    reason = "I counted the weights in another way. Could you look at my answer again?"
    requests.ask(site, Identity("student", ASKING), HOMEWORK, f"{HOMEWORK}/{cell_id(COUNT, 'check')}", reason)


def sit_exam(course: Course, efforts: dict[str, Effort], when: datetime) -> None:
    with Site(course.root, lambda: when) as site:
        for student, effort in efforts.items():
            who, rng = Identity("student", student), random.Random(student)
            chance = {"right": 0.9, "partly right": 0.6, "blank": 0.25}[effort]
            attempt = exams.start(site, who, EXAM)
            for position, question in enumerate(draw.draw_questions(site.course, EXAM, student), 1):
                variant, is_right = question.variant, rng.random() < chance
                if variant.exercise.by_hand:
                    answers = {part.name: _essay_of(student) for part in variant.parts}
                else:
                    answers = {part.name: _typed(part, is_right, rng) for part in variant.parts}
                exams.save(site, who, attempt.id, position, answers, "en")
            exams.submit(site, who, attempt.id)


def mark_exam_essays(site: Site) -> None:
    """Identical answers are marked once, so this takes one save for each of `ESSAYS`."""
    pile = Pile.open(site, ASSISTANT, "exam", EXAM, ESSAY)
    while opened := pile.take_next():
        ticks = ESSAYS[_essay_of(opened.answer.student)]
        pile.save(pile.handle(opened.answer), MarkingForm(ticks=ticks), opened.version)


def _essay_of(student: str) -> str:
    return COPIED if student in COPYING else random.Random(student).choice(list(SHORT_ESSAYS))


def _typed(part: Asked, is_right: bool, rng: random.Random) -> str:
    if part.options:
        return rng.choice([each.letter for each in part.options if (each.name in part.right_options) == is_right])
    return part.typed(part.key if is_right or not part.mistakes else rng.choice(list(part.mistakes.values())), "en")


def _first_line(source: str) -> str:
    return source.partition("\n")[0] + "\n"
