"""The mistakes that most students make, wherever they made them."""

import logging
from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select

from assignments.internal import InputError
from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._course.folder import Course
from grader._marks.assessments import assessments
from grader._quizzes.reports import CommonMistake
from grader._store.tables import practice

PLACES = ("exam", "practice", "assignment", "homework")
SHOWN = 50

Made = tuple[str, str, str, str]  # place, student, exercise, mistake


def common_mistakes(
    site: Site, who: Identity, lang: str = "en", section: str | None = None
) -> tuple[CommonMistake, ...]:
    """Counts students, so that one who repeats a mistake all evening does not outweigh the class."""
    require_instructor(who)
    course = site.course.narrowed(section)
    makers: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(lambda: {place: set() for place in PLACES})
    for source in (_in_practice(site), _in_assessments(site)):
        for place, student, exercise, mistake in source:
            if course.includes(student):
                makers[exercise, mistake][place].add(student)
    students = {key: len(set.union(*places.values())) for key, places in makers.items()}
    return tuple(
        CommonMistake(*key, _description(course, *key, lang), students[key], *map(len, makers[key].values()))
        for key in sorted(makers, key=lambda key: (-students[key], key))[:SHOWN]
    )


def _in_practice(site: Site) -> Iterator[Made]:
    with site.store.reading() as db:
        for row in db.execute(select(*practice.c["student", "exercise", "mistakes"]).where(practice.c.share < 1)):
            yield from (("practice", row.student, row.exercise, mistake) for mistake in row.mistakes)


def _in_assessments(site: Site) -> Iterator[Made]:
    for assessment in assessments(site.course, site.now(), site):
        try:
            marks = assessment.marks.values()
        except InputError as error:  # such as an assignment whose gradebook is missing
            logging.getLogger("gabarito").warning("The common mistakes leave out %s: %s", assessment.name, error)
            continue
        for mark in marks:
            yield from ((assessment.kind, mark.student, exercise, mistake) for exercise, mistake in mark.mistakes)


def _description(course: Course, exercise: str, mistake: str, lang: str) -> str:
    """The diagnosis, with the textbook's numbers."""
    try:
        return course.bank.textbook(exercise).words_only.text(f"mistake {mistake}", lang)
    except InputError:
        return ""
