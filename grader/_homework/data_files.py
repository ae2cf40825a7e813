"""An assignment's data files. They are copied to `issued/` at release, and every later use reads that copy."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from assignments.internal.exercises import Lesson, Variant, blamed, joined, lesson_folders, read_files
from grader._course.contents import Files, replace_folder
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.issued import Plan, data_files, files_folder, issued_to


def lesson_folder(course: Course, name: str) -> Path | None:
    return None if course.settings.assignment(name).exercises else lesson_folders(course.root).get(name)


def for_class(course: Course, name: str, plan: Plan) -> dict[str, bytes]:
    """What the exercises' folders, the lesson's and nbgrader's `source/` hold today for every student."""
    lesson = Lesson(plan.lesson)
    folders = filter(None, (course.paths.folder("source", ".", name), lesson_folder(course, name)))
    paths = {file: path for folder in folders for file, path in lesson.data_files(folder, course.bank).items()}
    owners = [(name, paths), *((exercise, course.bank[exercise].data_files) for exercise in plan.points)]
    return joined((owner, read_files(theirs)) for owner, theirs in owners)


def for_variants(variants: Sequence[Variant], class_files: Files) -> dict[str, bytes]:
    """The files made for one student."""
    owners = []
    for variant in variants:
        with blamed(variant.exercise):
            owners.append((variant.id, variant.own_files))
    everything = joined([("the assignment", class_files), *owners])
    return {name: content for name, content in everything.items() if name not in class_files}


def store(course: Course, name: str, student: str | None, files: Files) -> None:
    if files:
        replace_folder(files_folder(course.root, name, student), files, durable=False)


def put_beside(folder: Path, files: Files) -> None:
    for name, content in files.items():
        if not (folder / name).exists():
            write_whole(folder / name, content)


def changes(course: Course, name: str, plan: Plan, issued: Files) -> Iterator[str]:
    """Warns of files that were edited after they were issued."""
    today = for_class(course, name, plan) if issued else {}
    if changed := [file for file in issued if today.get(file) != issued[file]]:
        yield (
            f"{', '.join(changed)} changed after release. Students keep the first version, and are marked on it. "
            f"If nobody has their handout yet, run `gabarito release {name} --reissue`."
        )


def withdraw(course: Course, name: str) -> None:
    for student in issued_to(course.root, name):
        notebooks = course.handout(student, name), course.solution(student, name)
        for file in data_files(course.root, name, student):
            for folder in (course.paths.folder("release", ".", name), *(path.parent for path in notebooks)):
                (folder / file).unlink(missing_ok=True)
