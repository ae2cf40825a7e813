import json
import os
import shutil
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from grader._homework.run import grade as running
from grader._homework.run import warnings
from grader.cli._class_table import _signed
from tests.grader.grading.helpers import (
    HALF_RIGHT,
    RIGHT,
    by_hand,
    hand_in,
    marks,
    page,
    points,
    snapshot,
    sql,
    stock_totals,
)

CLASS = {"ana": 8, "bo": 2, "cy": "unmarked", "di": "missing"}


def test_a_first_run_writes_everything_and_touches_no_submission(ungraded, gabarito):
    assert points(ungraded) == {"ana": "unmarked", "bo": "unmarked", "cy": "unmarked", "di": "missing"}
    (ungraded / "submitted/bo/hw/data").mkdir()
    (ungraded / "submitted/bo/hw/data/n.txt").write_text("the source's copy wins")
    (ungraded / "submitted/bo/hw/extra.csv").write_text("kept")
    before = snapshot(ungraded / "submitted")
    result = gabarito("grade", "hw", "--junit", "out/report.xml", cwd=ungraded)
    assert snapshot(ungraded / "submitted") == before
    assert points(ungraded) == CLASS
    assert stock_totals(ungraded) == {"ana": 8, "bo": 2, "cy": 8}
    assert "Ana Souza" in result.out and "8 / 10" in result.out and "2 graded, 1 unmarked, 1 missing" in result.out
    assert "4/4" in result.err
    assert (ungraded / "autograded/bo/hw/data/n.txt").read_text() == "21"
    assert (ungraded / "autograded/bo/hw/extra.csv").read_text() == "kept"
    for step in ("autograded", "feedback"):
        assert (ungraded / step / "bo/hw/submission_secret.txt").read_text() == "secret-of-bo"
        assert (ungraded / step / "bo/hw/timestamp.txt").exists()
    assert "return 4" in page(ungraded, "bo")
    assert sql(ungraded, "select count(manual_score) from grade") == [(0,)]
    suite = ElementTree.parse(ungraded / "out/report.xml").find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["4", "2", "0", "2"]
    assert suite.find("testcase[@name='bo']/properties/property[@name='points']").get("value") == "2.0"


def test_an_unchanged_class_is_neither_run_nor_rewritten(graded, run):
    before = [snapshot(graded / step) for step in ("autograded", "feedback")], (graded / "gradebook.db").read_bytes()
    report = run()
    assert (report["graded"], report["skipped"], report["changes"]) == (0, 3, [])
    assert before[0] == [snapshot(graded / step) for step in ("autograded", "feedback")]
    assert before[1] == (graded / "gradebook.db").read_bytes()


def test_only_a_changed_submission_is_run_again(graded, run):
    hand_in(graded, "bo", RIGHT)
    assert points(graded)["bo"] == "unmarked"
    report = run()
    assert (report["graded"], report["skipped"]) == (1, 2)
    assert points(graded)["bo"] == stock_totals(graded)["bo"] == 8


def test_a_dry_run_lists_what_a_corrected_test_would_change_and_writes_nothing(graded, gabarito):
    (graded / "source/hw/data/n.txt").write_text("20")
    model = graded / "source/hw/p1.ipynb"
    model.write_text(model.read_text().replace("2 * x", "42 if x == 20 else 2 * x"))
    before = snapshot(graded)
    out = gabarito("grade", "hw", "--dry-run", "--jobs", "1", cwd=graded).out
    assert snapshot(graded) == before
    rows = {line.split()[0]: line.split()[-3:] for line in out.splitlines() if line.strip()}
    assert rows["ana"] == ["8", "2", "-6"] and rows["cy"][-1] == "-6" and "bo" not in rows
    assert "2 of 4 marks would change" in out


def test_a_dry_run_rounds_a_change_as_it_rounds_marks_but_never_to_zero():
    assert [_signed(change) for change in (7 / 3, -6.0, 0.0012)] == ["+2.33", "-6", "+0.0012"]


@pytest.mark.parametrize(
    "change",
    [
        lambda root: sql(root, "update source_cell set source = 'assert False' where name = 'hidden'"),
        lambda root: sql(root, "update grade_cells set max_score = 1"),
        lambda root: (root / "source/hw/helper.py").write_text(""),
        lambda root: (root / "course.toml").write_text("[limits]\nmemory_mb = 999"),
        lambda root: (root / "nbgrader_config.py").write_text("c.ExecutePreprocessor.timeout = 99"),
        lambda root: (root / "results/hw/ana.json").write_text('{"format": 1, "subm'),
        lambda root: shutil.rmtree(root / "autograded/ana"),
    ],
)
def test_whatever_could_change_a_mark_runs_it_again(graded, run, monkeypatch, change):
    asked = []

    def engine(setup, count, tasks, prepared):
        asked.extend(task.job.student for task in tasks if task.outcome is None)
        yield from ()

    monkeypatch.setattr(running, "run_here", engine)
    change(graded)
    run()
    assert "ana" in asked


