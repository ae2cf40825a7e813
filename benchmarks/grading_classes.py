"""Simulated classes and shared helpers for `grading.py` and `bank.py`.

The same size always gives the same mix of right and wrong answers.
"""

import argparse
import json
import os
import platform
import random
import re
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path
from typing import Any

from grader._admin.simulation import Effort, simulated_notebook
from grader._course.folder import Course
from grader._course.issued import Issued, issued_path

SOLVED = 0.7  # the chance of each plain answer being filled in
EFFORTS: tuple[Effort, ...] = (*["right", "partly right"] * 4, "right", "blank")  # of `rnn` students, in turn
TIMESTAMP = "2027-03-01 10:00:00.000000 UTC"

# (grade id, solution, visible test, hidden test)
PLAIN_EXERCISES = [
    (
        "standardise",
        "def standardise(X):\n    return (X - X.mean(axis=0)) / X.std(axis=0)",
        "assert standardise(X).shape == X.shape",
        "np.testing.assert_allclose(standardise(X).std(axis=0), 1)",
    ),
    (
        "softmax",
        "def softmax(Z):\n    E = np.exp(Z - Z.max(axis=1, keepdims=True))\n"
        "    return E / E.sum(axis=1, keepdims=True)",
        "assert softmax(X).min() > 0",
        "np.testing.assert_allclose(softmax(1000 * X).sum(axis=1), 1)",
    ),
    (
        "distances",
        "def distances(A, B):\n    return ((A[:, None] - B[None]) ** 2).sum(axis=2)",
        "assert distances(X, X[:9]).shape == (200, 9)",
        "np.testing.assert_allclose(distances(X, X).diagonal(), 0)",
    ),
    (
        "fit",
        "def fit(X, y):\n    w = np.zeros(X.shape[1])\n    for _ in range(1000):\n"
        "        w -= 0.1 * X.T @ (X @ w - y) / len(y)\n    return w",
        "assert fit(X, y).shape == (8,)",
        "np.testing.assert_allclose(fit(X, y), np.linalg.lstsq(X, y)[0], atol=1e-6)",
    ),
]


def other_checkout(path: str) -> Path:
    """Reads the option `--against`."""
    if not Path(path, ".venv/bin/gabarito").exists():
        raise argparse.ArgumentTypeError(f"{path} has no .venv. Run `make .venv/installed-dev` there.")
    return Path(path).resolve()


def machine() -> dict[str, Any]:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "processor": processor[1] if processor else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "python": platform.python_version(),
    }


def children_cpu() -> float:
    """The seconds of CPU used by the processes that have ended so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def command(program: str, checkout: Path | None = None) -> str:
    return str(checkout / ".venv/bin" / program if checkout else Path(sys.executable).with_name(program))


def quietly(folder: Path, program: str, *arguments: str, checkout: Path | None = None) -> str:
    run = subprocess.run([command(program, checkout), *arguments], cwd=folder, capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{program} {' '.join(arguments)} failed:\n{run.stdout[-2000:]}{run.stderr[-2000:]}")
    return run.stdout


def student_ids(count: int) -> list[str]:
    return [f"s{number:05}" for number in range(count)]


def plain_class(root: Path, count: int) -> None:
    """An ordinary nbgrader course: 16 cells, of which four are answers and four are tests with hidden parts."""
    cells = [
        _cell("markdown", "# Arrays\n\nFour short functions."),
        _cell("code", "import numpy as np", "imports", locked=True),
        _cell(
            "code",
            "rng = np.random.default_rng(0)\nX = rng.normal(size=(200, 8))\n"
            "y = X @ np.arange(8) + rng.normal(size=200)",
            "data",
            locked=True,
        ),
    ]
    for name, solution, shown, hidden in PLAIN_EXERCISES:
        header, body = solution.split("\n", 1)
        answer = f"{header}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        test = f"{shown}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        cells += [
            _cell("markdown", f"## `{name}`\n\nWrite `{name}` for $X \\in \\mathbb{{R}}^{{n \\times d}}$."),
            _cell("code", answer, name, solution=True),
            _cell("code", test, f"{name}-test", grade=True, locked=True, points=2),
        ]
    cells.append(_cell("code", "print(X.mean(axis=0).round(2))"))
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    source = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": cells}
    (root / "source/plain").mkdir(parents=True)
    (root / "source/plain/plain.ipynb").write_text(json.dumps(source))
    quietly(root, "nbgrader", "generate_assignment", "plain")
    for student in student_ids(count):
        notebook, rng = json.loads((root / "release/plain/plain.ipynb").read_bytes()), random.Random(student)
        for cell, (_, solution, _, _) in zip(notebook["cells"][4::3], PLAIN_EXERCISES, strict=True):
            if rng.random() < SOLVED:
                cell["source"] = f"{solution}  # by {student}"
        _hand_in(root, student, "plain", notebook)


def rnn_class(root: Path, count: int) -> None:
    """Released in two halves side by side, since a large class takes minutes."""
    root.mkdir(parents=True)
    quietly(root, "gabarito", "init", ".")
    efforts = list(zip(student_ids(count), cycle(EFFORTS)))
    halves = [Path(shutil.copytree(root, f"{root}-half-{half}")) for half in range(2)]
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(_release_and_solve, halves, [dict(efforts[half::2]) for half in range(2)]))
    for half in halves:
        shutil.copytree(half, root, ignore=shutil.ignore_patterns("handouts", "solutions"), dirs_exist_ok=True)
        shutil.rmtree(half)
    _enrol(root, student_ids(count))


def _release_and_solve(root: Path, efforts: dict[str, Effort]) -> None:
    _enrol(root, list(efforts))
    quietly(root, "gabarito", "release", "rnn")
    course = Course.open(root)
    for student, effort in efforts.items():
        issued = Issued.parse(issued_path(root, "rnn", student).read_bytes())
        _hand_in(root, student, "rnn", simulated_notebook(course, issued, effort))


def _enrol(root: Path, students: list[str]) -> None:
    roster = root.with_suffix(".csv")
    roster.write_text("id,name\n" + "".join(f"{id},Simulated {id}\n" for id in students))
    quietly(root, "gabarito", "roster", "import", str(roster))


def part_of(root: Path, students: list[str], to: Path) -> Path:
    """A fresh copy of the course in which only these students have handed in."""
    shutil.copytree(root, to, ignore=shutil.ignore_patterns("submitted", "handouts", "solutions"))
    for student in students:
        shutil.copytree(root / "submitted" / student, to / "submitted" / student)
    return to


def _cell(kind: str, source: str, grade_id: str = "", **flags: Any) -> dict[str, Any]:
    defaults = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
    metadata = {"nbgrader": {**defaults, **flags, "grade_id": grade_id}} if grade_id else {}
    unrun: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": metadata, **unrun}


def _hand_in(root: Path, student: str, assignment: str, notebook: dict[str, Any]) -> None:
    folder = root / "submitted" / student / assignment
    folder.mkdir(parents=True)
    (folder / f"{assignment}.ipynb").write_text(json.dumps(notebook, indent=1))
    (folder / "timestamp.txt").write_text(TIMESTAMP)
