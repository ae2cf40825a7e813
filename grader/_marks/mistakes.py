"""The mistakes that most students make, wherever they made them."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select

from assignments.internal import InputError
from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._marks.assessments import assessments
from grader._marks.mistake_examples import Occasion, example_of
from grader._store.tables import practice

SHOWN = 50

Made = tuple[Occasion, str, str]  # with the exercise and the mistake
_log = logging.getLogger("gabarito")


@dataclass(frozen=True)
class ShownExample:
    prompt: str
    typed: str  # plain: a student's text
    chosen: tuple[str, ...]
    key: str
    is_real: bool


@dataclass(frozen=True)
class CommonMistake:
    """Texts are the bank's Markdown, with the numbers of the example."""

    exercise: str
    mistake: str
    description: str
    students: int
    in_exams: int
    in_practice: int
    in_notebooks: int
    in_homework: int
    title: str
    makers: tuple[str, ...]  # plain: their names
    example: ShownExample | None  # None if the exercise no longer loads


def common_mistakes(
    site: Site, who: Identity, lang: str = "en", section: str | None = None
) -> tuple[CommonMistake, ...]:
    """Counts students, so that one who repeats a mistake all evening does not outweigh the class."""
    require_instructor(who)
    course = site.course.narrowed(section)
    occasions: dict[tuple[str, str], list[Occasion]] = defaultdict(list)
    for occasion, exercise, mistake in (*_in_practice(site), *_in_assessments(site)):
        if course.includes(occasion.student):
            occasions[exercise, mistake].append(occasion)
    students = {key: len({each.student for each in made}) for key, made in occasions.items()}
    commonest = sorted(occasions, key=lambda key: (-students[key], key))[:SHOWN]
    return tuple(_described(site, *key, occasions[key], lang) for key in commonest)


def _described(site: Site, exercise: str, mistake: str, occasions: list[Occasion], lang: str) -> CommonMistake:
    def count(place: str) -> int:
        return len({each.student for each in occasions if each.place == place})

    everyone, students = site.course.everyone, {each.student for each in occasions}
    names = sorted(everyone[id].name if id in everyone and everyone[id].name else id for id in students)
    title, description, shown = exercise, "", None
    try:
        example = example_of(site, exercise, mistake, occasions, lang)
        variant = example.variant
        title, description = variant.text("title", lang), variant.text(f"mistake {mistake}", lang)
        keys = [f"- `{part.name}`: {text}" for part in variant.parts if (text := variant.key_text(part, lang))]
        key = f"```python\n{variant.solution_code}\n```" if variant.exercise.runs_code else "\n".join(keys)
        shown = ShownExample(variant.text("prompt", lang), example.typed, example.chosen, key, bool(example.student))
    except InputError as error:
        _log.warning("A common mistake in %s has no example: %s", exercise, error)
    return CommonMistake(
        exercise=exercise,
        mistake=mistake,
        description=description,
        students=len(students),
        in_exams=count("exam"),
        in_practice=count("practice"),
        in_notebooks=count("assignment"),
        in_homework=count("homework"),
        title=title,
        makers=tuple(names),
        example=shown,
    )


def _in_practice(site: Site) -> Iterator[Made]:
    with site.store.reading() as db:
        for row in db.execute(select(*practice.c["student", "exercise", "mistakes"]).where(practice.c.share < 1)):
            yield from ((Occasion("practice", "", row.student), row.exercise, mistake) for mistake in row.mistakes)


def _in_assessments(site: Site) -> Iterator[Made]:
    for assessment in assessments(site.course, site.now(), site):
        try:
            marks = assessment.marks.values()
        except InputError as error:  # such as an assignment whose gradebook is missing
            _log.warning("The common mistakes leave out %s: %s", assessment.name, error)
            continue
        for mark in marks:
            occasion = Occasion(assessment.kind, assessment.name, mark.student)
            yield from ((occasion, exercise, mistake) for exercise, mistake in mark.mistakes)
