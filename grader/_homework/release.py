"""Draws each student's variants once, and writes the notebooks that follow from them."""

import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock
from jinja2 import TemplateError

from assignments.internal import TEXTBOOK_ID, InputError, Notebook
from assignments.internal.exercises import (
    Form,
    Lesson,
    Variant,
    blamed,
    exercise_cells,
    lesson_file,
    lesson_folders,
    notebook,
    notebook_text,
    read_lesson,
    without_pictures,
)
from grader._course.contents import Files
from grader._course.files import write_record, write_whole
from grader._course.folder import Course
from grader._course.issued import Issued, Plan, issued_files, issued_to, plan_path, read_issued, read_plan, write_issued
from grader._course.marking_rule import class_rule
from grader._course.secret_check import accept_secret, secret_problem, variant_id_for
from grader._homework import data_files
from grader._homework.assignment import Assignment, refuse_if_quiz
from grader._homework.lost_gradebook import was_graded
from grader._nbgrader.deadlines import Deadlines
from grader._nbgrader.gradebook import Gradebook
from grader._nbgrader.register import register

MAX_HANDOUT_MB = 10  # half of what a student may hand in
REBUILT = (
    "gradebook.db had lost {name}, with the marks, comments and dates that were entered there by hand. If you have a "
    "copy of the old file, restore it. If not, run `gabarito grade {name}`, which lists what to mark again."
)


@dataclass(frozen=True)
class Release:
    """`outdated` is true when the lesson, its points or the course language have changed since it was issued."""

    assignment: str
    points: float
    new: tuple[str, ...]
    kept: tuple[str, ...]
    outdated: bool
    warnings: tuple[str, ...]
    files: tuple[str, ...] = ()  # the data files that students get


def release(course: Course, name: str, reissue: bool = False, new_secret: bool = False) -> Release:
    """Changes nothing already issued unless told to `reissue`. Notebooks that were deleted are written again."""
    if not course.roster:
        raise InputError("Nobody is enrolled yet. Run `gabarito roster import FILE` first.")
    if new_secret:
        accept_secret(course)
    if problem := secret_problem(course):
        raise InputError(problem)
    with FileLock(course.root / ".release.lock"):
        plan = None if reissue else read_plan(course.root, name)
        current = _current_plan(course, name) if plan is None or name in releasable(course) else plan
        fresh = plan is None
        plan = plan or current
        textbook = [course.bank.textbook(exercise) for exercise in plan.points]
        source = _render(plan, textbook, TEXTBOOK_ID, "source")
        shared = _render(plan, textbook, TEXTBOOK_ID, "handout")
        _refuse_too_large(name, shared)
        class_files = data_files.for_class(course, name, plan) if fresh else issued_files(course.root, name)
        textbook_files = data_files.for_variants(textbook, class_files)
        if reissue:
            _withdraw(course, name)
        book = Gradebook(course.paths)
        rebuilt = not book.listing(name) and was_graded(course, name)
        register(course, name, shared, replace=fresh)
        Deadlines.read(course, name).post(book, Assignment.open(course, name).listing)
        _write_missing(course.paths.folder("source", ".", name) / f"{name}.ipynb", source)
        _write_missing(course.paths.folder("release", ".", name) / f"{name}.ipynb", shared)
        data_files.put_beside(course.paths.folder("release", ".", name), class_files | textbook_files)
        if fresh:
            data_files.store(course, name, None, class_files)
            write_record(plan_path(course.root, name), vars(plan))
        kept = set(issued_to(course.root, name))
        rule = class_rule(course.root, name)
        for student in course.roster:
            _issue(course, name, plan, student, rule, class_files)
    new = tuple(student for student in course.roster if student not in kept)
    warnings = [REBUILT.format(name=name)] if rebuilt else []
    if fresh:
        warnings += _authors_faults(course, name, plan)
    else:
        warnings += data_files.changes(course, name, plan, class_files)
    files = tuple(sorted({*class_files, *textbook_files}))
    return Release(name, sum(plan.points.values()), new, tuple(sorted(kept)), current != plan, tuple(warnings), files)


def _authors_faults(course: Course, name: str, plan: Plan) -> Iterator[str]:
    from assignments.internal.tools import proof

    then = f"Then run `gabarito release {name} --reissue`."
    if folder := data_files.lesson_folder(course, name):
        for fault in read_lesson(folder, plan.language).picture_faults(folder):
            yield f"{lesson_file(folder, plan.language)}, {fault} {then}"
    for exercise in plan.points:
        if course.bank.is_own(exercise) and (found := proof.first_fault(course.bank, exercise)):
            yield f"{exercise} fails `gabarito verify`: {found.rstrip('. ')}. {then}"


