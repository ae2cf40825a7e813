"""A real answer that shows a mistake, for an instructor to teach from."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from assignments.internal import InputError, cell_id
from assignments.internal.exercises import Asked, Variant
from grader._access.site import Site
from grader._course.issued import read_issued
from grader._homework.autograded import read_notebooks
from grader._judge.repair.reading import written_cells
from grader._quizzes import attempts

MAX_ANSWER = 3000  # characters
_MARKER_LINE = re.compile(r"\A#\s*gabarito:[^\n]*\n")


@dataclass(frozen=True)
class Occasion:
    """Where a student made a mistake."""

    place: str  # an assessment's `kind`, or "practice"
    assessment: str
    student: str


@dataclass(frozen=True)
class Example:
    variant: Variant
    student: str = ""  # empty for a made-up answer, in the textbook's variant
    typed: str = ""  # plain: what the student wrote
    chosen: tuple[str, ...] = ()  # Markdown: the options that they picked, or the value that the mistake gives


def example_of(site: Site, exercise: str, mistake: str, occasions: Iterable[Occasion], lang: str) -> Example:
    """Practice keeps no answers, so a mistake made only there is worked out from the exercise."""
    for occasion in occasions:
        if occasion.place != "practice":
            find = _in_notebook if occasion.place == "assignment" else _in_quiz
            with suppress(InputError):
                if found := find(site, exercise, mistake, occasion, lang):
                    return found
    variant = site.course.bank.textbook(exercise)
    answers = (_answer_with_mistake(variant, part, mistake, lang) for part in variant.parts)
    return Example(variant, chosen=tuple(filter(None, answers)))


def _in_notebook(site: Site, exercise: str, mistake: str, occasion: Occasion, lang: str) -> Example | None:
    course, name, student = site.course, occasion.assessment, occasion.student
    issued = read_issued(course.root, name, student)
    graded = read_notebooks(course.paths.folder("autograded", student, name)).get(f"{name}.ipynb")
    if issued is None or graded is None:
        return None
    variant = course.bank.restore(next(each for each in issued.variants if each["exercise"] == exercise))
    answers = [cell.source for cell in written_cells(graded) if cell.grade_id == cell_id(exercise, "answer")]
    typed = _MARKER_LINE.sub("", "".join(answers)).strip()[:MAX_ANSWER]
    options = (_answer_with_mistake(variant, part, mistake, lang) for part in variant.parts if part.options)
    return Example(variant, student, typed, tuple(filter(None, options)))


def _in_quiz(site: Site, exercise: str, mistake: str, occasion: Occasion, lang: str) -> Example | None:
    with site.store.reading() as db:
        made = attempts.of_student(db, site.course, site.now(), occasion.assessment, occasion.student)
    for item in (item for attempt in made for item in attempt.items):
        if item.exercise == exercise and mistake in item.auto_mark.mistakes:
            variant, typed, picked = item.variant, item.typed, set(item.auto_mark.chosen)
            lines = [
                f"{part.name} = {typed[part.name]}" for part in variant.parts if part.name in typed and not part.options
            ]
            options = tuple(
                variant.option_text(part, option, lang)
                for part in variant.parts
                for option in part.options
                if (part.name, option.name) in picked
            )
            return Example(variant, occasion.student, "\n".join(lines)[:MAX_ANSWER], options)
    return None


def _answer_with_mistake(variant: Variant, part: Asked, mistake: str, lang: str) -> str:
    """The answer that the mistake leads to in this part, if the exercise says."""
    for option in part.options:
        if option.name == mistake or (part.kind.named_options and option.name == part.mistakes.get(mistake)):
            return variant.option_text(part, option, lang)
    if part.kind.runs_code or mistake not in part.mistakes:
        return ""
    return part.kind.markdown(part.mistakes[mistake], lang)
