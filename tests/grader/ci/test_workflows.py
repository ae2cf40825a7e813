"""The workflows' own shell steps, run in fresh clones."""

import csv
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from assignments._errors import InputError
from grader._ci.templating import requirement
from grader._ci.workflows import write_instructor_workflows
from grader._course.folder import Course
from grader._course.settings import Settings
from tests.grader.ci.helpers import URL, edited, git, run_workflow, script, tools, validate_workflows
from tests.grader.sandbox.helpers import needs_sandbox

GRADE = {"github": ".github/workflows/grade.yml", "gitlab": ".gitlab-ci.yml"}
CHECK = {"github": ".github/workflows/check.yml", "gitlab": ".gitlab-ci.yml"}
SCHEMAS = {"github": "github-workflows", "gitlab": "gitlab-ci"}
WRITTEN = "explain-weight-sharing-answer"


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return {row["id"]: (row["hw"], row["hw status"]) for row in csv.DictReader(file)}


@needs_sandbox
def test_a_fresh_clone_gives_the_marks_of_the_instructors_machine(course, gabarito, tmp_path):
    root = shutil.copytree(course.root, tmp_path / "course")

    def written(student, text):
        return edited(course.solution(student, "hw"), WRITTEN, lambda source: f"{source}\n{text}")

    def hand_in(student, content, when="2027-03-01 10:00:00 UTC"):
        folder = root / "submitted" / student / "hw"
        folder.mkdir(parents=True)
        (folder / "hw.ipynb").write_bytes(content)
        (folder / "timestamp.txt").write_text(when)
        return folder

    # Late, with a manual mark; settled by hand, from Windows; and a marked answer that a later download replaces.
    hand_in("ana", written("ana", "Shared weights."), "2027-03-03 10:00:00 UTC")
    (hand_in("bo", b"{\r\n damaged\r\n") / "uv.lock").write_text("x")
    hand_in("dee", written("dee", "First try."))
    gabarito("grade", "hw", "--jobs", 1, cwd=root)
    gabarito("settle", "hw", "bo", "--points", 1.5, cwd=root)
    with closing(sqlite3.connect(root / "gradebook.db")) as book, book:
        cell = "SELECT id FROM base_cell WHERE name = ?"
        book.execute(f"UPDATE grade SET manual_score = 2, needs_manual_grade = 0 WHERE cell_id IN ({cell})", [WRITTEN])
    (root / "inbox").mkdir()
    with zipfile.ZipFile(root / "inbox" / "hw.zip", "w") as download:
        download.writestr("dee/hw.ipynb", written("dee", "Second try."))
        download.writestr("joão/hw.ipynb", course.handout("joão", "hw").read_bytes())
    git("init", cwd=root)
    git("-c", "core.autocrlf=true", "add", ".", cwd=root)
    git("commit", "-m", "Course", cwd=root)

    gabarito("collect", "hw", "inbox/hw.zip", cwd=root)
    gabarito("grade", "hw", "--jobs", 1, "--force", cwd=root)
    gabarito("export", "grades", "--output", tmp_path / "here.csv", cwd=root)
    assert rows(tmp_path / "here.csv") == {
        "ana": ("4.8", "graded"),
        "bo": ("1.5", "graded"),
        "dee": ("", "unmarked"),
        "eli": ("", "missing"),
        "joão": ("0", "graded"),
    }
    secret = course.secret.decode()
    git("clone", root, clone := tmp_path / "clone", cwd=tmp_path)
    code, log, artifacts = run_workflow(clone / GRADE["github"], clone, {"PATH": tools(tmp_path / "bin")}, secret)
    assert code == 0, log
    assert f"install --quiet git+{URL}\n" in log and "exercises hold" in log
    assert artifacts["marks/grades.csv"] == (tmp_path / "here.csv").read_bytes()
    assert artifacts["feedback/ana/hw/hw.html"] == (root / "feedback/ana/hw/hw.html").read_bytes()
    assert b'tests="5"' in artifacts["marks/junit-hw.xml"]
    assert secret not in log
    assert not [path for path in clone.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]


def test_gitlab_runs_the_steps_that_github_runs(tmp_path):
    write_instructor_workflows(tmp_path)
    script(tmp_path / ".ci" / "grade.sh", 'mkdir -p marks; echo "$1" >> marks/steps')
    for workflow in GRADE.values():
        *_, artifacts = run_workflow(tmp_path / workflow, tmp_path, {})
        assert artifacts["marks/steps"].split() == [b"install", b"verify", b"collect", b"grade", b"export"]
        shutil.rmtree(tmp_path / "marks")


