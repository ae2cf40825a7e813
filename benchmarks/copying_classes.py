"""Simulated classes for the copy report: honest students with ordinary mistakes, and a few who copy."""

import copy
import json
import random
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from assignments.internal import cell_id, marker
from assignments.internal.exercises import Variant, answer_code, notebook_text
from grader._admin.create import create_course
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.issued import read_issued
from grader._course.roster import Student, write_roster
from grader._homework.release import release
from grader._quizzes.starting import item_rows
from grader._store import tables
from grader._store.store import Store

NAME = "work"
WRITTEN = "explain-weight-sharing"
QUESTIONS = ("rnn-parameter-count", "vanishing-gradient", "rnn-step", "som-update", WRITTEN)
FUNCTIONS = ("rnn-forward",)
Copies = Mapping[tuple[str, str], str]  # (student, exercise): the classmate whose answer they take

# Every simulated explanation fills in the same outline, as students who read one lesson do.
OUTLINE = (
    ("Because", "Since", "As", "Given that"),
    ("the same weights", "the same matrices", "one set of parameters", "identical weights", "shared parameters"),
    ("are used", "get applied", "act", "are reused", "appear"),
    ("at every step,", "at each time step,", "along the whole sequence,", "for all positions,"),
    ("the network", "the model", "an RNN", "the layer", "our cell"),
    ("can read", "handles", "accepts", "copes with", "works on"),
    ("sequences of any length.", "long and short inputs.", "texts of every size.", "as many steps as we like."),
    ("Also,", "Moreover,", "In addition,", "Besides,", "Then"),
    ("a pattern", "a feature", "a rule", "something", "a regularity"),
    ("learnt at one position", "seen early on", "found near the start", "picked up in one place"),
    ("is recognised", "still works", "can be used", "carries over", "helps"),
    ("anywhere else.", "later too.", "at other steps.", "everywhere."),
)
WORDS = sorted({word.strip(",.").lower() for choices in OUTLINE for choice in choices for word in choice.split()})
# The local names of the model solution of FUNCTIONS, and what simulated students call them.
NAMES = {
    "B": ("B", "batch", "n", "N", "size", "rows"),
    "T": ("T", "steps", "length", "n_steps", "L"),
    "h": ("h", "state", "hidden", "h_t", "h_prev", "s"),
    "H": ("H", "states", "hs", "all_h", "history"),
    "t": ("t", "i", "step", "k"),
    "z": ("z", "a", "pre", "net", "z_t", "total"),
    "o": ("o", "out", "logits", "scores", "O"),
    "Y_hat": ("Y_hat", "Y", "y", "outputs", "preds"),
}


def student_id(number: int) -> str:
    return f"s{number:05}"


def explanation(rng: random.Random) -> str:
    """The outline, and then twenty words that stand for a sentence of the student's own."""
    return " ".join([*map(rng.choice, OUTLINE), *rng.choices(WORDS, k=20)]) + "."


def reworded(text: str) -> str:
    words = text.upper().split()
    return " ".join("indeed" if position % 12 == 5 else word for position, word in enumerate(words))


def in_own_names(code: str, rng: random.Random) -> str:
    """Simulated students all write the model solution's steps, and differ only in their names."""
    chosen = {name: rng.choice(choices) for name, choices in NAMES.items()}
    return re.sub(r"(?<![\w.])\w+", lambda word: chosen.get(word[0], word[0]), code)


def misread(course: Course, variant: Variant, rng: random.Random) -> Variant:
    """With one of its numbers or settings wrong. Its keys may well be a classmate's, which is the hard case."""
    field = rng.choice(fields(variant.given)).name
    other = course.bank.draw(variant.id, rng.getrandbits(32)).given
    return replace(variant, given=replace(variant.given, **{field: getattr(other, field)}))


def honest_values(course: Course, variant: Variant, rng: random.Random) -> dict[str, Any]:
    """By part. One student in ten misreads the question, and each part has one chance in three of a slip."""
    solved = misread(course, variant, rng) if rng.random() < 0.1 else variant
    values = {}
    for part in solved.parts:
        slips = list(part.all_mistakes.values())
        if part.kind.compared:
            one_off = part.key.copy()
            one_off.flat[rng.randrange(one_off.size)] += rng.choice([-1, 1, 10])
            guess = np.full(part.key.shape, float(rng.randint(1, 9)))
            slips += [-part.key, 2 * part.key, one_off, guess]
        values[part.name] = rng.choice(slips) if slips and rng.random() < 1 / 3 else part.key
    return values


