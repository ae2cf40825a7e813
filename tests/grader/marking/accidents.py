"""Simulated students of the `rnn` assignment: right work with accidents, and wrong work with ordinary scratch cells."""

import copy
import json
import random
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from grader._admin.create import create_course
from grader._admin.simulation import simulated_notebook
from grader._course.folder import SECRET_FILE, Course
from grader._course.issued import read_issued
from grader._course.roster import Student, write_roster
from grader._judge.job import Job, Personal
from grader._judge.submission import mark_submission
from tests.grader.marking.helpers import cell, keys, notebook, prose

WRITTEN = "explain-weight-sharing"
ESSAY = "The same weights are used at every step, so a longer sequence adds no parameters."
FUNCTIONS = ("rnn-forward", "bptt")
VALUES = ("rnn-parameter-count", "rnn-step", "vanishing-gradient", "bptt-by-hand", "gradient-clipping")
CODED = (*VALUES, *FUNCTIONS)
SCRATCH = (
    lambda: cell("import numpy as np"),
    lambda: cell("!pip install numpy"),
    lambda: cell("x = np.arange(6).reshape(2, 3)\nx.T @ x"),
    lambda: cell("np.tanh(0.35)"),
    lambda: cell("print(z_1, h_1)"),
    lambda: cell("for t in range(3):\n    print(t, 0.9 ** t)"),
    lambda: cell("W = np.array([[0.5, -0.1], [0.2, 0.7]])\nh = np.zeros(2)\nz = W @ h"),
    lambda: cell("def sigmoid(v):\n    return 1 / (1 + np.exp(-v))\n\nsigmoid(0)"),
    lambda: cell("np.zeros(3) @ np.zeros(4)"),
    lambda: cell("print(undefined_name"),
    lambda: cell("# check the shapes"),
    lambda: cell(""),
    lambda: prose("Not sure about this one."),
    lambda: prose("TODO: ask in class"),
    lambda: prose("Recall: $h_t = \\tanh(z_t)$, see slide 14"),
)


@dataclass
class Rnn:
    root: Path
    students: tuple[str, ...]

    @classmethod
    def release(cls, root, size):
        from grader._homework.release import release

        create_course(root)
        students = tuple(f"sim{number}" for number in range(size))
        (root / SECRET_FILE).write_text("the same variants in every run, so that a seed repeats")
        write_roster(root, [Student(student, student) for student in students])
        release(Course.open(root), "rnn")
        return cls(root, students)

    @cached_property
    def course(self):
        return Course.open(self.root)

    def work(self, seed, effort="right"):
        student = self.students[seed % len(self.students)]
        issued = read_issued(self.root, "rnn", student)
        cells = simulated_notebook(self.course, issued, effort)["cells"]
        handout = copy.deepcopy(issued.notebook["cells"])
        for one in (*cells, *handout):
            one["source"] = "".join(one["source"])
        record = (self.root / "issued/rnn" / f"{student}.json").read_bytes()
        work = Work(student, record, handout, cells, random.Random(seed))
        work.cell(WRITTEN)["source"] = f"<!-- gabarito: answer {WRITTEN} -->\n{ESSAY}"
        return work


@dataclass
class Work:
    """One student's files. Each accident that moves an answer takes an exercise that no other has taken."""

    student: str
    record: bytes
    handout: list
    cells: list
    rng: random.Random
    name: str = "rnn.ipynb"
    files: dict = field(default_factory=dict)
    taken: set = field(default_factory=set)
    saved_as: list = field(default_factory=list)  # what happens to the file, after all that happens to its cells

    def index(self, exercise, role="answer"):
        return next(n for n, one in enumerate(self.cells) if one.get("id") == f"{exercise}-{role}")

    def cell(self, exercise, role="answer"):
        return self.cells[self.index(exercise, role)]

    def stub(self, exercise):
        return next(one["source"] for one in self.handout if one["id"] == f"{exercise}-answer")

    def choose(self, among=CODED):
        free = [exercise for exercise in among if exercise not in self.taken]
        if not free:
            raise NothingLeft
        self.taken.add(exercise := self.rng.choice(free))
        return exercise

    def take(self, among=CODED, note=""):
        """Puts an exercise's stub back, and returns the exercise and the answer that it had."""
        exercise = self.choose(among)
        answer = self.cell(exercise)["source"].partition("\n")[2]
        self.cell(exercise)["source"] = self.stub(exercise) + note
        return exercise, answer

    def put(self, new, exercise, role="check", offset=1):
        self.cells.insert(self.index(exercise, role) + offset, new)

    def anywhere(self, new):
        self.cells.insert(self.rng.randint(2, len(self.cells)), new)

    def job(self):
        for step in self.saved_as:
            step(self)
        files = {self.name: notebook(self.cells), **self.files}
        return Job(self.student, "rnn", files, personal=Personal(self.record))


