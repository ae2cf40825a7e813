"""Notebooks as students really hand them in."""

import copy
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assignments._errors import InputError
from grader._course import contents
from grader._judge.job import Outcome
from grader._judge.masters import template_of
from grader._judge.repair import reading
from grader._judge.repair.locating import locate
from grader._judge.repair.repairing import repair
from grader._judge.submission import mark_submission
from tests.grader.marking.helpers import (
    FULL,
    HOMEWORK,
    RIGHT,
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
    released,
    stripped,
)  # fmt: skip


@pytest.fixture
def mark(sandbox):
    return lambda *arguments, **options: mark_submission(job(*arguments, **options), sandbox)


def assert_full(outcome, *repairs):
    assert (outcome.status, points(outcome), keys(outcome.repairs)) == ("graded", FULL, list(repairs))


def test_a_clean_submission_needs_no_repair(mark):
    outcome = mark(filled())
    assert_full(outcome)
    assert replace(Outcome.restore(json.loads(json.dumps(outcome.stored()))), notebooks=outcome.notebooks) == outcome


def test_an_untouched_notebook_earns_nothing_and_waits_for_nobody(mark):
    outcome = mark(released(HOMEWORK))
    assert (outcome.status, set(points(outcome).values())) == ("graded", {0})
    assert outcome.unanswered == (("hw", "double"), ("hw", "total"), ("hw", "why"))


@pytest.mark.parametrize(
    ("other", "offset"),
    [(HOMEWORK[3]["source"], 0), (HOMEWORK[3]["source"], 1), ("double = None", 0), ("print(double(1))", 1), ("", 1)],
    ids=["stub above", "stub below", "draft above", "trial below", "emptied"],
)
def test_a_copied_answer_cell(mark, other, offset):
    cells = filled()
    cells.insert(place(cells, "double") + offset, answer("double", other))
    assert_full(mark(cells), "copied")


def test_a_copy_below_the_test_counts_only_if_the_original_is_untouched(mark):
    assert_full(mark([*filled(), answer("total", "total = 0")]), "copied")
    cells = filled(total=answer("total")["source"])
    assert_full(mark([*cells, answer("total", "total = 6")]), "copied", "moved")


def test_a_copied_test_cell_counts_once(mark):
    cells = filled()
    assert_full(mark([*cells, cells[place(cells, "total-test")]]), "copied")


@pytest.mark.parametrize("name", ["setup", "double-test", "total-test"])
def test_a_deleted_locked_cell_is_put_back(mark, name):
    cells = filled()
    del cells[place(cells, name)]
    assert_full(mark(cells), "restored")


@pytest.mark.parametrize(("name", "to"), [("total-test", 0), ("double-test", 2), ("setup", 9)])
def test_a_moved_locked_cell_is_put_back(mark, name, to):
    cells = filled()
    cells.insert(to, cells.pop(place(cells, name)))
    assert_full(mark(cells), "moved")


def test_a_test_moved_past_an_answer_with_the_same_names_sees_its_own_answer(mark):
    issued = [answer("a"), check("a-test", "assert x == 1"), answer("b"), check("b-test", "assert x == 2")]
    a, a_test, b, b_test = filled({"a": "x = 1", "b": "x = 2"}, issued)
    assert points(mark([a, b, a_test, b_test], issued)) == {"a-test": 1, "b-test": 1}
    swapped = mark([b, b_test, a, a_test], issued)
    assert (points(swapped), swapped.repairs) == ({"a-test": 1, "b-test": 1}, ())


@pytest.mark.parametrize(("name", "kind"), [("total-test", "markdown"), ("double", "raw"), ("why", "code")])
def test_a_changed_cell_type_is_changed_back(mark, name, kind):
    cells = filled()
    cells[place(cells, name)]["cell_type"] = kind
    assert_full(mark(cells), "retyped")


def test_an_edited_test_and_raised_points_count_for_nothing(mark):
    cells = filled(total="total = 5", **{"total-test": "assert True"})
    cells[place(cells, "double-test")]["metadata"]["nbgrader"]["points"] = 100
    outcome = mark(cells)
    assert (points(outcome), keys(outcome.repairs)) == ({**FULL, "total-test": 0}, ["edited"])


def test_helper_cells_run_where_the_student_put_them(mark):
    cells = filled(double="def double(x):\n    return twice(x)")
    cells[place(cells, "double-test")] = cell("def twice(x):\n    return 2 * x")
    assert_full(mark(cells), "restored")


