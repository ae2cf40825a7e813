"""The variants that count towards a student's marks. Practice must not show the student their solutions."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

from sqlalchemy import Connection, bindparam, select

from assignments.internal import InputError
from assignments.internal.exercises import Bank, Variant, blamed, lesson_folders, read_lesson
from grader._access.site import stamp
from grader._course.folder import Course
from grader._course.issued import issued_path, read_issued, released
from grader._store.tables import attempts, items

MAX_DRAWS = 200  # in search of numbers that a student has not had

_VARIANTS_IN_ATTEMPTS = (
    select(items.c.variant)
    .join(attempts)
    .where(attempts.c.student == bindparam("student"), items.c.exercise == bindparam("exercise"))
)


def content(variant: Variant) -> bytes:
    """What the student reads, whatever the order of the options: many seeds give one and the same question."""
    variant = variant.words_only
    texts = [variant.text("prompt", "en"), variant.beyond_words]
    for part in variant.parts:
        options = part.kind.named_options
        texts += [variant.text(f"part {part.name}", "en"), *sorted(variant.text(f"option {o}", "en") for o in options)]
    return hashlib.sha256(json.dumps(texts).encode()).digest()


def counts_for_marks(course: Course, db: Connection | None, student: str, variant: Variant) -> bool:
    """Whether it was issued to the student, or an exam or assignment is going to draw it for them."""
    exercise = variant.id
    stored = list(db.scalars(_VARIANTS_IN_ATTEMPTS, {"student": student, "exercise": exercise})) if db else []
    for name in released(course.root):
        issued = _issued(course.root, name, student, stamp(issued_path(course.root, name, student)))
        if exercise in issued:
            stored.append(issued[exercise])
    seeds = _seeds(course, student, exercise) if course.bank[exercise].parametrized else ()
    theirs = {_stored(course.bank, text) for text in stored}
    theirs |= {_drawn(course.bank, exercise, seed) for seed in seeds}
    return bool(theirs) and content(variant) in theirs


def is_drawn_by(bank: Bank, seed: int, variant: Variant) -> bool:
    return _drawn(bank, variant.id, seed) == content(variant)


def fresh_seeds(course: Course, student: str, name: str, exercise: str) -> Iterator[int]:
    """For a student's tries in an online homework: each draws numbers that none before it did."""
    seen = set()
    for draw in range(1, MAX_DRAWS + 1):
        seed = course.seed(student, name, exercise, draw)
        if (drawn := _drawn(course.bank, exercise, seed)) not in seen:
            seen.add(drawn)
            yield seed


def planned(course: Course) -> dict[str, tuple[str, ...]]:
    """The exercises of each assignment that could be released."""
    listed = {name: each.exercises for name, each in course.settings.assignments.items() if each.exercises}
    return _lessons(course.bank, course.settings.language) | listed


def _seeds(course: Course, student: str, exercise: str) -> Iterator[int]:
    for name, quiz in course.settings.quizzes.items():
        if exercise in quiz.exercises and quiz.is_homework:
            yield from islice(fresh_seeds(course, student, name, exercise), quiz.attempts)
        elif exercise in quiz.exercises:
            yield from (course.seed(student, name, exercise, attempt + 1) for attempt in range(quiz.attempts))
    for name, exercises in planned(course).items():
        if exercise in exercises:
            yield course.seed(student, name, exercise)


@lru_cache(maxsize=1)
def _lessons(bank: Bank, lang: str) -> dict[str, tuple[str, ...]]:
    found = {}
    for name, folder in lesson_folders(bank.course_root).items():
        with suppress(InputError):  # one that cannot be read cannot be released either
            found[name] = read_lesson(folder, lang).exercises
    return found


@lru_cache(maxsize=1024)
def _issued(root: Path, assignment: str, student: str, _stamp: object) -> dict[str, str]:
    issued = read_issued(root, assignment, student)
    # A code exercise is never practised here, and its hidden inputs are large.
    return {each["exercise"]: json.dumps(each) for each in (issued.variants if issued else ()) if not each["cases"]}


@lru_cache(maxsize=4096)
def _stored(bank: Bank, stored: str) -> bytes | None:
    with suppress(InputError):  # the exercise has changed so much that it cannot draw this one again
        record = json.loads(stored)
        with blamed(bank[record["exercise"]]):
            return content(bank.restore(record))
    return None


@lru_cache(maxsize=4096)
def _drawn(bank: Bank, exercise: str, seed: int) -> bytes:
    return content(bank.draw(exercise, seed))
