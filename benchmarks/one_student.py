"""What marking one student's written answer costs, in a small class and in a large one.

python benchmarks/one_student.py [--students 30 3000]
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from grader._admin.create import create_course
from grader._course.folder import Course
from grader._course.roster import Student, write_roster
from grader._homework.assignment import Assignment
from grader._homework.decision_log import MarkByHand
from grader._homework.decisions import decide
from grader._homework.release import release
from grader._homework.run.grade import grade

ESSAY = ("hw", "explain-weight-sharing-answer")


def graded_course(root: Path, size: int) -> Course:
    create_course(root)
    with (root / "course.toml").open("a") as settings:
        settings.write('[assignments.hw]\nexercises = ["chapter-01", "explain-weight-sharing"]\n')
    write_roster(root, [Student(f"s{number}", f"Simulated student {number}") for number in range(size)])
    course = Course.open(root)
    release(course, "hw")
    shutil.copytree(root / "solutions", root / "submitted")
    grade(course, "hw")
    return course


def seconds_to_mark(course: Course, student: str) -> float:
    """As on the site, which has read the roster already."""
    start = time.perf_counter()
    seen = Assignment.open(course, "hw", only=student).record(student).version(ESSAY)
    decide(course, "hw", student, MarkByHand(ESSAY, 2), who="benchmark", why="", seen=seen)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs=2, default=(30, 3000))
    sizes = parser.parse_args().students
    with tempfile.TemporaryDirectory() as scratch:
        courses = [graded_course(Path(scratch, str(size)), size) for size in sizes]
        rounds = [[seconds_to_mark(course, f"s{number}") for course in courses] for number in range(min(30, *sizes))]
    small, large = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"{sizes[0]} students: {small * 1000:.0f} ms. {sizes[1]}: {large * 1000:.0f} ms. Ratio: {large / small:.2f}.")


if __name__ == "__main__":
    main()