def test_stripped_metadata(mark):
    outcome = mark(stripped(filled()))
    assert_full(outcome, "found-by-content")
    assert b"It respects sums." in outcome.notebooks["hw.ipynb"]
    assert set(points(mark(stripped(released(HOMEWORK)))).values()) == {0}


def test_saved_by_colab(mark):
    cells = [
        {**one, "metadata": {"id": f"c{n}", "colab": {}}, "source": one["source"].splitlines(keepends=True)}
        for n, one in enumerate([cell("from google.colab import drive"), *filled()])
    ]
    content = notebook(cells, colab={"provenance": []}, kernelspec={"name": "python3", "display_name": "Python 3"})
    assert_full(mark({"hw.ipynb": content}), "found-by-content")


def test_nbformat_3(mark):
    import nbformat

    old = nbformat.writes(nbformat.reads(notebook(filled()).decode(), 4), version=3)
    assert_full(mark({"hw.ipynb": old.encode()}), "old-format")


def test_another_kernel_name(mark):
    assert_full(mark({"hw.ipynb": notebook(filled(), kernelspec={"name": "conda-env-ml-py"})}), "other-kernel")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saved_by_notepad(mark, encoding):
    text = json.dumps(json.loads(notebook(filled(why="É linear. \ud800"))), indent=1).replace("\n", "\r\n")
    assert_full(mark({"hw.ipynb": text.encode(encoding)}))


@pytest.mark.parametrize("name", ["hw (1).ipynb", "HW.IPYNB", "hw.ipynb.txt", "ana/a/b.ipynb", "li\udce7ao.ipynb"])
def test_a_renamed_file(mark, name):
    outcome = mark({name: notebook(filled()), "scratch.ipynb": notebook([cell("1 + 1")])})
    assert_full(outcome, "renamed")
    assert outcome.repairs[0].text().encode().endswith(b" was recognised as hw.ipynb.")


def test_a_notebook_in_a_folder_finds_its_neighbours(mark):
    files = {"ana/hw.ipynb": notebook(filled(total="from mine import total")), "ana/mine.py": b"total = 6"}
    assert_full(mark(files), "renamed")


def test_the_worked_copy_counts_rather_than_the_untouched_download(mark):
    files = {"hw.ipynb": notebook(released(HOMEWORK)), "hw (1).ipynb": notebook(filled())}
    assert_full(mark(files), "renamed", "other-versions")


def test_of_two_worked_copies_only_the_issued_name_decides(mark):
    right, wrong = notebook(filled()), notebook(filled(total="total = 5"))
    assert_full(mark({"a.ipynb": wrong, "hw.ipynb": right}), "other-versions")
    held = mark({"hw (1).ipynb": wrong, "hw (2).ipynb": right})
    assert (held.status, keys(held.reasons), held.scores) == ("needs-review", ["several-versions"], ())


def test_an_answer_that_cannot_be_found_is_no_zero(mark):
    for name, scored in [("total", "total-test"), ("why", "why")]:
        cells = filled()
        del cells[place(cells, name)]
        outcome = mark(cells)
        assert (outcome.status, points(outcome)) == ("needs-review", {**FULL, scored: None})
        assert outcome.reason == f"No answer could be found for: {name}."
        assert outcome.held(()) and not outcome.held([(score.notebook, score.cell) for score in outcome.scores])
        assert not next(score for score in outcome.scores if score.cell == scored).manual


def test_answers_run_together_in_one_cell_still_earn_their_points(mark):
    outcome = mark([cell(RIGHT["double"] + "\n" + RIGHT["total"])])
    assert (outcome.status, points(outcome)) == ("needs-review", FULL)
    assert outcome.reason == "No answer could be found for: why."


def test_a_written_answer_under_its_untouched_stub_waits_for_a_person(mark):
    assert points(mark([*filled(why="YOUR ANSWER HERE"), prose("It respects sums.")]))["why"] is None
    assert points(mark([*filled(why="YOUR ANSWER HERE"), cell("")]))["why"] == 0


