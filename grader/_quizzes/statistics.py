"""An exam's statistics: each student's progress, the spread of marks, and how each question did."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from assignments.internal import InputError
from assignments.internal.exercises import KEY
from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.site_settings import Quiz
from grader._quizzes import attempts, item_analysis, record
from grader._quizzes.attempts import StoredAttempt
from grader._quizzes.exam_marks import mark_of
from grader._quizzes.homework.progress import progress as homework_progress
from grader._quizzes.homework.standing import Standing
from grader._quizzes.item_analysis import MIN_FOR_CORRELATIONS, MIN_FOR_MEANS
from grader._quizzes.items import Item
from grader._quizzes.reports import ExamReport, OptionCount, Progress, QuestionReport
from grader._store.timing import NO_GRANT, Grant, granted, window


def exam_report(site: Site, who: Identity, name: str, lang: str = "en", section: str | None = None) -> ExamReport:
    """Statistics are over the attempt that counts for each student, overrides included and abandoned ones left out.

    In homework they are over the best tries of the students whose marks are final.
    """
    require_instructor(who)
    course = site.course.narrowed(section)
    quiz = attempts.quiz_named(course, name)
    with site.store.snapshot() as db:
        by_student, grants = attempts.of_class(db, course, site.now(), name), granted(db, name)
        voided, revisions = attempts.voided(db, name), record.revisions(db, name)
    if quiz.is_homework:
        standings = [Standing(course, name, id_, made, site.now()) for id_, made in by_student.items()]
        progress = [homework_progress(each, revisions.get(each.student, 0), lang) for each in standings]
        marked = [each.best_tries for each, row in zip(standings, progress, strict=True) if row.points is not None]
        percentages = [100 * row.points / row.max_points for row in progress if row.points is not None]
    else:
        progress = [
            _progress(course, quiz, id_, made, grants.get(id_, NO_GRANT), revisions.get(id_, 0), lang)
            for id_, made in by_student.items()
        ]
        counting = [attempts.counting(quiz, made) for made in by_student.values()]
        marked = [found for found in counting if found and not (found.abandoned or found.fault or found.waiting)]
        percentages = [100 * (found.share or 0) for found in marked]
    enough = len(marked) >= MIN_FOR_MEANS
    reliability, note = _reliability(marked, lang)
    answers: dict[str, list[tuple[Item, float]]] = {exercise: [] for exercise in quiz.exercises}
    for found in marked:
        total = sum(item.points for item in found.counted)
        for item in found.items:
            # Discrimination subtracts the question from the total, so a voided one is added first.
            total_with_item = total + item.points if item.voided else total
            answers.setdefault(item.exercise, []).append((item, total_with_item))
    return ExamReport(
        name=name,
        title=quiz.title or name,
        progress=tuple(progress),
        percentages=tuple(percentages),
        histogram=item_analysis.histogram(percentages),
        mean=statistics.fmean(percentages) if enough else None,
        median=statistics.median(percentages) if enough else None,
        deviation=statistics.stdev(percentages) if enough else None,
        reliability=reliability,
        note=note,
        questions=tuple(_question(course, id_, given, id_ in voided, lang) for id_, given in answers.items()),
        revision=revisions.get(record.WHOLE_CLASS, 0),
    )


def _progress(
    course: Course, quiz: Quiz, student: str, made: Sequence[StoredAttempt], granted: Grant, revision: int, lang: str
) -> Progress:
    progress = Progress(
        student=student,
        name=course.roster[student].name if student in course.roster else "",
        state="not-started",
        attempts=attempts.views(quiz, made, marked=True),
        points=None,
        max_points=quiz.max_points,
        extra_minutes=quiz.extra_minutes.get(student, 0) + granted.minutes,
        ends=window(course, quiz, student, granted).closes,
        revision=revision,
    )
    if not made:
        return progress
    if made[-1].finished_at is None:
        return replace(progress, state="running", ends=made[-1].deadline)
    mark = mark_of(quiz, student, made, lang)
    return replace(progress, state="finished", points=mark.points, note=mark.reason, ends=made[-1].finished_at)


def _reliability(marked: Sequence[StoredAttempt], lang: str) -> tuple[float | None, str]:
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
        return None, _too_few(len(complete), MIN_FOR_CORRELATIONS, lang)
    alpha = item_analysis.reliability(complete)
    return alpha, "" if alpha is not None else record.say("no-reliability", lang)


def _slot_points(items: Sequence[Item]) -> float | None:
    counted = [item.points for item in items if not item.voided]
    return statistics.fmean(counted) * len(items) if counted else None


def _question(
    course: Course, exercise: str, given: Sequence[tuple[Item, float]], voided: bool, lang: str
) -> QuestionReport:
    marked = [(item, total) for item, total in given if not item.fault]
    items, totals = [item for item, _ in marked], [total for _, total in marked]
    difficulty = item_analysis.difficulty([item.points / item.worth for item in items])
    discrimination = item_analysis.discrimination([item.points for item in items], totals)
    if len(items) < MIN_FOR_CORRELATIONS:
        note = _too_few(len(items), MIN_FOR_MEANS if difficulty is None else MIN_FOR_CORRELATIONS, lang)
    else:
        note = "" if discrimination is not None else record.say("no-discrimination", lang)
    try:
        title, options = course.bank[exercise].title(lang), _options(items, lang)
    except InputError as error:
        title, options, note = exercise, (), str(error)
    blank, unreadable = sum(not item.answers for item in items), sum(item.auto_mark.unreadable for item in items)
    return QuestionReport(
        exercise, title, len(items), blank, unreadable, difficulty, discrimination, note, options, voided
    )


def _options(items: Sequence[Item], lang: str) -> tuple[OptionCount, ...]:
    """An option goes by its words where all students saw the same, and else by its name."""
    if not items:
        return ()
    variant = items[0].variant
    drawn = variant.exercise.parametrized
    counts = Counter(pick for item in items for pick in item.auto_mark.chosen)
    found: list[OptionCount] = []
    for index, part in enumerate(variant.parts):
        texts = {name: f"`{name}`" for name in part.possible_options}
        if not part.kind.named_options:
            if texts:
                texts[KEY] = record.say("right-value", lang)
        elif not drawn:
            texts = {name: variant.text(f"option {name}", lang) for name in texts}
        right = set(part.right_options)
        if drawn and part.kind.named_options:  # only what was right for every student
            right.intersection_update(*(item.variant.parts[index].right_options for item in items))
        found += [OptionCount(part.name, text, name in right, counts[part.name, name]) for name, text in texts.items()]
    return tuple(found)


def _too_few(count: int, needed: int, lang: str) -> str:
    return record.say("too-few", lang, count=count, needed=needed)
