"""The bundle, unpacked into the folders that Gradescope gives it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from grader._ci.gradescope import container, run
from grader._ci.gradescope.bundle import write_bundle
from grader._course.settings import LimitSettings
from grader._judge.job import Note, Outcome
from grader._sandbox import Sandbox, SandboxFailure
from tests.grader.ci.helpers import URL, edited, script
from tests.grader.sandbox.helpers import needs_sandbox

ANA = {"email": " ana@EXAMPLE.edu", "name": "Ana", "sid": None}


@pytest.fixture
def root(course, tmp_path):
    report = write_bundle(course, "hw", tmp_path / "bundle.zip")
    assert (report.automatic_points, report.manual_points, report.no_email) == (4, 3, ("joão",))
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
        assert not any(course.secret in archive.read(name) for name in archive.namelist())
        archive.extractall(root / "source")
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)
    for name in ("submission", "results"):
        (root / name).mkdir()
    return root


def submit(root, content, *users):
    (root / "submission" / "hw (1).ipynb").write_bytes(content)
    (root / "submission_metadata.json").write_text(json.dumps({"id": 1, "users": users}))


def results(root):
    return json.loads((root / "results" / "results.json").read_bytes())


def visible(found):
    return [test for test in found["tests"] if test["visibility"] == "visible"]


@needs_sandbox
def test_the_scripts_mark_a_solution_and_hold_the_marks_back(root, course):
    assert f'"git+{URL}"' in (root / "source" / "setup.sh").read_text()
    subprocess.run(["bash", "-n", root / "source" / "setup.sh"], check=True)
    script(root / "venv" / "bin" / "python", f'exec {shlex.quote(sys.executable)} "$@"')
    peek = f"\nimport os\nassert os.system('cat {root}/source/issued/0.json')\n"
    submit(root, edited(course.solution("ana", "hw"), "rnn-forward-answer", peek.__add__), ANA)
    subprocess.run([root / "run_autograder"], cwd=root, check=True)
    found = results(root)
    assert (found["score"], found["extra_data"]["status"]) == (4, "graded")
    assert [(test["status"], "score" in test) for test in visible(found)] == [("passed", False)] * 2
    scored = [(test["score"], test["max_score"], test["visibility"]) for test in found["tests"] if "score" in test]
    assert scored == [(1, 1, "after_published"), (3, 3, "after_published")]
    assert "Landlock" in found["tests"][-1]["output"]


def test_a_wrong_number_looks_right_until_published_and_no_isolation_is_said(root, course, monkeypatch):
    monkeypatch.setattr("grader._sandbox.pool.unavailable", lambda: "an old kernel")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    spoilt = edited(course.solution("joão", "hw"), "rnn-parameter-count-answer", lambda s: s.replace(" = ", " = 9"))
    submit(root, spoilt, {"email": "j@example.edu", "sid": "2027003"})
    run.grade(root)
    found = results(root)
    assert (found["score"], [test["status"] for test in visible(found)]) == (3, ["passed"] * 2)
    assert found["extra_data"]["isolation"] == found["tests"][-1]["output"] == "none (plain subprocesses)"


@pytest.mark.parametrize(
    ("owner", "users", "message"),
    [
        ("bo", [ANA], "hw (1).ipynb"),
        ("ana", [{"email": "stranger@example.edu", "name": "Ana Lima"}], "não corresponde"),
        ("joão", [{"email": "", "sid": ""}], "não corresponde"),
        ("ana", [ANA, {"email": "bo@example.edu"}], "em grupo"),
    ],
)
def test_what_cannot_be_marked_says_so_at_once(root, course, owner, users, message):
    submit(root, course.solution(owner, "hw").read_bytes(), *users)
    run.grade(root)
    (held,) = visible(results(root))
    assert results(root)["extra_data"]["status"] == "needs-review"
    assert "PRECISA DE REVISÃO" in held["name"] and message in held["output"]


def test_our_own_failure_leaves_no_score(root, course, monkeypatch):
    broken = Outcome("needs-review", (Note("grader-failed", {"error": "x"}),), retry=True)
    monkeypatch.setattr(run, "mark_submission", lambda *_: broken)
    submit(root, course.solution("ana", "hw").read_bytes(), ANA)
    with pytest.raises(SandboxFailure):
        run.grade(root)
    assert not list((root / "results").iterdir())


def set_limits(root, **limits):
    path = root / "source" / "gabarito.json"
    path.write_text(json.dumps({**json.loads(path.read_bytes()), "limits": limits}))


def test_the_default_limits_fit_gradescopes_and_the_courses_own_are_kept(root):
    limits = json.loads((root / "source" / "gabarito.json").read_bytes())["limits"]
    at_half_speed = 2 * limits["total_seconds"] * (1 + container.PRACTICE_SHARE)
    assert at_half_speed < container.LEAST_WALL_SECONDS < 600 and limits["memory_mb"] <= 768 - 250
    chosen = LimitSettings(memory_mb=4000)
    assert container.fitted(chosen, chosen).memory_mb == 4000


@pytest.mark.parametrize("throttled", [False, True])
def test_a_hanging_notebook_gets_a_message_at_once(root, course, monkeypatch, throttled):
    if throttled:
        monkeypatch.setattr(container.signal, "alarm", lambda s, alarm=container.signal.alarm: alarm(min(s, 1)))
    else:  # with the names that the first released bundles hold
        set_limits(root, cell_seconds=0.5, total_seconds=30, memory_mb=2048, processes=16, file_mb=64, output_kb=1024)
    submit(root, edited(course.solution("ana", "hw"), "rnn-forward-answer", lambda s: f"while True: pass\n{s}"), ANA)
    run.grade(root)
    assert any("O tempo se esgotou" in test["output"] for test in visible(results(root)))
    assert results(root)["extra_data"]["status"] == ("needs-review" if throttled else "graded")


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can become another user")
def test_without_landlock_student_code_cannot_open_the_bundle_or_the_results():
    with tempfile.TemporaryDirectory() as name, Sandbox(confined=False, user=container.NOBODY) as sandbox:
        root = Path(name)
        for folder in (root / "source", root / "results"):
            folder.mkdir()
        for folder in (root, root / "source", root / "results"):
            folder.chmod(0o777)
        actions = [f"open('{root}/source/key', 'a').close()", f"open('{root}/results/results.json', 'w').close()"]
        with sandbox.session({"mine": b""}) as session:
            assert all(map(session.execute, actions))
            container.close_to_others(root)
            assert not any(map(session.execute, actions))
            assert not session.execute("import os; os.setuid(0)")
            assert session.execute("open('mine', 'w').close()")
