"""Times `gabarito grade` against stock nbgrader.

    python benchmarks/grading.py [SCENARIO ...] [--students N] [--against CHECKOUT] [--json]

With no scenario named, it runs them all, in about twelve minutes on two cores. It needs Linux and an idle machine.

Every figure is the wall time of whole processes, start-up included, on a fresh copy of the course, with bytecode
compiled and the sandbox on. Each tool first grades two submissions untimed, which fills its caches.

plain, rnn   `gabarito grade` (marks and feedback) on N submissions, the median of three runs, against:
             - `nbgrader autograde` then `nbgrader generate_feedback`. These are timed on the class's first 4 and first
               12 submissions, and the line through those two times is read at N;
             - the same, as two processes side by side. Each has half of the submissions and a gradebook of its own,
               so they never wait for each other;
             - the bare student code: every submission's code cells in one interpreter that has already imported NumPy
               and Matplotlib, on one core. Cells that only illustrate are left out, as `gabarito grade` leaves them,
               while nbgrader runs them. For `rnn`, the visible checks stand in for the calls on hidden inputs.
             The run fails unless both tools give the same score in every cell of those 12 submissions.
scale-*      `gabarito grade` on 10 N submissions against N (median of three), and the peak resident memory of its
             main process.
help         `gabarito --help`, the median of nine runs.

With `--against`, `plain` and `rnn` also time another checkout, which needs its own `.venv`. It makes its own classes,
and its runs take turns with ours.

The classes are simulated: see `grading_classes.py`.
"""

import argparse
import compileall
import contextlib
import importlib.util
import io
import json
import os
import re
import sqlite3
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from grading_classes import (
    children_cpu,
    command,
    machine,
    other_checkout,
    part_of,
    plain_class,
    quietly,
    rnn_class,
    student_ids,
)

from assignments._notebook.cells import only_illustrates

SCENARIOS = ("plain", "rnn", "scale-plain", "scale-rnn", "help")
SAMPLES = (4, 12)
REPEATS = 3
SCORES = """
    select student_id, base_cell.name, round(auto_score, 6) from grade
    join base_cell on base_cell.id = grade.cell_id
    join submitted_notebook on submitted_notebook.id = grade.notebook_id
    join submitted_assignment on submitted_assignment.id = submitted_notebook.assignment_id
"""

Figures = dict[str, Any]


class Classes:
    """Makes each class once, and hands out fresh copies."""

    def __init__(self, scratch: Path, checkout: Path | None = None) -> None:
        self.scratch, self.checkout, self.numbers = scratch, checkout, count()

    def copy(self, name: str, size: int, students: list[str] | None = None) -> Path:
        root = self.scratch / f"{name}-{size}"
        if not root.exists() and self.checkout:
            make = f"import grading_classes, pathlib; grading_classes.{name}_class(pathlib.Path({str(root)!r}), {size})"
            quietly(self.checkout / "benchmarks", "python", "-c", make, checkout=self.checkout)
        elif not root.exists():
            {"plain": plain_class, "rnn": rnn_class}[name](root, size)
        return part_of(root, students or student_ids(size), self.scratch / f"copy-{next(self.numbers)}")


def time_gabarito(root: Path, name: str, checkout: Path | None = None) -> Figures:
    submissions = len(list(root.glob("submitted/*")))
    cpu, peak_kb = children_cpu(), 0
    grade = [command("gabarito", checkout), "grade", name, "--json"]
    with tempfile.TemporaryFile() as out:
        start = time.perf_counter()
        with subprocess.Popen(grade, cwd=root, stdout=out) as process:
            while process.poll() is None:
                if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                    peak_kb = int(found[1])
                time.sleep(0.02)
        seconds = time.perf_counter() - start
        out.seek(0)
        report = json.load(out)
    held = [row for row in report["students"] if row["status"] == "needs-review"]
    pages = len(list(root.glob("feedback/*/*/*.html")))
    if held or not report["sandboxed"] or not report["graded"] == pages == submissions:
        sys.exit(f"Of {submissions} submissions, {report['graded']} ran and {pages} got feedback. Held: {held[:3]}")
    return {"seconds": seconds, "cpu_seconds": children_cpu() - cpu, "main_rss_mb": peak_kb / 1024, "root": root}