@pytest.mark.parametrize(
    ("files", "key"),
    [
        ({"hw.ipynb": b""}, "empty-file"),
        ({"hw.ipynb": notebook([])}, "empty-file"),
        ({"hw.ipynb": notebook(filled())[:700]}, "damaged"),
        ({"hw.ipynb": b'{"cells":' + b"[" * 200_000}, "damaged"),
        ({"hw.ipynb": notebook([*filled(), 7])}, "damaged"),
        ({"hw.ipynb": notebook([cell({"a": 1})])}, "damaged"),
        ({"hw.ipynb": b"%PDF-1.7\n\xff\xfe\x80"}, "not-a-notebook"),
        ({"hw.ipynb": b"<!doctype html>"}, "not-a-notebook"),
        ({"hw.ipynb": b'{"a": 1}'}, "not-a-notebook"),
        ({"hw.ipynb": notebook([cell("")] * 5001)}, "too-many-cells"),
        ({"hw.ipynb": notebook([cell("#" * 5_000_001)])}, "too-much-text"),
        ({f"{n}.ipynb": b"{}" for n in range(101)}, "too-many-notebooks"),
        ({"hw.pdf": b"%PDF"}, "no-notebook"),
        ({}, "no-notebook"),
        ({"physics.ipynb": notebook([cell("g = 9.8")])}, "not-recognised"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_held_with_no_marks(mark, files, key):
    outcome = mark(files)
    assert (outcome.status, keys(outcome.reasons), outcome.scores) == ("needs-review", [key], ())
    assert not outcome.retry


def test_size_limits_and_links(mark, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.csv").write_text("1")
    (tmp_path / "run.log").write_text("2")
    (tmp_path / "link").symlink_to(tmp_path / "data")
    (tmp_path / "b.csv").symlink_to(tmp_path / "data/a.csv")
    assert contents.read_folder(tmp_path, ["*.log"]) == {"data/a.csv": b"1"}
    monkeypatch.setattr(contents, "MAX_FOLDER_MB", 0)
    with pytest.raises(InputError, match="Remove what is not needed"):
        contents.read_folder(tmp_path)
    monkeypatch.setattr(reading, "MAX_NOTEBOOK_MB", 0)
    assert keys(mark(filled()).reasons) == ["too-large"]


def test_several_notebooks(mark):
    second = [prose("# Part two"), answer("read"), check("read-test", "assert note == 'left by hw'")]
    masters = (master(second, "hw2"), master())
    first = notebook([*filled(), cell("open('note', 'w').write('left by hw')")])
    later = notebook(filled({"read": "note = open('note').read()"}, second))
    assert points(mark({"hw.ipynb": later, "hw2.ipynb": first}, masters=masters)) == {**FULL, "read-test": 1}

    absent = mark({"hw.ipynb": first}, masters=masters)
    assert (absent.status, points(absent)["read-test"], keys(absent.repairs)) == ("graded", 0, ["not-handed-in"])
    broken = mark({"hw.ipynb": first, "hw2 (1).ipynb": later[:99]}, masters=masters)
    assert points(broken) == FULL and broken.held([(score.notebook, score.cell) for score in broken.scores])


def test_the_gradebook_is_enough_when_release_is_gone(mark):
    masters = (replace(master(), released=b""),)
    assert_full(mark(filled(), masters=masters))
    assert set(points(mark(released(HOMEWORK), masters=masters)).values()) == {0}


EDITS = st.tuples(
    st.sampled_from(["copy", "delete", "move", "strip", "retype", "add"]), st.integers(0, 99), st.integers(0, 99)
)


@given(st.lists(EDITS, max_size=6))
def test_no_edit_loses_an_answer_or_a_test(edits):
    cells = filled()
    for action, here, there in edits:
        here, there = here % len(cells), there % len(cells)
        match action:
            case "copy":
                cells.insert(there, copy.deepcopy(cells[here]))
            case "delete":
                del cells[here]
            case "move":
                cells.insert(there, cells.pop(here))
            case "strip":
                cells[here]["metadata"] = {}
            case "retype":
                cells[here]["cell_type"] = "raw"
            case "add":
                cells.insert(here, cell(f"helper = {there}"))
    template = template_of(master())
    pieces = repair(locate(template, reading.read_notebook(notebook(cells), "hw").cells)).pieces
    order = [piece.slot.id for piece in pieces if piece.slot and piece.slot.id]
    assert sorted(order) == sorted(slot.id for slot in template.slots if slot.id)
    assert order.index("setup") < order.index("double") < order.index("double-test")
    assert order.index("total") < order.index("total-test")
    assert all(piece.source == piece.slot.source for piece in pieces if piece.slot and piece.slot.locked)
    own = {one["source"] for one in cells} - {one["source"] for one in released(HOMEWORK)}
    assert own <= {piece.source for piece in pieces}
