"""A small nbgrader assignment, and the means to mistreat a copy of it."""

import copy
import json
import re

from grader._judge.job import Job, Master, Registered

STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


def cell(source, kind="code", grade_id=None, **flags):
    made = {"cell_type": kind, "metadata": {}, "source": source}
    if kind == "code":
        made |= {"outputs": [], "execution_count": None}
    if grade_id:
        defaults = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}
        made["metadata"]["nbgrader"] = {**defaults, "grade_id": grade_id, **flags}
    return made


def prose(source):
    return cell(source, "markdown")


def answer(grade_id, source=STUB):
    return cell(source, grade_id=grade_id, solution=True)


def check(grade_id, source, points=1):
    return cell(source, grade_id=grade_id, grade=True, locked=True, points=points)


def locked(grade_id, source):
    return cell(source, grade_id=grade_id, locked=True)


def written(grade_id, points=1):
    return cell("YOUR ANSWER HERE", "markdown", grade_id, grade=True, solution=True, points=points)


def hidden(source):
    return f"\n### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


HOMEWORK = [
    prose("# Homework\nThree short questions."),
    locked("setup", "import numpy as np\nfrom numpy.testing import assert_allclose"),
    prose("## Doubling\nWrite a function that doubles a vector."),
    answer("double", "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"),
    check(
        "double-test", "assert_allclose(double(np.ones(2)), [2, 2])" + hidden("assert_allclose(double(4217), 8434)"), 2
    ),
    prose("## A sum\nSet `total` to $1 + 2 + 3$."),
    answer("total"),
    check("total-test", "assert total == 6", 3),
    prose("## Why\nWhy is doubling linear?"),
    written("why", 4),
]
RIGHT = {"double": "def double(x):\n    return 2 * x", "total": "total = 6", "why": "It respects sums."}
FULL = {"double-test": 2, "total-test": 3, "why": None}


def grade_id(one):
    return one["metadata"].get("nbgrader", {}).get("grade_id")


def place(cells, wanted):
    return next(index for index, one in enumerate(cells) if grade_id(one) == wanted)


def released(cells):
    cells = copy.deepcopy(cells)
    for one in cells:
        one["source"] = re.sub(r"\n### BEGIN HIDDEN.*END HIDDEN TESTS", "", one["source"], flags=re.DOTALL)
    return cells


def filled(answers=RIGHT, cells=HOMEWORK, **changes):
    cells = released(cells)
    for name, source in {**answers, **changes}.items():
        cells[place(cells, name)]["source"] = source
    return cells


def stripped(cells):
    return [{**{key: value for key, value in one.items() if key != "id"}, "metadata": {}} for one in cells]


def notebook(cells, **metadata):
    metadata = metadata or {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}).encode()


def master(cells=HOMEWORK, name="hw"):
    tracked = [(one, one["metadata"]["nbgrader"]) for one in cells if grade_id(one)]
    rows = tuple(
        Registered(m["grade_id"], one["cell_type"], one["source"], m["locked"], None, m.get("points"), m["solution"])
        for one, m in tracked
    )
    return Master(name, rows, notebook(released(cells)))


def job(submitted, issued=HOMEWORK, **options):
    files = submitted if isinstance(submitted, dict) else {"hw.ipynb": notebook(submitted)}
    return Job("ana", "hw", files, **{"masters": (master(issued),), **options})


def points(outcome):
    return {score.cell: score.points for score in outcome.scores}


def keys(notes):
    return [note.key for note in notes]
