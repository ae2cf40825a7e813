"""Times `gabarito verify` over the whole bank and the first `gabarito release rnn` of a course, as whole processes.

    python benchmarks/bank.py [--seeds 200] [--students 300] [--against CHECKOUT]

`verify` runs twice in a new course: the first time it checks everything, and the second time nothing has changed.
With `--against`, both checkouts then verify the exercises that they share. The other needs its own `.venv`.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path
from typing import Any

from grading_classes import children_cpu, machine, other_checkout, quietly, student_ids

from grader._course.roster import Student, write_roster


def timed(root: Path, *arguments: str, checkout: Path | None = None) -> dict[str, float]:
    start, cpu = time.perf_counter(), children_cpu()
    quietly(root, "gabarito", *arguments, checkout=checkout)
    return {"seconds": round(time.perf_counter() - start, 2), "cpu_seconds": round(children_cpu() - cpu, 2)}


def new_course(root: Path, checkout: Path | None = None) -> list[str]:
    """Returns the names of its exercises."""
    root.mkdir()
    quietly(root, "gabarito", "init", ".", checkout=checkout)
    return [each["id"] for each in json.loads(quietly(root, "gabarito", "list", "--json", checkout=checkout))]


def compare(scratch: Path, checkout: Path, seeds: int) -> dict[str, Any]:
    ours, theirs = scratch / "ours", scratch / "theirs"
    shared = sorted(set(new_course(ours)) & set(new_course(theirs, checkout)))
    verify = ("verify", "--seeds", str(seeds), *shared)
    other, first, unchanged = timed(theirs, *verify, checkout=checkout), timed(ours, *verify), timed(ours, *verify)
    return {
        "shared_exercises": len(shared),
        "its_verify": other,
        "our_verify": first,
        "our_verify_unchanged": unchanged,
        "times_faster": round(other["seconds"] / first["seconds"], 2),
        "times_faster_unchanged": round(other["seconds"] / unchanged["seconds"], 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--against", type=other_checkout, metavar="CHECKOUT", help="another checkout, to compare with")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    figures: dict[str, Any] = {"machine": machine(), "seeds": options.seeds, "students": options.students}
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "course")
        figures["exercises"] = len(new_course(root))
        write_roster(root, [Student(each, f"Simulated {each}") for each in student_ids(options.students)])
        figures["verify"] = timed(root, "verify", "--seeds", str(options.seeds))
        figures["verify_unchanged"] = timed(root, "verify", "--seeds", str(options.seeds))
        figures["release"] = timed(root, "release", "rnn")
        assert len(list(root.glob("handouts/*/rnn/rnn.ipynb"))) == options.students
        if options.against:
            figures["against"] = compare(Path(scratch), options.against, options.seeds)
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
