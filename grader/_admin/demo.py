"""A small course with simulated students, graded for real."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from assignments.internal import InputError
from assignments.internal.exercises import notebook_text
from grader._access.site import Site
from grader._admin import demo_scenes
from grader._admin.create import create_course
from grader._admin.simulation import Effort, simulated_notebook
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.handins import store_handin
from grader._course.issued import read_issued, released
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
due = {due}
instant_feedback = 3
publish_feedback = true

[assignments.som]
due = {due}
instant_feedback = 3
publish_feedback = true

[assignments.warm-up]
title = "Warm-up"
exercises = ["rnn-parameter-count", "vanishing-gradient", "som-update", "explain-weight-sharing"]
due = {due}
instant_feedback = 3
publish_feedback = true
take_requests = true

[quizzes.midterm]
title = "Midterm"
questions = ["rnn-parameter-count", "what-clipping-does", "vanishing-gradient", "som-update", "explain-weight-sharing"]
minutes = 50
closes = {closed}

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
        today = datetime.now(UTC).date()
        write_whole(
            root / "course.toml", SETTINGS.format(due=today + timedelta(days=14), closed=today - timedelta(days=1))
        )
        write_roster(root, STUDENTS)
    return Course.open(root)


def hand_in_and_grade(course: Course, name: str) -> list[Mark]:
    release(course, name)
    for student, effort in CLASS.items():
        issued = read_issued(course.root, name, student)
        if issued and not course.submitted(student, name).exists():
            files = {f"{name}.ipynb": notebook_text(simulated_notebook(course, issued, effort)).encode()}
            store_handin(course, student, name, files, datetime.now(UTC) - timedelta(days=1), "site", bulk=True)
    return _grade(course, name)


def use_the_site(site: Site) -> bool:
    """Adds what `demo_scenes` simulates, once. False for a demo made by an earlier Gabarito, which lacks it."""
    course = site.course
    if demo_scenes.HOMEWORK not in course.settings.assignments or demo_scenes.EXAM not in course.settings.quizzes:
        return False
    closes = course.settings.quizzes[demo_scenes.EXAM].closes
    if closes and demo_scenes.HOMEWORK not in released(course.root):
        release(course, demo_scenes.HOMEWORK)
        demo_scenes.hand_in_homework(course, CLASS, site.now())
        _grade(course, demo_scenes.HOMEWORK)
        demo_scenes.ask_for_another_look(site)
        demo_scenes.sit_exam(course, CLASS, course.moment(closes) - timedelta(hours=10))
        demo_scenes.mark_exam_essays(site)
    return True


def _grade(course: Course, name: str) -> list[Mark]:
    # The code is our own, so the demo may run where the system has no sandbox.
    return grade(course, name, Options(sandbox=unavailable() is None)).marks
