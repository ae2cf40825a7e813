import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import yaml

from grader._admin.create import create_course
from grader._course.folder import Course
from grader._course.roster import Student, write_roster
from grader._homework.release import release

URL = "https://git.example.edu/you/gabarito.git@v1"
EXERCISES = ["rnn-parameter-count", "rnn-forward"]
SETTINGS = f"""
language = "pt"
install_url = "{URL}"
[late]
percent_per_day = 10
[assignments.hw]
exercises = {json.dumps([*EXERCISES, "explain-weight-sharing"])}
due = 2027-03-01T23:59:00
"""
STUDENTS = [
    Student("ana", "Ana Lima", "Ana@example.edu"),
    Student("bo", "Bo Li", "bo@example.edu"),
    Student("joão", "João Sá", lms_ids={"number": "2027003"}),
    Student("dee", "Dee Roy", "dee@example.edu"),
    Student("eli", "Eli Wu", "eli@example.edu"),
]


def make_course(root):
    create_course(root)
    (root / "course.toml").write_text(SETTINGS)
    write_roster(root, STUDENTS)
    course = Course.open(root)
    release(course, "hw")
    return course


def edited(path, cell_id, change):
    """The notebook's bytes with one cell's source changed, or with that cell deleted if `change` is None."""
    notebook = json.loads(path.read_bytes())
    (cell,) = (cell for cell in notebook["cells"] if cell["id"] == cell_id)
    if change:
        cell["source"] = change(cell["source"])
    else:
        notebook["cells"].remove(cell)
    return json.dumps(notebook, indent=1).encode()


def git(*arguments, cwd):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    command = ["git", *identity, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, check=True, capture_output=True, text=True).stdout


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def tools(folder):
    """A PATH on which pip only records its arguments, and `verify` proves one exercise and not the whole bank."""
    python = shlex.quote(sys.executable)
    script(folder / "python", f'case "$*" in *"-m pip"*) echo "pip: $*";; *) exec {python} "$@";; esac')
    quick = f'[ "$1" = verify ] && set -- "$@" --seeds 1 {EXERCISES[0]}'
    script(folder / "gabarito", f'{quick}\nexec {python} -P -m grader "$@"')
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def run_workflow(path, cwd, given, secret="", visibility="private"):
    """Runs a workflow's shell steps as its service would. Returns the exit code, the log and the artifacts."""
    workflow = yaml.safe_load(path.read_text())
    if "jobs" in workflow:
        (job,) = workflow["jobs"].values()
        steps = [(step["run"], step.get("env", {})) for step in job["steps"] if "run" in step]
        kept = job["steps"][-1]["with"]["path"].split()
    else:
        (job,) = workflow.values()
        steps = [(line, {"GABARITO_SECRET": secret, **job.get("variables", {})}) for line in job["script"]]
        kept = [*job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"]]
    values = {"${{ secrets.GABARITO_SECRET }}": secret}
    values |= dict.fromkeys(["${{ github.event.repository.visibility }}", "$CI_PROJECT_VISIBILITY"], visibility)
    log = ""
    for command, variables in steps:
        environment = {**os.environ, **given, **{name: values.get(value, value) for name, value in variables.items()}}
        done = subprocess.run(["bash", "-exc", command], cwd=cwd, env=environment, capture_output=True, text=True)
        log += done.stdout + done.stderr
        if done.returncode:
            break
    found = [file for pattern in kept for top in Path(cwd).glob(pattern) for file in (top, *top.rglob("*"))]
    return done.returncode, log, {str(file.relative_to(cwd)): file.read_bytes() for file in found if file.is_file()}


def validate_workflows(service, *paths):
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{service}", *paths]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