@pytest.mark.parametrize("service", GRADE)
def test_a_public_repository_or_no_install_url_stops_the_workflow(service, tmp_path):
    (tmp_path / "course.toml").write_text('install_url = ""')
    write_instructor_workflows(tmp_path)
    for visibility, message in (("public", "Make it private"), ("private", "Set install_url")):
        given = {"PATH": tools(tmp_path / "bin")}
        code, log, _ = run_workflow(tmp_path / GRADE[service], tmp_path, given, visibility=visibility)
        assert code == 2 and message in log


def test_an_instructors_own_files_are_kept(tmp_path):
    (tmp_path / ".gitlab-ci.yml").write_text("mine")
    (tmp_path / ".gitattributes").write_text("*.zip binary")
    for _ in range(2):
        write_instructor_workflows(tmp_path)
    assert (tmp_path / ".gitlab-ci.yml").read_text() == "mine"
    assert (tmp_path / ".gitattributes").read_text() == "*.zip binary\n* -text\n"


@pytest.mark.parametrize(("service", "failures"), [("github", 2), ("gitlab", 0)])
def test_a_starter_repository_checks_its_students_work(service, failures, course, gabarito, tmp_path):
    command = "export", "starters", "hw", "--output", tmp_path / "starters", "--ci", service, "--json"
    assert len(gabarito(*command, cwd=course.root).json["written"]) == 5
    git("clone", tmp_path / "starters" / "joão", clone := tmp_path / "clone", cwd=tmp_path)
    assert set(git("ls-files", cwd=clone).split()) == {"hw.ipynb", "README.md", ".gitignore", CHECK[service]}
    assert (clone / "hw.ipynb").read_bytes() == course.handout("joão", "hw").read_bytes()
    assert "treino" in (clone / "README.md").read_text()
    ours = Path(__file__).parents[3].glob(".github/workflows/*.yml") if service == "github" else ()
    validate_workflows(SCHEMAS[service], clone / CHECK[service], course.root / GRADE[service], *ours)

    given = {"PATH": tools(tmp_path / "bin"), "GITHUB_STEP_SUMMARY": str(clone / "summary.md")}
    if not failures:
        shutil.copy(course.solution("joão", "hw"), clone)
    code, log, artifacts = run_workflow(clone / CHECK[service], clone, given)
    assert code == bool(failures), log
    assert f"git+{URL}" in log and f'failures="{failures}"'.encode() in artifacts["junit.xml"]
    assert f"{2 - failures} de 2" in (clone / "summary.md").read_text()

    (tmp_path / "starters" / "ana" / "hw.ipynb").write_text("work")
    assert len(gabarito(*command, cwd=course.root).json["kept"]) == 5
    assert (tmp_path / "starters" / "ana" / "hw.ipynb").read_text() == "work"


def test_classroom50s_autograder_exits_0_on_failed_checks_and_1_without_a_result(course, gabarito, tmp_path):
    gabarito("export", "starters", "hw", "--output", tmp_path, "--ci", "classroom50", cwd=course.root)
    (tmp_path / "stubs").mkdir()
    (tmp_path / "stubs" / "pip.py").touch()
    names = "CLASSROOM", "ASSIGNMENT", "OWNER", "SUBMISSION_TAG", "COMMIT_URL", "RELEASE_URL"
    environment = {**os.environ, **dict.fromkeys(names, "x"), "PYTHONPATH": str(tmp_path / "stubs")}
    command, repository = [sys.executable, tmp_path / "autograder.py"], tmp_path / "ana"
    assert subprocess.run(command, cwd=repository, env=environment).returncode == 0
    assert '"score": 0,\n  "max-score": 2' in (repository / "result.json").read_text()
    (repository / "hw.ipynb").unlink()
    assert subprocess.run(command, cwd=repository, env=environment).returncode == 1


@pytest.mark.parametrize(
    "url",
    ["", "git@host:you/g.git", "https://token@host/g.git", "ssh://me:pw@host/g", 'https://h/$(id)"', "https://h/\nx"],
)
def test_an_install_url_that_is_unsafe_to_hand_out_is_refused(url, tmp_path):
    with pytest.raises(InputError, match="install_url"):
        requirement(Course(tmp_path, Settings(install_url=url)))


@pytest.mark.parametrize("command", ["starters", "gradescope"])
def test_an_assignment_that_was_not_released_is_named(command, course, gabarito, tmp_path):
    assert "released: hw" in gabarito("export", command, "rnn", "-o", tmp_path / "out", cwd=course.root, expect=2).err
