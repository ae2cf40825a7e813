"""Times `gabarito verify` over the whole bank and the first `gabarito release rnn` of a course, as whole processes.

python benchmarks/bank.py [--seeds 200] [--students 300]
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from grading_classes import quietly, student_ids

from grader._admin.create import create_course
from grader._course.roster import Student, write_roster


def seconds(root: Path, *arguments: str) -> float:
    start = time.perf_counter()
    quietly(root, "gabarito", *arguments)
    return round(time.perf_counter() - start, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--students", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = create_course(Path(scratch)).root
        write_roster(root, [Student(each, f"Simulated {each}") for each in student_ids(options.students)])
        verify, release = seconds(root, "verify", "--seeds", str(options.seeds)), seconds(root, "release", "rnn")
        assert len(list(root.glob("handouts/*/rnn/rnn.ipynb"))) == options.students
    print(json.dumps({**vars(options), "verify_seconds": verify, "release_seconds": release}))


if __name__ == "__main__":
    main()
