import json
import subprocess
import sys
from xml.etree import ElementTree

import nbformat
import pytest
from markdown_it import MarkdownIt

from tests.grader.ci.helpers import EXERCISES, edited

ANSWER = "rnn-parameter-count-answer"


@pytest.fixture
def check(gabarito, tmp_path):
    def run(content, *options, expect=1):
        (tmp_path / "hw.ipynb").write_bytes(content)
        return gabarito("check", "hw.ipynb", *options, expect=expect)

    return run


@pytest.fixture
def solution(course):
    return course.solution("ana", "hw")


def verdicts(run):
    return {check["name"]: check["passed"] for check in run.json["checks"]}


def test_a_solution_passes_far_from_any_course(check, solution):
    out = check(solution.read_bytes(), expect=0).out
    assert "2 de 2 verificações passaram." in out and "treino, não a sua nota" in out


def test_a_handout_fails_every_check_even_without_its_metadata(check, course):
    notebook = json.loads(course.handout("ana", "hw").read_bytes())
    for part in (notebook, *notebook["cells"]):
        part["metadata"] = {}
    run = check(json.dumps(notebook).encode(), "--json")
    assert (verdicts(run), run.json["language"]) == (dict.fromkeys(EXERCISES, False), "pt")


def test_it_works_unaided_where_there_is_no_sandbox(check, solution, monkeypatch):
    monkeypatch.setattr("grader._sandbox.pool.unavailable", lambda: "the sandbox needs Linux")
    assert check(solution.read_bytes(), "--json", expect=0).json["isolation"].startswith("none")


@pytest.mark.parametrize(
    ("cell", "change", "message"),
    [
        (ANSWER, lambda _: "import os; os.abort()", "O Python parou"),
        (ANSWER, lambda _: "import time; time.sleep(600)", "O tempo se esgotou"),
        ("rnn-parameter-count-check", None, "sumiu"),
    ],
    ids=["crash", "timeout", "check deleted"],
)
def test_one_broken_exercise_is_explained_and_spares_the_next(check, solution, cell, change, message):
    run = check(edited(solution, cell, change), "--json", "--timeout", 3 if "tempo" in message else 60)
    assert verdicts(run) == dict(zip(EXERCISES, (False, True), strict=True))
    assert message in run.json["checks"][0]["message"]


def test_reports_agree_and_keep_the_students_text_as_text(check, solution, tmp_path, monkeypatch):
    variables = {"CLASSROOM": "c", "ASSIGNMENT": "hw", "OWNER": "ana", "SUBMISSION_TAG": "submit/1"}
    for name, value in (variables | {"COMMIT_URL": "commit", "RELEASE_URL": "release"}).items():
        monkeypatch.setenv(name, value)
    hostile = "raise ValueError('\\x1b[2J\\0\\n::error::x\\n```\\n<img src=x> [a](b) ]]>')"
    options = "--junit", "junit.xml", "--summary", "summary.md", "--classroom50", "result.json"
    out = check(edited(solution, ANSWER, lambda _: hostile), *options).out
    assert "\x1b" not in out and not any(line.lstrip().startswith("::") for line in out.splitlines())

    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert "<img src=x>" in suite.find(f"testcase[@name='{EXERCISES[0]}']/failure").text

    html = MarkdownIt().render((tmp_path / "summary.md").read_text())
    assert "1 de 2" in html and "&lt;img" in html and "<img" not in html and "<a " not in html

    result = json.loads((tmp_path / "result.json").read_bytes())
    tests, moment = result.pop("tests"), result.pop("datetime")
    assert result == {
        **{"schema": "classroom50/result/v1", "classroom": "c", "assignment": "hw", "assignment_type": "individual"},
        **{"owner": "ana", "submission": "submit/1", "commit": "commit", "release": "release", "review": "commit"},
        **{"score": 1, "max-score": 2},
    }
    assert (len(moment), moment[-1]) == (20, "Z")
    assert [(t["test-name"], t["passed"], repr(t["score"]), t["max-score"]) for t in tests] == [
        (EXERCISES[0], False, "0", 1),
        (EXERCISES[1], True, "1", 1),
    ]


def test_a_plain_nbgrader_notebook_is_checked_beside_its_files(check, tmp_path):
    def test(name, source):
        flags = {"grade": True, "solution": False, "grade_id": name, "points": 2}
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": flags})

    (tmp_path / "helper.py").write_text("x = 3")
    (tmp_path / ".env").write_text("token")
    cells = [
        test("whole", "import helper, os; assert helper.x == 3 and not os.path.exists('.env'); open('new', 'w');"),
        test("partial", "1.5"),
    ]
    run = check(nbformat.writes(nbformat.v4.new_notebook(cells=cells)).encode(), "--json")
    assert verdicts(run) == {"whole": True, "partial": False}
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", (), "empty"),
        (b'{"cells": [', (), "hw.ipynb"),
        (b'{"cells": []}', (), "no check cells"),
        (b"{}", ("--junit", "hw.ipynb"), "overwrite"),
        (b"{}", ("--classroom50", "result.json"), "SUBMISSION_TAG"),
    ],
)
def test_bad_input_is_named(check, content, options, message):
    assert message in check(content, *options, expect=2).err


def test_pytest_has_one_test_an_exercise_but_only_when_asked(solution, tmp_path):
    (tmp_path / "hw.ipynb").write_bytes(edited(solution, ANSWER, lambda _: "1 / 0"))
    (tmp_path / "notes.ipynb").write_text('{"cells": []}')
    (tmp_path / "test_light.py").write_text("import sys\ndef test(): assert 'numpy' not in sys.modules")

    def pytest_in_folder(*options):
        command = [sys.executable, "-m", "pytest", "-v", "--assert=plain", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    assert "= 1 passed in" in pytest_in_folder()
    out = pytest_in_folder("--gabarito", "--ignore=test_light.py")
    assert f"hw.ipynb::{EXERCISES[0]} FAILED" in out and f"hw.ipynb::{EXERCISES[1]} PASSED" in out
    assert "ZeroDivisionError: division by zero (linha 1)" in out and "1 failed, 1 passed" in out