def _refuse_too_large(name: str, handout: Notebook) -> None:
    if len(notebook_text(handout)) > MAX_HANDOUT_MB * 10**6:
        raise InputError(f"The notebook of {name} would be over {MAX_HANDOUT_MB} MB. Use smaller pictures.")


def releasable(course: Course) -> list[str]:
    listed = [name for name, settings in course.settings.assignments.items() if settings.exercises]
    lessons = [
        name
        for name, folder in lesson_folders(course.root).items()
        if course.settings.built_in_unit or name in course.settings.assignments or folder.parent.parent == course.root
    ]
    return sorted({*lessons, *listed})


def _current_plan(course: Course, name: str) -> Plan:
    if name not in releasable(course):
        refuse_if_quiz(course, name)
        known = ", ".join(releasable(course))
        advice = f"Choose from {known}, or list" if known else "List"
        raise InputError(
            f"There is no assignment {name!r}. {advice} its exercises under [assignments.{name}] in course.toml."
        )
    settings, lang = course.settings.assignment(name), course.settings.language
    if settings.exercises:
        lesson = Lesson.listing(settings.title or name, settings.exercises)
    else:
        folder = lesson_folders(course.root)[name]
        lesson = read_lesson(folder, lang).with_pictures(folder)
    lesson.check(course.bank)
    return Plan(lang, lesson.markdown, {exercise: course.bank[exercise].points for exercise in lesson.exercises})


def _issue(course: Course, name: str, plan: Plan, student: str, rule: int, class_files: Files) -> None:
    earlier = read_issued(course.root, name, student)
    if earlier is None:
        variants = [course.bank.draw(exercise, course.seed(student, name, exercise)) for exercise in plan.points]
        stored = [replace(variant, rule=rule).stored() for variant in variants]
        variant_id = variant_id_for(course, name, student, stored)
        issued = Issued(
            name, student, variant_id, plan.language, stored, _render(plan, variants, variant_id, "handout")
        )
        data_files.store(course, name, student, data_files.for_variants(variants, class_files))
        write_issued(course.root, issued)  # first: no handout may exist without its record
    else:
        issued, variants = earlier, [course.bank.restore(each) for each in earlier.variants]
    _write_missing(course.handout(student, name), issued.notebook)
    files = {**class_files, **issued_files(course.root, name, student)}
    for path in (course.handout(student, name), course.solution(student, name)):
        data_files.put_beside(path.parent, files)
    # Unlike the handout, the solution follows a fix to an exercise.
    path = course.solution(student, name)
    if not _is_current(path, plan, variants, issued.variant_id):
        write_whole(path, notebook_text(_render(plan, variants, issued.variant_id, "solution")))


def _is_current(solution: Path, plan: Plan, variants: Sequence[Variant], variant_id: str) -> bool:
    """Pictures are not compared, so that one late enrolment does not draw the whole class's figures again."""
    if not solution.is_file():
        return False
    today = notebook_text(_render(plan, [variant.words_only for variant in variants], variant_id, "solution"))
    return _words_of(solution.read_text("utf-8", errors="replace")) == _words_of(today)


def _words_of(notebook_json: str) -> str:
    return re.sub(r'"checksum": "\w+"', "", without_pictures(notebook_json))


def _render(plan: Plan, variants: Sequence[Variant], variant_id: str, form: Form) -> Notebook:
    try:
        return notebook(Lesson(plan.lesson), variants, plan.points, plan.language, variant_id, form)
    except Exception as error:
        for variant in variants:  # if one exercise is the cause, this raises an error that names it
            with blamed(variant.exercise):
                exercise_cells(variant, 1, 1, plan.language, form)
        if isinstance(error, TemplateError):
            raise InputError(f"The lesson {plan.title!r} cannot be filled in: {error}") from error
        raise


def _write_missing(path: Path, content: Notebook) -> None:
    if not path.exists():
        write_whole(path, notebook_text(content))


def _withdraw(course: Course, name: str) -> None:
    if any(course.submitted(student, name).exists() for student in issued_to(course.root, name)):
        raise InputError(f"Work was handed in for {name}, so it cannot be reissued. Release it under a new name.")
    data_files.withdraw(course, name)
    for student in issued_to(course.root, name):
        course.handout(student, name).unlink(missing_ok=True)
    for folder in (course.paths.folder("source", ".", name), course.paths.folder("release", ".", name)):
        (folder / f"{name}.ipynb").unlink(missing_ok=True)
    shutil.rmtree(course.root / "issued" / name, ignore_errors=True)
    plan_path(course.root, name).unlink(missing_ok=True)