class NothingLeft(Exception):
    pass


ACCIDENTS = {}


def accident(function):
    ACCIDENTS[function.__name__] = function
    return function


def when_saved(function):
    ACCIDENTS[function.__name__] = lambda work: work.saved_as.append(function)
    return function


@accident
def essay_in_a_new_last_cell(work):
    work.cells.append(prose(work.take([WRITTEN])[1]))


@accident
def essay_above_the_prompt(work):
    work.put(prose(work.take([WRITTEN])[1]), WRITTEN, "prompt", 0)


@accident
def essay_in_the_closing_paragraph(work):
    closing = next(one for one in work.cells if one.get("id") == work.handout[-1]["id"])
    closing["source"] += " " + work.take([WRITTEN])[1]


@accident
def essay_in_comments(work):
    work.anywhere(cell("# " + work.take([WRITTEN])[1].replace(", ", ",\n# ")))


@accident
def essay_in_a_string(work):
    work.put(cell(f'answer = """{work.take([WRITTEN])[1]}"""'), WRITTEN, "answer")


@accident
def essay_anywhere_with_a_pointer(work):
    work.anywhere(cell(work.take([WRITTEN], "\nSee my other cell.")[1], work.rng.choice(["markdown", "raw", "code"])))


@accident
def answer_under_the_check(work):
    exercise, answer = work.take(note=work.rng.choice(["", "\n# see below"]))
    work.put(cell(answer), exercise)


@accident
def answer_above_the_prompt(work):
    exercise, answer = work.take(note=work.rng.choice(["", "\n# see above"]))
    work.put(cell(answer), exercise, "prompt", 0)


@accident
def answer_at_the_end(work):
    work.cells.append(cell(work.take()[1]))


@accident
def answer_typed_into_the_check(work):
    exercise, answer = work.take()
    work.cell(exercise, "check")["source"] = answer + "\n" + work.cell(exercise, "check")["source"]


@accident
def answer_above_the_rest_of_its_stub(work):
    exercise, answer = work.take()
    work.cell(exercise)["source"] = answer + "\n" + work.stub(exercise)


@accident
def two_answers_in_one_cell(work):
    answer = work.take()[1]
    work.cell(work.choose())["source"] += "\n" + answer


@accident
def one_part_in_a_later_cell(work):
    exercise = work.choose(VALUES[1:])
    *kept, last = work.cell(exercise)["source"].splitlines()
    work.cell(exercise)["source"] = "\n".join([*kept, work.stub(exercise).splitlines()[-1]])
    work.cells.insert(work.rng.randint(work.index(exercise, "check") + 1, len(work.cells)), cell(last))


@accident
def import_at_the_end(work):
    answer = work.cell(work.choose(FUNCTIONS))
    answer["source"] = answer["source"].replace("np.", "numpy.")
    work.cells.append(cell("import numpy"))


@accident
def helper_at_the_end(work):
    answer = work.cell(work.choose(FUNCTIONS))
    answer["source"] = answer["source"].replace("np.zeros(", "blank(")
    work.cells.append(cell("ZERO = 0.0\ndef blank(shape):\n    return np.full(shape, ZERO)"))


@accident
def corrected_in_a_later_cell(work):
    exercise = work.choose(VALUES)
    right = work.cell(exercise)["source"].splitlines()[-1]
    work.cell(exercise)["source"] = work.cell(exercise)["source"].replace(right, right.split()[0] + " = 98765")
    work.put(cell(right), exercise)


@accident
def overwritten_by_scratch(work):
    exercise = work.choose(VALUES)
    work.put(cell(work.cell(exercise)["source"].splitlines()[-1].split()[0] + " = 98765"), exercise, "answer")


@accident
def answer_in_a_text_cell(work):
    exercise, answer = work.take()
    work.put(prose(f"```python\n{answer}\n```"), exercise, "answer")


@accident
def answer_commented_out(work):
    exercise, answer = work.take()
    work.cell(exercise)["source"] += "\n" + "\n".join(f"# {line}" for line in answer.splitlines())


@accident
def answer_under_another_name(work):
    answer = work.cell(work.choose())
    answer["source"] = re.sub(r"^(def )?(\w+)(?=\(| =)", r"\1my_\2", answer["source"], flags=re.MULTILINE)


@accident
def answer_only_printed(work):
    exercise, answer = work.take(VALUES)
    work.put(cell(re.sub(r"^\w+ = (.*)", r"print(np.array(\1) * 2 / 2)", answer, flags=re.MULTILINE)), exercise)


