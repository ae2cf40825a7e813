import re
import subprocess
import sys

import pytest

from grader.cli import build
from tests.assignments.authoring import PRODUCT, write


def test_help_loads_no_heavy_library():
    code = "import sys; from grader.cli import build; build(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pydantic", "sqlalchemy", "nbgrader", "streamlit", "sympy"} & set(loaded)


def test_list_and_show_run_outside_a_course(gabarito):
    listed = {entry["id"]: entry for entry in gabarito("list", "--json").json}
    assert (listed["bptt"]["kind"], listed["bptt"]["languages"]) == ("code", ["en", "pt", "zh"])
    assert "1541" in gabarito("show", "rnn-parameter-count", "--textbook").out
    assert "(0,480; 0,300; 0,480)" in gabarito("show", "som-update", "--textbook", "--lang", "pt").out
    givens = [
        gabarito("show", "som-update", "--seed", 7, "--lang", lang, "--json").json["given"] for lang in ("en", "zh")
    ]
    assert givens[0] == givens[1]
    assert "Did you mean bptt?" in gabarito("show", "bppt", expect=2).err


@pytest.mark.parametrize("lang", ["en", "pt", "zh"])
def test_a_new_exercise_verifies_as_it_comes(gabarito, lang):
    gabarito("init", ".", "--lang", lang)
    gabarito("new", "exercise", "ohms-law")
    assert gabarito("verify", "ohms-law", "--json").json[0]["ok"]
    assert "already exists" in gabarito("new", "exercise", "ohms-law", expect=2).err
    assert "cannot name" in gabarito("new", "exercise", "../up", expect=2).err


def test_a_copied_built_in_exercise_replaces_the_original(gabarito, tmp_path):
    gabarito("init", ".")
    gabarito("new", "exercise", "som-update")
    words = tmp_path / "exercises/som-update/en.md"
    words.write_text(words.read_text("utf-8").replace("# ", "# Mine: ", 1), "utf-8")
    assert gabarito("show", "som-update").out.startswith("# Mine: ")


def test_verify_exits_1_with_the_exercise_and_seed(gabarito, tmp_path):
    gabarito("init", ".")
    bank = write(tmp_path, PRODUCT)
    a = bank.draw("sample", 0).given.a
    write(tmp_path, PRODUCT.replace("g.a * g.b", f"g.a * g.b // (g.a != {a})"))
    assert "sample, seed 0: ZeroDivisionError" in gabarito("verify", "sample", "chapter-01", expect=1).out


def test_help_cuts_no_summary_short(gabarito):
    for group in ([], ["export"], ["codes"]):
        assert "..." not in gabarito(*group, "--help").out.partition("Options:")[2]


def test_help_lists_every_command_once_by_the_stage_of_the_term(gabarito):
    stages = gabarito("--help").out.partition("Start a course:")[2]
    assert sorted(re.findall(r"^  ([a-z-]+)  ", stages, re.MULTILINE)) == sorted(build().commands)
    assert stages.index("  release") < stages.index("Mark it:") < stages.index("  grade") < stages.index("  export")
