"""How the class is doing in an exam."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from sqlalchemy import select

from assignments.internal import InputError
from assignments.internal.exercises import KEY, Choice
from grader._access import oidc
from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.site_settings import Quiz
from grader._quizzes import draw, item_analysis, sittings
from grader._quizzes.exam_marks import mark_of
from grader._quizzes.item_analysis import MIN_FOR_CORRELATIONS, MIN_FOR_MEANS
from grader._quizzes.items import Item
from grader._quizzes.reports import ExamReport, OptionCount, Progress, QuestionReport
from grader._quizzes.sittings import Sitting
from grader._store.tables import attempts


def quizzes(site: Site, who: Identity) -> dict[str, str]:
    require_instructor(who)
    return {name: quiz.title or name for name, quiz in site.course.settings.quizzes.items() if quiz.online}


def problems(site: Site, who: Identity) -> tuple[str, ...]:
    require_instructor(who)
    found = setup_problems(site.course)
    with site.store.reading() as db:
        strays = sorted(set(db.scalars(select(attempts.c.quiz).distinct())) - quizzes(site, who).keys())
    found += tuple(
        f"Attempts at {name!r} give no marks: course.toml has no online quiz of that name." for name in strays
    )
    return (site.problem, *found) if site.problem else found


def setup_problems(course: Course) -> tuple[str, ...]:
    """What course.toml gets wrong about the bank, the roster or the installation."""
    found = []
    for name, quiz in course.settings.quizzes.items():
        found += [f"quizzes.{name}: {fault}" for fault in draw.faults(course, quiz)]
        strangers = sorted({*quiz.extra_minutes, *quiz.extensions} - course.roster.keys())
        found += [f"quizzes.{name}: {student!r} has extra time but is not on the roster." for student in strangers]
    try:
        if course.settings.oidc:
            oidc.client(course.settings.oidc)
    except InputError as error:
        found.append(str(error))
    return tuple(found)


def exam_report(site: Site, who: Identity, name: str) -> ExamReport:
    """Statistics are over the attempt that counts for each student, overrides included and abandoned ones left out."""
    require_instructor(who)
    course = site.course
    quiz = sittings.quiz_named(course, name)
    with site.store.snapshot() as db:
        by_student, grants = sittings.of_class(db, course, site.now(), name), sittings.granted(db, name)
        voided = sittings.voided(db, name)
    kept = [found for made in by_student.values() if (found := sittings.kept(quiz, made)) and not found.abandoned]
    marked = [found for found in kept if not found.fault]
    percentages = [100 * (found.share or 0) for found in marked]
    enough = len(marked) >= MIN_FOR_MEANS
    reliability, note = _reliability(marked)
    answers: dict[str, list[tuple[Item, float]]] = {exercise: [] for exercise in quiz.exercises}
    for found in marked:
        total = sum(item.points for item in found.counted)
        for item in found.items:
            answers.setdefault(item.exercise, []).append((item, total + item.points * item.voided))
    return ExamReport(
        name=name,
        title=quiz.title or name,
        progress=tuple(_progress(course, quiz, id_, made, grants.get(id_, 0)) for id_, made in by_student.items()),
        percentages=tuple(percentages),
        histogram=item_analysis.histogram(percentages),
        mean=statistics.fmean(percentages) if enough else None,
        median=statistics.median(percentages) if enough else None,
        deviation=statistics.stdev(percentages) if enough else None,
        reliability=reliability,
        note=note,
        questions=tuple(_question(course, id_, given, id_ in voided) for id_, given in answers.items()),
    )


def _progress(course: Course, quiz: Quiz, student: str, made: Sequence[Sitting], granted: float) -> Progress:
    state: Literal["not-started", "running", "finished"]
    state = "not-started" if not made else "finished" if made[-1].finished_at else "running"
    name = course.roster[student].name if student in course.roster else ""
    views = tuple(found.view(quiz, marked=found.finished_at is not None) for found in made)
    extra = quiz.extra_minutes.get(student, 0) + granted
    if state != "finished":
        return Progress(student, name, state, views, None, quiz.max_points, extra)
    mark = mark_of(quiz, student, made)
    return Progress(student, name, state, views, mark.points, quiz.max_points, extra, mark.reason)


def _reliability(marked: Sequence[Sitting]) -> tuple[float | None, str]:
    """A pool counts as one item, since students answer different questions from it."""
    rows = []
    for found in marked:
        by_slot: dict[str, list[Item]] = defaultdict(list)
        for item in found.items:
            by_slot[item.slot].append(item)
        rows.append({slot: _slot_points(items) for slot, items in by_slot.items()})
    slots = sorted({slot for row in rows for slot, points in row.items() if points is not None})
    complete = [[row[slot] or 0 for slot in slots] for row in rows if all(row.get(s) is not None for s in slots)]
    if len(complete) < MIN_FOR_CORRELATIONS:
        return None, _too_few(len(complete), MIN_FOR_CORRELATIONS)
    alpha = item_analysis.reliability(complete)
    return alpha, "" if alpha is not None else "It needs two questions or pools, and totals that differ."


def _slot_points(items: Sequence[Item]) -> float | None:
    counted = [item.points for item in items if not item.voided]
    return statistics.fmean(counted) * len(items) if counted else None


def _question(course: Course, exercise: str, given: Sequence[tuple[Item, float]], voided: bool) -> QuestionReport:
    items = [item for item, _ in given if item.override is not None or not item.findings.fault]
    totals = [total for item, total in given if item.override is not None or not item.findings.fault]
    difficulty = item_analysis.difficulty([item.points / item.worth for item in items])
    discrimination = item_analysis.discrimination([item.points for item in items], totals)
    if len(items) < MIN_FOR_CORRELATIONS:
        note = _too_few(len(items), MIN_FOR_MEANS if difficulty is None else MIN_FOR_CORRELATIONS)
    else:
        note = "" if discrimination is not None else "Everyone scored the same, on it or on the rest."
    try:
        title, options = (
            course.bank[exercise].title(course.settings.language),
            _options(items, course.settings.language),
        )
    except InputError as error:
        title, options, note = exercise, (), str(error)
    counts = len(items), sum(not item.answers for item in items), sum(item.findings.unreadable for item in items)
    return QuestionReport(exercise, title, *counts, difficulty, discrimination, note, options, voided)


def _options(items: Sequence[Item], lang: str) -> tuple[OptionCount, ...]:
    """An option goes by its words where all students saw the same, and else by its name."""
    counts = Counter(pick for item in items for pick in item.findings.chosen)
    found: list[OptionCount] = []
    for index, part in enumerate(items[0].asked.parts if items else ()):
        if isinstance(part.kind, Choice):
            variant = items[0].asked
            drawn = variant.exercise.parametrized
            texts = {name: f"`{name}`" if drawn else variant.text(f"option {name}", lang) for name in part.kind.options}
            keys = {item.asked.parts[index].key for item in items} if drawn else {part.key}
        elif part.options:
            texts, keys = {KEY: "The right value", **{name: f"`{name}`" for name in part.definition.mistakes}}, {KEY}
        else:
            continue
        found += [OptionCount(part.name, text, keys == {name}, counts[part.name, name]) for name, text in texts.items()]
    return tuple(found)


def _too_few(count: int, needed: int) -> str:
    return f"Too few answers: {count}, and at least {needed} are needed."