@accident
def error_above_the_answer(work):
    answer = work.cell(work.choose())
    answer["source"] = answer["source"].replace("\n", "\nprint(from_a_deleted_cell)\n", 1)


@accident
def work_in_a_script(work):
    work.files["rnn.py"] = work.files.get("rnn.py", b"") + work.take()[1].encode() + b"\n"


@accident
def answer_cell_copied(work):
    exercise = work.choose()
    work.put({**copy.deepcopy(work.cell(exercise)), "id": "copy"}, exercise, "answer")
    work.cell(exercise)["source"] = work.stub(exercise)


@accident
def answer_cell_replaced(work):
    exercise, answer = work.take()
    work.cells[work.index(exercise)] = cell(answer)


@accident
def answer_cell_retyped(work):
    work.cell(work.choose())["cell_type"] = work.rng.choice(["markdown", "raw"])


@accident
def answer_cell_moved(work):
    work.anywhere(work.cells.pop(work.index(work.choose())))


@accident
def check_deleted(work):
    del work.cells[work.index(work.choose(), "check")]


@accident
def check_moved(work):
    work.anywhere(work.cells.pop(work.index(work.choose(), "check")))


@accident
def scratch_cells(work):
    for make in work.rng.sample(SCRATCH, 4):
        work.anywhere(make())


@when_saved
def metadata_stripped(work):
    work.cells = [{**one, "metadata": {}, "id": f"c{number}"} for number, one in enumerate(work.cells)]


@when_saved
def file_renamed(work):
    work.name = "rnn (1).ipynb" if work.name == "rnn.ipynb" else work.name


@when_saved
def beside_the_handout(work):
    work.name = "rnn_final.ipynb"
    work.files["rnn.ipynb"] = notebook([cell("!pip install numpy"), *work.handout])


@when_saved
def beside_an_earlier_draft(work):
    """The draft has the issued name, and only the first answer."""
    draft = copy.deepcopy(work.handout)
    next(one for one in draft if one["id"] == f"{VALUES[0]}-answer")["source"] = "n_parameters = 98765"
    work.name, work.files["rnn.ipynb"] = "rnn_final.ipynb", notebook(draft)


def with_accidents(rnn, seed, count):
    """A right notebook, and the names of the accidents that it then had."""
    work, names = rnn.work(seed), []
    for name in work.rng.sample(sorted(ACCIDENTS), len(ACCIDENTS)):
        if len(names) < count:
            before = copy.deepcopy((work.cells, work.files, work.taken))
            try:
                ACCIDENTS[name](work)
                names.append(name)
            except NothingLeft:
                work.cells, work.files, work.taken = before
    return work, names


def result_of(work, sandbox):
    """For a right notebook: "marked", "held", or "silent loss"."""
    outcome = mark_submission(work.job(), sandbox)
    assert "grader-failed" not in keys(outcome.reasons), outcome.reason
    if outcome.status == "needs-review":
        return "held"
    right = all(score.points == (None if score.manual else score.max_points) for score in outcome.scores)
    return "marked" if right and ESSAY.split(", ")[1] in written_answer(outcome) else "silent loss"


def written_answer(outcome):
    cells = json.loads(outcome.notebooks["rnn.ipynb"])["cells"]
    return next(one["source"] for one in cells if one["id"] == f"{WRITTEN}-answer")


def ordinary_student(rnn, seed):
    """Known mistakes, faulty or unwritten functions, values left open, and up to eight scratch cells."""
    work = rnn.work(seed, "partly right")
    rng = work.rng
    for exercise in FUNCTIONS:
        fault = rng.choice([("", ""), (".T", ""), ("range(T)", "range(T - 1)"), ("return", "retrun"), ("np.", "nq.")])
        work.cell(exercise)["source"] = work.cell(exercise)["source"].replace(*fault)
    for exercise in VALUES:
        answer, chance = work.cell(exercise), rng.random()
        name = answer["source"].splitlines()[-1].split()[0]
        if chance < 0.1:
            answer["source"] = work.stub(exercise)
        elif chance < 0.3:  # a first try under the same name
            work.put(cell(f"{name} = 987.5\n{name}"), exercise, "answer", 0)
        elif chance < 0.4:
            answer["source"] += f"\n# {name} = 654.5"
    if rng.random() < 0.3:
        work.cell(WRITTEN)["source"] = work.stub(WRITTEN)
    for make in rng.sample(SCRATCH, rng.randint(1, 8)):
        work.put(make(), rng.choice(CODED), rng.choice(["prompt", "answer", "check"]))
    return work