@cache
def typical_gabarito(versions: tuple[Classes, ...], name: str, size: int) -> list[Figures]:
    """The median run of each version. They take turns, so that a change in the machine's load falls on all."""

    def run(classes: Classes, students: int) -> Figures:
        return time_gabarito(classes.copy(name, size, student_ids(students)), name, classes.checkout)

    for classes in versions:
        run(classes, 2)
    rounds = [[run(classes, size) for classes in versions] for _ in range(REPEATS)]
    return [sorted(runs, key=lambda run: run["seconds"])[REPEATS // 2] for runs in zip(*rounds, strict=True)]


def time_nbgrader(roots: list[Path], name: str) -> float:
    def both_steps(root: Path) -> None:
        quietly(root, "nbgrader", "autograde", name)
        quietly(root, "nbgrader", "generate_feedback", name)

    start = time.perf_counter()
    with ThreadPoolExecutor(len(roots)) as threads:
        list(threads.map(both_steps, roots))
    return time.perf_counter() - start


def scaled_nbgrader(classes: Classes, name: str, size: int, processes: int) -> tuple[Figures, Path]:
    times = []
    for sample in SAMPLES:
        roots = [classes.copy(name, size, student_ids(sample)[turn::processes]) for turn in range(processes)]
        times.append(time_nbgrader(roots, name))
    each = (times[1] - times[0]) / (SAMPLES[1] - SAMPLES[0])
    measured = {f"seconds_for_{sample}": seconds for sample, seconds in zip(SAMPLES, times, strict=True)}
    return {**measured, "seconds_each": each, "scaled_seconds": times[1] + each * (size - SAMPLES[1])}, roots[0]


def time_bare_code(root: Path) -> float:
    import matplotlib.pyplot  # noqa: F401
    import numpy.testing  # noqa: F401

    notebooks = [
        [
            "".join(cell["source"])
            for cell in json.loads(path.read_bytes())["cells"]
            if cell["cell_type"] == "code"
            and not only_illustrates(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))
        ]
        for path in root.glob("submitted/*/*/*.ipynb")
    ]
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        for sources in notebooks:
            namespace: dict[str, Any] = {}
            for source in sources:
                with contextlib.suppress(Exception):
                    exec(source, namespace)
    return time.perf_counter() - start


def compare(versions: tuple[Classes, ...], name: str, size: int) -> Figures:
    classes = versions[0]
    ours, *others = typical_gabarito(versions, name, size)
    time_nbgrader([classes.copy(name, size, student_ids(2))], name)
    alone, graded_by_stock = scaled_nbgrader(classes, name, size, 1)
    if not (theirs := _scores(graded_by_stock)) or theirs - _scores(ours["root"]):
        sys.exit(f"The tools disagree. nbgrader gave: {sorted(theirs - _scores(ours['root']), key=str)[:5]}")
    pair, _ = scaled_nbgrader(classes, name, size, 2)
    bare = time_bare_code(ours["root"])
    figures = {
        "students": size,
        "gabarito_seconds": ours["seconds"],
        "gabarito_cpu_seconds": ours["cpu_seconds"],
        "nbgrader": alone,
        "two_nbgraders": pair,
        "bare_code_seconds": bare,
        "times_faster_than_nbgrader": alone["scaled_seconds"] / ours["seconds"],
        "times_faster_than_two_nbgraders": pair["scaled_seconds"] / ours["seconds"],
        "times_the_bare_code": ours["seconds"] / bare,
    }
    for other in others:
        figures["against"] = {
            "gabarito_seconds": other["seconds"],
            "gabarito_cpu_seconds": other["cpu_seconds"],
            "times_faster_than_nbgrader": alone["scaled_seconds"] / other["seconds"],
        }
        figures["times_its_time"] = ours["seconds"] / other["seconds"]
        figures["times_its_cpu"] = ours["cpu_seconds"] / other["cpu_seconds"]
    return figures


def scale(versions: tuple[Classes, ...], name: str, size: int) -> Figures:
    small, large = typical_gabarito(versions, name, size)[0], time_gabarito(versions[0].copy(name, 10 * size), name)
    return {
        "students": [size, 10 * size],
        "seconds": [small["seconds"], large["seconds"]],
        "times_as_long": large["seconds"] / small["seconds"],
        "main_rss_mb": large["main_rss_mb"],
    }


def time_help(folder: Path) -> Figures:
    times = []
    for _ in range(9):
        start = time.perf_counter()
        quietly(folder, "gabarito", "--help")
        times.append(time.perf_counter() - start)
    return {"seconds": statistics.median(times)}


def compile_bytecode() -> None:
    """Without it, nbgrader looks twice as slow as it is."""
    ours = [importlib.util.find_spec(package) for package in ("reference", "assignments", "grader")]
    folders = [sysconfig.get_path("purelib"), *(str(Path(spec.origin).parent) for spec in ours if spec and spec.origin)]
    for folder in folders:
        compileall.compile_dir(folder, quiet=2, workers=0)


def _scores(root: Path) -> set[tuple[Any, ...]]:
    with contextlib.closing(sqlite3.connect(root / "gradebook.db")) as connection:
        return set(connection.execute(SCORES))


def _rounded(value: Any) -> Any:
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    parser.add_argument("--students", type=int, default=300, metavar="N")
    parser.add_argument("--against", type=other_checkout, metavar="CHECKOUT", help="another checkout, to compare with")
    parser.add_argument("--json", action="store_true", help="print JSON alone on stdout")
    options = parser.parse_args()
    if set(options.scenarios) - set(SCENARIOS) or options.students < SAMPLES[1]:
        parser.error(f"the scenarios are {', '.join(SCENARIOS)}, and N is at least {SAMPLES[1]}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # nbgrader runs `alembic`
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"  # as in a kernel
    compile_bytecode()
    figures: Figures = {"machine": machine()}
    if not options.json:
        print(figures["machine"])
    with tempfile.TemporaryDirectory() as scratch:
        versions: tuple[Classes, ...] = (Classes(Path(scratch)),)
        if options.against:
            versions += (Classes(Path(scratch, "against"), options.against),)
        for scenario in options.scenarios or SCENARIOS:
            if scenario == "help":
                figures[scenario] = time_help(Path(scratch))
            else:
                measure = scale if scenario.startswith("scale-") else compare
                figures[scenario] = measure(versions, scenario.removeprefix("scale-"), options.students)
            if not options.json:
                print(
                    scenario,
                    *(f"  {name}: {value}" for name, value in _rounded(figures[scenario]).items()),
                    sep="\n",
                    flush=True,
                )
    if options.json:
        print(json.dumps(_rounded(figures), indent=2))


if __name__ == "__main__":
    main()
