"""`verify` skips only an exercise whose outcome cannot have changed."""

import sys

import pytest

from assignments._verify import cache, proof
from tests.assignments.authoring import FUNCTION, FUNCTION_SOLUTION, FUNCTION_WORDS, PRODUCT, PRODUCT_WORDS, write

pytestmark = pytest.mark.slow


def verify(root, ids=("sample",), seeds=1, force=False):
    found = proof.verify(root, ids, seeds, cache_folder=root / "cache", force=force)
    return " ".join("failed" if each.faults else "skipped" if each.skipped else "checked" for each in found)


def test_the_command_skips_what_passed_and_says_so(gabarito, tmp_path):
    gabarito("init", ".", "--empty")
    write(tmp_path, PRODUCT)
    (first,) = gabarito("verify", "--seeds", 1, "--json").json
    assert gabarito("verify", "--seeds", 1, "--json").json == [{**first, "skipped": True}]
    assert "Skipped 1 that passed before" in gabarito("verify", "--seeds", 1).out
    assert gabarito("verify", "--seeds", 1, "--force", "--json").json == [{**first, "skipped": False}]
    assert (tmp_path / ".gabarito-cache/.gitignore").read_text() == "*\n"


def test_only_the_edited_exercise_is_checked_again_and_a_fault_is_never_skipped(tmp_path):
    ids = ("sample", "other", "chapter-01")
    write(tmp_path, PRODUCT)
    write(tmp_path, PRODUCT, name="other")
    assert verify(tmp_path, ids) == "checked checked checked"
    write(tmp_path, PRODUCT, PRODUCT_WORDS.replace("## solution", "## soluton"))
    assert [verify(tmp_path, ids) for _ in range(2)] == ["failed skipped skipped"] * 2


def test_the_cache_holds_in_a_clone_at_another_path(tmp_path):
    write(tmp_path / "first", PRODUCT)
    verify(tmp_path / "first")
    assert verify((tmp_path / "first").rename(tmp_path / "second")) == "skipped"


def test_other_seeds_libraries_or_code_of_ours_are_checked_again(tmp_path, monkeypatch):
    write(tmp_path, PRODUCT)
    assert [verify(tmp_path, seeds=seeds) for seeds in (2, 1, 1)] == ["checked", "checked", "skipped"]
    library = tmp_path / "libraries/sample-1.dist-info"
    library.mkdir(parents=True)
    monkeypatch.syspath_prepend(library.parent)
    for version in (1, 2):
        (library / "METADATA").write_text(f"Name: sample\nVersion: {version}\n")
        assert verify(tmp_path) == "checked"
    monkeypatch.setattr(cache, "_PACKAGES", (*cache._PACKAGES, tmp_path / "libraries"))
    assert [verify(tmp_path) for _ in range(2)] == ["checked", "skipped"]
    (tmp_path / "libraries/marking.py").touch()
    assert verify(tmp_path) == "checked"


def test_a_change_to_the_data_of_its_lesson_is_noticed(tmp_path):
    solution = FUNCTION_SOLUTION.replace("X.sum()", "X.sum() * np.loadtxt('one.txt')")
    write(tmp_path, FUNCTION, FUNCTION_WORDS, solution_jinja=solution)
    lesson = tmp_path / "lessons/data"
    lesson.mkdir(parents=True)
    (lesson / "en.md").write_text("# Data\n\nUse one.txt here.\n\n::: sample\n")
    (lesson / "one.txt").write_text("1")
    assert [verify(tmp_path) for _ in range(2)] == ["checked", "skipped"]
    (lesson / "one.txt").write_text("2")
    assert verify(tmp_path) == "failed"


@pytest.mark.parametrize("when", ["ONE = read()\none = lambda: ONE", "one = read"])
def test_an_exercise_that_reads_a_file_elsewhere_is_never_skipped(tmp_path, when):
    (tmp_path / "one.txt").write_text("1")
    reads = f"from pathlib import Path\nread = lambda: int(Path({str(tmp_path / 'one.txt')!r}).read_text())\n{when}\n"
    write(tmp_path, reads + PRODUCT.replace("g.a * g.b", "g.a * g.b * one()"))
    assert [verify(tmp_path) for _ in range(2)] == ["checked", "checked"]


def test_exercises_that_share_a_module_of_the_course_are_never_skipped(tmp_path, monkeypatch):
    (tmp_path / "course_helpers.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("sample", "other"):
        write(tmp_path, f"import course_helpers\n{PRODUCT}", name=name)
    for _ in range(2):
        assert verify(tmp_path, ("sample", "other")) == "checked checked"
        del sys.modules["course_helpers"]


def test_a_damaged_or_unwritable_cache_only_costs_time(tmp_path):
    write(tmp_path, PRODUCT)
    (tmp_path / "cache").touch()
    assert verify(tmp_path) == "checked"
    (tmp_path / "cache").unlink()
    verify(tmp_path)
    for damage in (b"", b"[]", b"\xff"):
        (tmp_path / "cache/sample.json").write_bytes(damage)
        assert verify(tmp_path) == "checked"