def test_manual_marks_and_comments_count_at_once_reach_the_feedback_and_survive(graded, run):
    by_hand(graded, "cy", "essay", 1.5, extra=0.25, comment="Nicely put")
    by_hand(graded, "bo", "hidden", 3)
    expected = {**CLASS, "cy": 9.75, "bo": 5}
    assert points(graded) == expected
    assert run()["graded"] == 0
    assert "Nicely put" in page(graded, "cy")
    assert run("--force")["graded"] == 3
    assert points(graded) == expected
    assert stock_totals(graded) == {"ana": 8, "bo": 5, "cy": 9.75}
    assert "Nicely put" in page(graded, "cy")
    assert sql(graded, "select count(*) from grade where needs_manual_grade") == [(0,)]


def test_a_manual_mark_of_a_replaced_answer_is_kept_but_must_be_confirmed(graded, run):
    by_hand(graded, "cy", "essay", 0.5)
    by_hand(graded, "bo", "hidden", 1)
    by_hand(graded, "ana", "essay", 1)
    hand_in(graded, "cy", RIGHT, essay="A far better essay.")
    hand_in(graded, "bo", RIGHT)
    hand_in(graded, "ana", HALF_RIGHT)  # her essay is as it was
    reported = {row["student"]: row["status"] for row in run()["students"]}
    assert reported == {"ana": "graded", "bo": "unmarked", "cy": "unmarked", "di": "missing"}
    assert marks(graded)["cy"].provisional == 8.5 and "essay" in marks(graded)["cy"].reason
    assert "So far" in page(graded, "cy")
    by_hand(graded, "cy", "essay", 0.5)
    by_hand(graded, "bo", "hidden", None)
    assert points(graded) == {"ana": 3, "bo": 8, "cy": 8.5, "di": "missing"}


def test_a_test_marked_by_hand_must_be_confirmed_even_if_the_new_answer_scores_the_same(graded, run):
    by_hand(graded, "bo", "hidden", 5)
    hand_in(graded, "bo", "def double(x):\n    return x + 2")
    run()
    assert points(graded)["bo"] == "unmarked"


def test_a_test_that_nobody_passes_is_pointed_out(graded, run, monkeypatch):
    monkeypatch.setattr(warnings, "SUSPICIOUS", 3)
    assert run()["warnings"] == []
    (graded / "source/hw/data/n.txt").write_text("20")
    (graded / "source/hw/p1.ipynb").unlink()  # or the model solution would show it first
    assert run()["warnings"] == ["Nobody earned a point in hidden (p1.ipynb). Check that it can be passed here."]


def test_a_notebook_left_beside_its_folder_is_pointed_out(graded):
    (graded / "submitted/di").mkdir()
    (graded / "submitted/di/hw.ipynb").touch()
    assert "Move it inside" in marks(graded)["di"].reason


def test_publishing_solutions_refreshes_feedback_without_running_anything(graded, run):
    assert "n.txt" not in page(graded, "bo")
    (graded / "course.toml").write_text("[assignments.hw]\npublish_solutions = true")
    assert run()["graded"] == 0
    assert "n.txt" in page(graded, "bo")


def test_a_reset_gradebook_and_lost_feedback_are_rebuilt_from_results(graded, ungraded_template, run):
    shutil.copy(ungraded_template / "gradebook.db", graded)
    shutil.rmtree(graded / "feedback")
    assert run()["graded"] == 0
    assert stock_totals(graded) == {"ana": 8, "bo": 2, "cy": 8}
    assert (graded / "feedback/ana/hw/p1.html").exists()


def test_bad_submissions_are_held_and_links_are_not_followed(graded, run, tmp_path):
    (hand_in(graded, "cut", RIGHT) / "p1.ipynb").write_text('{"cells": [{"cell_')
    (tmp_path / "private.txt").write_text("private words")
    (hand_in(graded, "peek", RIGHT) / "peek.txt").symlink_to(tmp_path / "private.txt")
    (graded / "submitted/copy").mkdir()
    (graded / "submitted/copy/hw").symlink_to(graded / "submitted/ana/hw")
    (hand_in(graded, "clash", RIGHT) / "data").write_text("a file where the source has a folder")
    hand_in(graded, "x" * 255, RIGHT)
    (graded / "submitted/empty/hw").mkdir(parents=True)
    run()
    assert points(graded) == {
        **CLASS,
        "x" * 255: "needs-review",
        **{"cut": "needs-review", "copy": "needs-review", "empty": "missing", "peek": 8, "clash": 8},
    }
    assert "link" in marks(graded)["copy"].reason and "p1.ipynb" in marks(graded)["cut"].reason
    assert not (graded / "autograded/peek/hw/peek.txt").exists()


