"""The mistakes that most students make, wherever they made them."""

import logging
from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select

from assignments.internal import InputError
from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._course.folder import Course
from grader._quizzes import attempts
from grader._quizzes.reports import CommonMistake
from grader._store.tables import practice

PLACES = ("exams", "practice", "notebooks")
SHOWN = 50

Made = tuple[str, str, str, str]  # place, student, exercise, mistake


def common_mistakes(site: Site, who: Identity, lang: str = "en") -> tuple[CommonMistake, ...]:
    """Counts students, so that one who repeats a mistake all evening does not outweigh the class."""
    require_instructor(who)
    course = site.course
    makers: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(lambda: {place: set() for place in PLACES})
    for source in (_on_the_site(site), _in_notebooks(course)):
        for place, student, exercise, mistake in source:
            makers[exercise, mistake][place].add(student)
    students = {key: len(set.union(*places.values())) for key, places in makers.items()}
    return tuple(
        CommonMistake(*key, _description(course, *key, lang), students[key], *map(len, makers[key].values()))
        for key in sorted(makers, key=lambda key: (-students[key], key))[:SHOWN]
    )


def _on_the_site(site: Site) -> Iterator[Made]:
    course = site.course
    with site.store.reading() as db:
        online = [name for name, quiz in course.settings.quizzes.items() if quiz.online]
        classes = [attempts.of_class(db, course, site.now(), name) for name in online]
        for row in db.execute(select(*practice.c["student", "exercise", "mistakes"]).where(practice.c.share < 1)):
            yield from (("practice", row.student, row.exercise, mistake) for mistake in row.mistakes)
    for found in (found for by_student in classes for made in by_student.values() for found in made):
        for item in found.counted if found.finished_at else ():
            yield from (("exams", found.student, item.exercise, mistake) for mistake in item.findings.mistakes)


def _in_notebooks(course: Course) -> Iterator[Made]:
    from grader._homework.overview import assignment_marks, assignment_names

    for name in assignment_names(course):
        try:
            marks = assignment_marks(course, name)
        except InputError as error:  # such as in a fresh clone, which has no gradebook yet
            logging.getLogger("gabarito").warning("The common mistakes leave out %s: %s", name, error)
            continue
        for mark in marks:
            yield from (("notebooks", mark.student, exercise, mistake) for exercise, mistake in mark.mistakes)


def _description(course: Course, exercise: str, mistake: str, lang: str) -> str:
    """The diagnosis, with the textbook's numbers."""
    try:
        return course.bank.textbook(exercise).text(f"mistake {mistake}", lang)
    except InputError:
        return ""
