"""A git repository for each student: their handout, and a workflow that runs its visible checks."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from assignments.internal import InputError
from grader._ci.check import say
from grader._ci.templating import render, requirement
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.issued import Issued, handout_files, issued_to, read_issued, released

Service = Literal["github", "gitlab", "classroom50"]
# Classroom 50 adds a workflow of its own.
_WORKFLOWS = {"github": ".github/workflows/check.yml", "gitlab": ".gitlab-ci.yml"}


@dataclass(frozen=True)
class Starters:
    written: tuple[str, ...]
    kept: tuple[str, ...]  # their folder was there already, and may hold work
    not_issued: tuple[str, ...]


def require_released(course: Course, assignment: str) -> None:
    if assignment not in released(course.root):
        known = ", ".join(released(course.root)) or "none"
        raise InputError(f"{assignment!r} was not released (released: {known}). Run `gabarito release` first.")


def write_starters(course: Course, assignment: str, output: Path, service: Service) -> Starters:
    require_released(course, assignment)
    source = requirement(course)
    if not shutil.which("git"):
        raise InputError("Starter repositories need git. Install it, or use `gabarito export handouts`.")
    students = [student for student in issued_to(course.root, assignment) if student in course.roster]
    kept = {student for student in students if (output / student).exists()}
    output.mkdir(parents=True, exist_ok=True)
    for student in students:
        if student not in kept and (issued := read_issued(course.root, assignment, student)):
            files: dict[str, str | bytes] = {**_files(issued, source, service), **handout_files(course.root, issued)}
            _commit(output / student, files, assignment)
    if service == "classroom50":
        script = render("autograder.py.txt", requirement=source, notebook=json.dumps(f"./{assignment}.ipynb"))
        write_whole(output / "autograder.py", script)
    written = tuple(student for student in students if student not in kept)
    return Starters(written, tuple(sorted(kept)), tuple(sorted(set(course.roster) - set(students))))


def _files(issued: Issued, source: str, service: Service) -> dict[str, str]:
    name = f"{issued.assignment}.ipynb"
    values = {"requirement": source, "notebook": shlex.quote(name)}
    files = {
        "README.md": say("readme", issued.language, assignment=issued.assignment, **values),
        ".gitignore": ".ipynb_checkpoints/\n__pycache__/\n.venv/\njunit.xml\nsummary.md\n",
    }
    if service in _WORKFLOWS:
        files[_WORKFLOWS[service]] = render(f"check.{service}.yml", **values)
    return files


def _commit(folder: Path, files: Mapping[str, str | bytes], message: str) -> None:
    """Built aside and renamed, so that an interrupted run leaves no half repository to be taken for finished."""
    # None of the instructor's hooks, signing or ignore rules applies.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "-c", "user.name=Gabarito", "-c", "user.email=gabarito@example.invalid", "-c", "maintenance.auto=0"]
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as aside:
        draft = Path(aside, "repository")
        for name, text in files.items():
            write_whole(draft / name, text)
        for command in (["init", "-b", "main"], ["add", "--force", "."], ["commit", "-m", message]):
            done = subprocess.run([*git, *command], cwd=draft, env=environment, capture_output=True, check=False)
            if done.returncode:
                raise InputError(f"git {command[0]} failed in {folder}: {done.stderr.decode(errors='replace').strip()}")
        draft.rename(folder)
