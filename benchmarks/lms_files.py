"""Times `roster import` and `collect` as whole processes, at a size and at a tenth of it.

    python benchmarks/lms_files.py [--students 10000] [--notebooks 1000] [--json]

The notebooks are real solved handouts in a Moodle zip, with a worksheet. Exits 1 if a target is missed.
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from openpyxl import Workbook

from grader._admin.create import create_course
from grader._course.folder import Course
from grader._course.roster import Student, write_roster
from grader._homework.release import release

ROSTER_SECONDS_PER_10000 = 10
COLLECT_SECONDS_PER_1000 = 15
NAMES = ("João Araújo", "Conceição Simões", "张伟", "Ana Lima")


def timed(root: Path, *arguments: object) -> tuple[dict[str, float], dict]:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    command = [sys.executable, "-m", "grader", *map(str, arguments), "--json"]
    wall, before = time.perf_counter(), cpu()
    done = subprocess.run(command, cwd=root, capture_output=True, check=True)
    cost = {"seconds": round(time.perf_counter() - wall, 2), "cpu_seconds": round(cpu() - before, 2)}
    return cost, json.loads(done.stdout)


def import_roster(root: Path, count: int, suffix: str) -> dict[str, float]:
    create_course(root)
    rows = [("Matrícula", "Nome", "E-mail"), *((f"{n:08}", NAMES[n % 4], f"s{n}@uni.example") for n in range(count))]
    path = root / f"class.{suffix}"
    if suffix == "xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=";").writerows(rows)
    cost, report = timed(root, "roster", "import", path)
    assert len(report["added"]) == count
    return cost


def collect(root: Path, count: int) -> dict[str, float]:
    create_course(root)
    students = [Student(f"{n:08}", NAMES[n % 4], f"s{n}@uni.example") for n in range(count)]
    write_roster(root, students)
    course = Course.open(root)
    release(course, "rnn")
    with (
        zipfile.ZipFile(root / "rnn.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        (root / "rnn.csv").open("w", encoding="utf-8", newline="") as file,
    ):
        worksheet = csv.writer(file)
        worksheet.writerow(("Identifier", "Full name", "Email address", "Last modified (submission)"))
        for number, student in enumerate(students, 500):
            worksheet.writerow((f"Participant {number}", student.name, student.email, "Friday, 5 March 2027, 9:05 PM"))
            archive.write(course.solution(student.id, "rnn"), f"{student.name}_{number}_assignsubmission_file/a.ipynb")
    cost, report = timed(root, "collect", "rnn", "rnn.zip")
    assert sum(each["outcome"] == "new" and bool(each["when"]) for each in report["collected"]) == count
    return cost


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=10_000)
    parser.add_argument("--notebooks", type=int, default=1_000)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    roster_target = ROSTER_SECONDS_PER_10000 * options.students / 10_000
    jobs = {
        "roster import, CSV": (lambda root, n: import_roster(root, n, "csv"), options.students, roster_target),
        "roster import, xlsx": (lambda root, n: import_roster(root, n, "xlsx"), options.students, roster_target),
        "collect": (collect, options.notebooks, COLLECT_SECONDS_PER_1000 * options.notebooks / 1_000),
    }
    results = {}
    for name, (run, size, target) in jobs.items():
        with tempfile.TemporaryDirectory() as scratch:
            tenth, whole = run(Path(scratch, "tenth"), max(size // 10, 1)), run(Path(scratch, "whole"), size)
        ratio = round(whole["cpu_seconds"] / tenth["cpu_seconds"], 1)
        results[name] = {"size": size, **whole, "target_seconds": target, "cpu_ratio_to_a_tenth": ratio}
        if not options.json:
            print(f"{name}: {size} in {whole['seconds']} s (target {target:g} s); {ratio} times the CPU of a tenth")
    if options.json:
        print(json.dumps(results, indent=2))
    return int(any(result["seconds"] >= result["target_seconds"] for result in results.values()))


if __name__ == "__main__":
    sys.exit(main())