def test_settling_gives_a_final_mark_until_the_student_hands_in_again(graded, run, gabarito):
    (graded / "submitted/bo/hw/p1.ipynb").write_text("")
    run()
    assert points(graded)["bo"] == "needs-review"
    gabarito("settle", "hw", "bo", "--points", "6,5", "--note", "Seen on paper", cwd=graded)
    gabarito("settle", "hw", "di", "--points", "3", cwd=graded)
    assert (points(graded)["bo"], points(graded)["di"]) == (6.5, 3)
    run()
    assert stock_totals(graded)["bo"] == 6.5 and stock_totals(graded)["di"] == 3
    assert "Seen on paper" in page(graded, "bo")
    gabarito("settle", "hw", "di", "--undo", cwd=graded)
    assert points(graded)["di"] == "missing" and stock_totals(graded)["di"] == 0
    hand_in(graded, "bo", RIGHT)
    assert points(graded)["bo"] == "unmarked"


def test_a_withdrawn_submission_loses_its_mark_visibly(graded):
    shutil.rmtree(graded / "submitted/ana")
    assert points(graded)["ana"] == "missing" and "no longer there" in marks(graded)["ana"].reason


def test_one_student(graded, run):
    hand_in(graded, "bo", RIGHT)
    assert [row["student"] for row in run("--student", "ana")["students"]] == ["ana"]
    assert points(graded)["bo"] == "unmarked"


def test_with_no_sandbox_it_stops_and_names_the_way_out(ungraded, gabarito, monkeypatch):
    monkeypatch.setattr(running, "unavailable", lambda: "the sandbox needs Linux")
    assert "--no-sandbox" in gabarito("grade", "hw", cwd=ungraded, expect=2).err
    assert not (ungraded / "autograded").exists()


def test_no_sandbox_needs_neither_fork_nor_linuxs_modules(ungraded, run, monkeypatch, tmp_path):
    (tmp_path / "site").mkdir()
    blocked = "import sys\nfor name in 'pyseccomp', '_session.supervisor': sys.modules[name] = None"
    (tmp_path / "site/sitecustomize.py").write_text(blocked)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    monkeypatch.setattr("grader._homework.run.workers.sys", SimpleNamespace(platform="darwin"))
    report = run("--no-sandbox", "--student", "bo")
    assert not report["sandboxed"] and points(ungraded)["bo"] == 2


def test_a_sandbox_that_fails_its_trial_stops_the_run_too(ungraded, gabarito, monkeypatch):
    monkeypatch.setattr("grader._sandbox.pool.unavailable", lambda: "seccomp is forbidden here")
    assert "--no-sandbox" in gabarito("grade", "hw", cwd=ungraded, expect=2).err
    assert not list(ungraded.glob("results/hw/*.json"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grade", "../hw2"], "it has: hw"),
        (["grade", "hw", "--student", "nobody"], "'nobody'"),
        (["settle", "hw", "ana"], "one of"),
        (["settle", "hw", "ana", "--points", "11"], "from 0 to 10"),
        (["settle", "hw", "ana", "--points", "nan"], "from 0 to 10"),
        (["settle", "hw", "ana", "--accept"], "someone else's"),
        (["settle", "hw", "ana", "--undo"], "Nothing was settled"),
        (["extend", "hw", "ana", "01/02/2027"], "year first"),
        (["extend", "hw", "ana", "2027-02-01"], "no deadline"),
    ],
)
def test_bad_usage(graded, gabarito, arguments, message):
    assert message in gabarito(*arguments, cwd=graded, expect=2).err


def test_results_from_a_newer_gabarito_are_not_overwritten(graded, gabarito):
    (graded / "results/hw/ana.json").write_text(json.dumps({"format": 99}))
    assert "Upgrade" in gabarito("grade", "hw", cwd=graded, expect=2).err


def test_a_damaged_gradebook_is_named(graded, gabarito):
    (graded / "gradebook.db").write_text("not a database, though long enough to look like one")
    assert "gradebook.db" in gabarito("grade", "hw", cwd=graded, expect=2).err


def test_another_language_is_refused_by_name(ungraded, gabarito):
    sql(ungraded, "update notebook set kernelspec = ?", json.dumps({"name": "ir", "language": "R"}))
    assert "'ir'" in gabarito("grade", "hw", cwd=ungraded, expect=2).err
