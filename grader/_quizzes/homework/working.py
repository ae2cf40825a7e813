"""What a student does in an online homework. Each step names its try, so that repeating it changes nothing."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import Connection

from assignments.internal import InputError, Messages
from assignments.internal.exercises import Variant
from grader._access.identity import Identity, student_id
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._keys import shown, variants
from grader._quizzes import asking, attempts, starting
from grader._quizzes.homework.standing import Standing, Tries, Try
from grader._store.tables import items

say = Messages(__file__)
_log = logging.getLogger("gabarito")


class HomeworkRefused(Refused):
    messages = say


def standings(site: Site, who: Identity) -> list[Standing]:
    student_id(site, who)
    return [standing(site, who, name) for name, quiz in site.course.settings.quizzes.items() if quiz.is_homework]


def standing(site: Site, who: Identity, name: str) -> Standing:
    student = student_id(site, who)
    with site.store.snapshot() as db:
        return _read(db, site, name, student, site.now())


def open_homework(site: Site, who: Identity, name: str) -> Standing:
    """The first visit draws the first try of every question."""
    found = standing(site, who, name)
    if found.times.is_upcoming(found.now):
        raise HomeworkRefused("not-open")
    if found.attempts or found.times.is_over(found.now):
        return found
    try:
        rows = starting.item_rows(site.course, name, found.student, 1)
    except Refused as error:
        raise HomeworkRefused("broken") from error
    with _changing(site, who, name) as (db, found):
        if not found.attempts:
            _add_attempt(db, found, rows)
    return standing(site, who, name)


def keep_draft(site: Site, who: Identity, name: str, exercise: str, number: int, answers: asking.Answers) -> None:
    """What is typed, readable or not. It earns nothing until it is checked."""
    with _changing(site, who, name) as (db, found):
        question, current = _find_try(found, exercise, number)
        if not current.is_spent and found.can_earn(question):
            typed = _typed(current, answers)
            _update(db, current, draft=json.dumps(typed) if typed else None)


def check(site: Site, who: Identity, name: str, exercise: str, number: int, answers: asking.Answers, lang: str) -> None:
    """Spends the try on these answers, unless they are blank or cannot be read."""
    with _changing(site, who, name) as (db, found):
        question, current = _find_try(found, exercise, number)
        typed = _typed(current, answers)
        if current.is_spent:
            if typed != current.item.typed:
                raise HomeworkRefused("already-checked")
            return
        _require_can_earn(found, question)
        if not typed:
            raise Refused("blank")
        if any(field.problem for field in asking.question(current.item.variant, typed, lang).fields):
            raise Refused("unreadable")
        _update(db, current, answers=json.dumps(typed), draft=None, language=lang, saved_at=found.now)


def try_again(site: Site, who: Identity, name: str, exercise: str, after: int) -> None:
    """Draws the try that follows number `after`. That spends nothing."""
    before = standing(site, who, name)
    question, previous = _find_try(before, exercise, after)
    if len(question.made) > after or not previous.is_spent:
        return
    _require_can_earn(before, question)
    variant = json.dumps(_next_variant(before, question).stored())  # before the lock, since drawing can be slow
    with _changing(site, who, name) as (db, found):
        if len(found.questions[exercise].made) > after:  # another tab was quicker
            return
        row = {"exercise": exercise, "slot": previous.item.slot, "worth": previous.item.worth, "variant": variant}
        if len(found.attempts) > after:
            attempt = found.attempts[after]
            db.execute(items.insert(), {"attempt": attempt.id, "number": len(attempt.items) + 1, **row})
        else:
            _add_attempt(db, found, [{"number": 1, **row}])


def ask_for_key(site: Site, who: Identity, name: str, exercise: str) -> None:
    """A shared key is shown only on request, because no extension can then reopen its question."""
    with _changing(site, who, name) as (db, found):
        question, _ = _find_try(found, exercise, 1)
        if found.key_wait(db, exercise):
            raise HomeworkRefused("key-waits")
        if question.shared:
            shown.note_shown(found.course.root, shown.homework_folder(name, exercise), found.student, found.now)


def _read(db: Connection, site: Site, name: str, student: str, now: datetime) -> Standing:
    course = site.course
    if name not in course.settings.quizzes or not course.settings.quizzes[name].is_homework:
        raise HomeworkRefused("no-homework")
    made = attempts.of_student(db, course, now, name, student)
    return Standing(course, name, student, made, now)


@contextmanager
def _changing(site: Site, who: Identity, name: str) -> Iterator[tuple[Connection, Standing]]:
    """The clock is read first: waiting for a busy store makes nobody late."""
    student, now = student_id(site, who), site.now()
    with attempts.saving(site.store, student) as db:
        yield db, _read(db, site, name, student, now)


def _find_try(found: Standing, exercise: str, number: int) -> tuple[Tries, Try]:
    question = found.questions.get(exercise)
    if question is None or not 1 <= number <= len(question.made):
        raise Refused("no-question")
    if question.made[number - 1].item.auto_mark.fault or found.mode_fault:
        raise HomeworkRefused("broken")
    return question, question.made[number - 1]


def _typed(current: Try, answers: asking.Answers) -> dict[str, str]:
    return {part: text for part, text in asking.valid_answers(current.item.variant, answers).items() if text}


def _require_can_earn(found: Standing, question: Tries) -> None:
    if found.times.is_upcoming(found.now):
        raise HomeworkRefused("not-open")
    if not found.can_earn(question):
        raise HomeworkRefused("closed" if found.times.is_over(found.now) else "nothing-to-earn")


def _next_variant(found: Standing, question: Tries) -> Variant:
    """Never numbers that the student has had, since they were shown that key."""
    course, item = found.course, question.item
    as_choice = found.quiz.asks_as_choice(item.exercise)
    try:
        course.bank.refuse_draft(item.exercise)
        if question.shared:
            seed = course.seed(found.student, found.name, item.exercise, len(question.made) + 1)
            return course.bank.draw(item.exercise, seed, as_choice)
        seen = {variants.content(each.item.variant) for each in question.made}
        for seed in variants.fresh_seeds(course, found.student, found.name, item.exercise):
            variant = course.bank.draw(item.exercise, seed, as_choice)
            if variants.content(variant) not in seen:
                return variant
    except InputError as error:
        _log.error("Homework %s cannot draw %s: %s", found.name, item.exercise, error)
        raise HomeworkRefused("broken") from error
    raise HomeworkRefused("no-new-numbers")


def _add_attempt(db: Connection, found: Standing, rows: starting.Rows) -> None:
    """Sealed from the start: no clock ends it, and staff may override a try at any time."""
    whose = {"quiz": found.name, "student": found.student, "number": len(found.attempts) + 1}
    attempts.add(db, rows, **whose, mode="homework", started_at=found.now, sealed_at=found.now, submitted=True)


def _update(db: Connection, current: Try, **values: object) -> None:
    db.execute(items.update().filter_by(attempt=current.attempt_id, number=current.item.number).values(**values))
