"""A small course with simulated students, graded for real."""

from pathlib import Path

from assignments.internal import InputError
from assignments.internal.exercises import notebook_text
from grader._admin.create import create_course
from grader._admin.simulation import Effort, simulated_notebook
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.issued import read_issued
from grader._course.marks import Mark
from grader._course.roster import Student, write_roster
from grader._homework.release import release
from grader._homework.run.grade import Options, grade
from grader._sandbox import unavailable

ASSIGNMENTS = ("rnn", "som")
EFFORTS: tuple[Effort, ...] = ("right", "partly right", "partly right", "right", "partly right", "blank")
CLASS: dict[str, Effort] = {f"sim{number + 1:02}": EFFORTS[number % len(EFFORTS)] for number in range(30)}
STUDENTS = [Student(id, f"Simulated student {id[3:]} ({effort})") for id, effort in CLASS.items()]

SETTINGS = """\
format = 1
title = "Gabarito demo"

[assignments.rnn]
publish_feedback = true

[assignments.som]
publish_feedback = true

[quizzes.sample]
title = "Sample exam"
questions = ["rnn-parameter-count", "vanishing-gradient", "som-update"]
minutes = 20
results = "after-attempt"
"""


def demo_course(root: Path) -> Course:
    """Makes the demo in a new folder, or reopens an earlier demo. Any other folder is left alone."""
    if root.exists() and any(root.iterdir()):
        if not (root / "course.toml").exists() or not set(CLASS) <= set(Course.open(root).roster):
            raise InputError(f"{root} already holds other files. Give the demo a new folder: `gabarito demo DIR`.")
    else:
        create_course(root)
        write_whole(root / "course.toml", SETTINGS)
        write_roster(root, STUDENTS)
    return Course.open(root)


def hand_in_and_grade(course: Course, name: str) -> list[Mark]:
    release(course, name)
    for student, effort in CLASS.items():
        path, issued = course.submitted(student, name) / f"{name}.ipynb", read_issued(course.root, name, student)
        if issued and not path.parent.exists():
            write_whole(path, notebook_text(simulated_notebook(course, issued, effort)))
    # The code is our own, so the demo may run where the system has no sandbox.
    return grade(course, name, Options(sandbox=unavailable() is None)).marks