def new_course(root: Path, size: int, table: str, seed: int) -> Course:
    create_course(root)
    write_whole(root / "course.toml", table)
    (root / ".gabarito-secret").write_text(f"the secret of simulated class {seed}")
    write_roster(root, [Student(student_id(number), f"Simulated {number}") for number in range(size)])
    return Course.open(root)


def quiz_class(root: Path, size: int, copies: Copies, seed: int = 0) -> Course:
    """Finished attempts, written straight into the store. A student whose answer is taken had it right."""
    course = new_course(root, size, f"[quizzes.{NAME}]\nquestions = {list(QUESTIONS)}\n", seed)
    rng, now = random.Random(seed), datetime.now(UTC)
    sources = {(source, exercise) for (_, exercise), source in copies.items()}
    heads, rows = [], {}
    for number, student in enumerate(course.roster, 1):
        times = {"started_at": now, "sealed_at": now, "submitted": True}
        heads.append({"id": number, "quiz": NAME, "student": student, "number": 1, **times})
        for row in item_rows(course, NAME, student, 1):
            variant = course.bank.restore(json.loads(row["variant"]))
            if variant.id == WRITTEN:
                typed = {variant.parts[0].name: explanation(rng)}
            else:
                values = {part.name: part.key for part in variant.parts}
                if (student, variant.id) not in sources:
                    values = honest_values(course, variant, rng)
                typed = {part.name: part.typed(values[part.name], "en") for part in variant.parts}
            rows[student, variant.id] = {**row, "attempt": number, "language": "en", "answers": json.dumps(typed)}
    for (student, exercise), source in copies.items():
        typed = json.loads(rows[source, exercise]["answers"])
        if exercise == WRITTEN:
            typed = {part: reworded(text) for part, text in typed.items()}
        rows[student, exercise]["answers"] = json.dumps(typed)
    with Store.of(course) as store, store.writing(NAME) as db:
        db.execute(tables.attempts.insert(), heads)
        db.execute(tables.items.insert(), list(rows.values()))
    return course


def notebook_class(root: Path, size: int, copies: Copies, seed: int = 0) -> Course:
    """Released and handed in, and not yet graded."""
    course = new_course(root, size, f"[assignments.{NAME}]\nexercises = {[*QUESTIONS, *FUNCTIONS]}\n", seed)
    release(course, NAME)
    rng = random.Random(seed)
    sources = {(source, exercise) for (_, exercise), source in copies.items()}
    issued = {student: record for student in course.roster if (record := read_issued(root, NAME, student))}
    cells = {}
    for student, record in issued.items():
        for variant in map(course.bank.restore, record.variants):
            right = (student, variant.id) in sources
            cells[student, variant.id] = _answer_cell(course, variant, right, rng)
    for (student, exercise), source in copies.items():
        cells[student, exercise] = reworded(cells[source, exercise]) if exercise == WRITTEN else cells[source, exercise]
    for student, record in issued.items():
        notebook = copy.deepcopy(record.notebook)
        by_id = {cell["metadata"]["nbgrader"]["grade_id"]: cell for cell in notebook["cells"]}
        for exercise in (*QUESTIONS, *FUNCTIONS):
            heading = "" if exercise == WRITTEN else marker(exercise, "answer") + "\n"
            by_id[cell_id(exercise, "answer")]["source"] = heading + cells[student, exercise]
        write_whole(course.submitted(student, NAME) / f"{NAME}.ipynb", notebook_text(notebook))
    return course


def _answer_cell(course: Course, variant: Variant, right: bool, rng: random.Random) -> str:
    if variant.id == WRITTEN:
        return explanation(rng)
    if variant.exercise.runs_code:
        solved = misread(course, variant, rng) if not right and rng.random() < 1 / 3 else variant
        return in_own_names(answer_code(solved, "en", "solution"), rng)
    if right:
        return answer_code(variant, "en", "solution")
    values = honest_values(course, variant, rng)
    return "\n".join(part.answer_line(values[part.name]) for part in variant.parts)
