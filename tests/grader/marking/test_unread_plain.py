"""A plain nbgrader notebook never earns more than nbgrader gives it, but work that was not counted is held."""

import json
import tracemalloc

import pytest

from grader._judge.repair.reading import MAX_VALUES, Unreadable, read_notebook
from grader._judge.submission import mark_submission
from tests.grader.marking.helpers import (
    FULL,
    HOMEWORK,
    RIGHT,
    STUB,
    answer,
    cell,
    check,
    filled,
    job,
    keys,
    master,
    notebook,
    place,
    points,
    prose,
)

HELD = {**FULL, "total-test": None}


@pytest.fixture
def mark(sandbox):
    return lambda *arguments, **options: mark_submission(job(*arguments, **options), sandbox)


@pytest.mark.parametrize(
    ("total", "last"),
    [
        (STUB, cell("total = 6")),
        ("total = 5", cell("total = 6")),
        ("total = math.factorial(3)", cell("import math")),
        (STUB, prose("`total = 6`")),
    ],
)
def test_work_below_its_test_is_held(mark, total, last):
    cells = [*filled(total=total), last]
    outcome = mark(cells)
    assert (points(outcome), [unread.position for unread in outcome.unread]) == (HELD, [len(cells) - 1])


@pytest.mark.parametrize(
    "changes",
    [
        {"total": "my_total = 6"},
        {"total": "raise NotImplementedError()\ntotal = 6"},
        {"total": "total = math.factorial(3)", "setup": HOMEWORK[1]["source"] + "\nimport math"},
    ],
)
def test_work_that_never_reached_its_test_is_held(mark, changes):
    outcome = mark(filled(**changes))
    assert (points(outcome), keys(outcome.reasons)) == (HELD, ["unread-cell"])


def test_a_wrong_answer_beside_scratch_cells_and_exports_is_a_zero(mark):
    cells = filled(total="total = 5")
    cells[place(cells, "total-test") : 0] = [cell("x = 1 + 2\nprint(x)"), prose("Not sure."), cell("total = 4")]
    script = "#!/usr/bin/env python\n# In[1]:\n" + RIGHT["double"] + "\ntotal = 5"
    outcome = mark({"hw.ipynb": notebook(cells), "hw.py": script.encode(), "hw.pdf": b"%PDF", "data.csv": b"6"})
    assert (outcome.status, points(outcome)) == ("graded", {**FULL, "total-test": 0})


@pytest.mark.parametrize(
    ("name", "content"), [("hw.py", b"total = 6"), ("final.ipynb", notebook(filled())), ("work.zip", b"PK\0")]
)
def test_work_in_another_file_is_held(mark, name, content):
    outcome = mark({"hw.ipynb": notebook(filled(total="total = 5")), name: content})
    assert (points(outcome), [unread.file for unread in outcome.unread]) == (HELD, [name])


def test_a_missing_notebook_may_be_in_a_script(mark):
    masters = (master(), master([answer("read"), check("read-test", "assert note")], "part2"))
    outcome = mark({"hw.ipynb": notebook(filled()), "part2.py": b"note = 1"}, masters=masters)
    assert (points(outcome)["read-test"], keys(outcome.reasons)) == (None, ["unread-file"])


def test_a_written_answer_elsewhere_reaches_its_cell(mark):
    outcome = mark([prose("Doubling respects sums and multiples."), *filled(why="YOUR ANSWER HERE")])
    cells = json.loads(outcome.notebooks["hw.ipynb"])["cells"]
    assert (outcome.status, points(outcome), outcome.unanswered) == ("graded", FULL, ())
    assert cells[place(cells, "why")]["source"].endswith("Doubling respects sums and multiples.")


def test_a_flood_of_empty_outputs_is_refused_without_being_parsed():
    flood = notebook([cell("")]).replace(b'"outputs": []', b'"outputs": [' + b"{}," * (MAX_VALUES // 2) + b"{}]")
    tracemalloc.start()
    with pytest.raises(Unreadable) as refusal:
        read_notebook(flood, "hw.ipynb")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert refusal.value.note.key == "too-many-outputs"
    assert peak < 3 * len(flood)


def test_commas_in_printed_text_do_not_count_against_the_limit():
    printed = {"output_type": "stream", "name": "stdout", "text": '"[1, ' * MAX_VALUES}
    assert len(read_notebook(notebook([{**cell("x"), "outputs": [printed]}]), "hw.ipynb").cells) == 1
