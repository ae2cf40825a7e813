"""Right work loses no points in silence, whatever happens to it, and wrong work beside scratch cells is not held."""

import json

import pytest

from grader._course.folder import Course
from grader._course.issued import read_issued
from grader._judge.job import Job, Outcome, Personal
from grader._judge.submission import mark_submission
from tests.grader.marking.accidents import (
    ACCIDENTS,
    ESSAY,
    SCRATCH,
    WRITTEN,
    Rnn,
    result_of,
    with_accidents,
    written_answer,
)
from tests.grader.marking.helpers import cell, keys, notebook, place, prose

CHOICE = "chapter-01"
AMBIGUOUS = {
    "answer_only_printed",
    "answer_under_another_name",
    "beside_an_earlier_draft",
    "corrected_in_a_later_cell",
    "overwritten_by_scratch",
}


@pytest.fixture(scope="module")
def rnn(tmp_path_factory):
    return Rnn.release(tmp_path_factory.mktemp("rnn"), 2)


@pytest.mark.parametrize("name", ACCIDENTS)
def test_one_accident_is_marked_unless_it_is_ambiguous(rnn, sandbox, name):
    work = rnn.work(0)
    ACCIDENTS[name](work)
    assert result_of(work, sandbox) == ("held" if name in AMBIGUOUS else "marked")


@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(4, 150), marks=pytest.mark.slow)], ids=["few", "many"])
def test_combined_accidents_lose_nothing_in_silence(rnn, sandbox, seeds):
    for seed in seeds:
        work, names = with_accidents(rnn, seed, 2 + seed % 3)
        assert result_of(work, sandbox) != "silent loss", (seed, names)


def test_wrong_answers_beside_scratch_cells_are_not_held(rnn, sandbox):
    work = rnn.work(1)
    work.cell("rnn-parameter-count")["source"] = "n_parameters = 7\n# n_parameters = 8"
    work.cell("bptt")["source"] = work.cell("bptt")["source"].replace("return", "retrun")
    work.put(cell("n_parameters = 9"), "rnn-parameter-count")
    for make in SCRATCH:
        if make()["source"].startswith("!pip"):  # it takes seconds, and the benchmark has it
            continue
        work.put(make(), "rnn-parameter-count", "answer")
        work.put(make(), "bptt")
    outcome = mark_submission(work.job(), sandbox)
    assert (outcome.status, sum(score.points or 0 for score in outcome.scores)) == ("graded", 12)


@pytest.mark.parametrize(
    ("file", "text", "status"),
    [
        ("notes.txt", "thanks", "graded"),
        ("README.md", "# My homework", "graded"),
        ("results.csv", "epoch,loss\n1,0.5", "graded"),
        ("results.csv", "vanished,exploded\n0.001,414", "needs-review"),
        ("notes.txt", ESSAY, "needs-review"),
        ("notes.txt", "https://example.org/mine", "needs-review"),
        ("answer.txt", "shared", "needs-review"),
    ],
)
def test_a_file_holds_open_answers_unless_it_is_data_or_a_few_words(rnn, sandbox, file, text, status):
    work = rnn.work(0)
    work.take([WRITTEN])
    work.take(["bptt"])
    work.files[file] = text.encode()
    assert mark_submission(work.job(), sandbox).status == status


@pytest.mark.parametrize("in_its_own_cell", [False, True])
def test_a_function_between_triple_quotes_is_read_like_one_in_comments(rnn, sandbox, in_its_own_cell):
    work = rnn.work(0)
    quoted = f"'''\n{work.take(['bptt'])[1]}\n'''"
    if in_its_own_cell:
        work.put(cell(quoted), "bptt")
    else:
        work.cell("bptt")["source"] += f"\n{quoted}"
    assert result_of(work, sandbox) == "marked"


def test_an_answer_to_another_exercise_is_not_this_ones(rnn, sandbox):
    work = rnn.work(0)
    key = work.take(["rnn-parameter-count"])[1].split()[-1]
    work.cell("vanishing-gradient")["source"] += f"\nexploded = {key}"
    assert mark_submission(work.job(), sandbox).status == "graded"


def test_a_review_points_at_the_cell_and_ends_with_a_mark(rnn, sandbox):
    work = rnn.work(0)
    right = work.cell("rnn-parameter-count")["source"].partition("\n")[2]
    work.cell("rnn-parameter-count")["source"] = "n_parameters = 7"
    del work.cells[0]  # the title is put back, so the two positions differ
    work.cells.append(prose(f"Correction for the first one: {right.split()[-1]}"))
    outcome = mark_submission(work.job(), sandbox)
    [unread] = Outcome.restore(json.loads(json.dumps(outcome.stored()))).unread
    assert (unread.question, unread.file, unread.position) == ("rnn-parameter-count", "rnn.ipynb", len(work.cells) - 1)
    shown = json.loads(outcome.notebooks[f"{unread.notebook}.ipynb"])["cells"][unread.autograded_position]
    assert shown["source"] == work.cells[-1]["source"]
    assert f"cell {len(work.cells)} of rnn.ipynb" in outcome.reason
    assert outcome.held(()) and not outcome.held([("rnn", "rnn-parameter-count-check")])


def test_several_guesses_earn_nothing_without_a_person(rnn, sandbox):
    work = rnn.work(0)
    exercise, answer = work.take(["rnn-parameter-count"])
    work.put(prose(answer), exercise)
    work.put(prose("n_parameters = 7"), exercise)
    assert result_of(work, sandbox) == "held"


def test_a_picture_or_a_document_may_be_the_written_answer(rnn, sandbox):
    work = rnn.work(0)
    work.files["essay.pdf"] = b"%PDF-1.7"
    assert ESSAY in written_answer(mark_submission(work.job(), sandbox))
    work.take([WRITTEN])
    assert keys(mark_submission(work.job(), sandbox).reasons) == ["unread-file"]
    picture = {"photo.png": {"image/png": "AAAA"}}
    work.anywhere({**prose("![](attachment:photo.png)"), "attachments": picture})
    cells = json.loads(mark_submission(work.job(), sandbox).notebooks["rnn.ipynb"])["cells"]
    assert next(one for one in cells if one["id"] == f"{WRITTEN}-answer")["attachments"] == picture


@pytest.mark.parametrize(
    ("answer", "status"), [("{} = b", "needs-review"), ("{} = None  # b", "needs-review"), ("", "graded")]
)
def test_an_option_that_was_not_given_as_a_string_is_held(rnn, sandbox, answer, status):
    from grader._homework.release import release

    (rnn.root / "course.toml").write_text(f'[assignments.pick]\nexercises = ["{CHOICE}"]\n')
    course = Course.open(rnn.root)
    release(course, "pick")
    issued = read_issued(rnn.root, "pick", "sim0")
    cells = issued.notebook["cells"]
    cells[place(cells, f"{CHOICE}-answer")]["source"] = answer.format(
        course.bank.restore(issued.variants[0]).parts[0].name
    )
    personal = Personal((rnn.root / "issued/pick/sim0.json").read_bytes())
    outcome = mark_submission(Job("sim0", "pick", {"pick.ipynb": notebook(cells)}, personal=personal), sandbox)
    assert (outcome.status, len(outcome.unread)) == (status, status != "graded")
