"""Taking an exam. Every rule is checked here, against the server's clock, in the transaction that it guards."""

import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, select

from assignments.internal import InputError
from assignments.internal.exercises import Variant
from grader._access.identity import Identity, student_id
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.folder import Course
from grader._keys import Keys, shown
from grader._quizzes import asking, attempts, item_views, record, starting, withholding
from grader._quizzes.attempts import StoredAttempt
from grader._quizzes.items import ITEM_COLUMNS, Item
from grader._quizzes.reports import AuditEntry
from grader._quizzes.views import Attempt, Exam, ExamState, Question, Review
from grader._store import tables, timing
from grader._store.tables import items

_ITEM = (items.c.attempt == bindparam("id")) & (items.c.number == bindparam("n"))
_READ, _WRITE = select(*items.c[ITEM_COLUMNS]).where(_ITEM), items.update().where(_ITEM)


class Stale(Refused):
    """An edit was made to an answer that has changed since. `question` holds what is stored."""

    def __init__(self, question: Question) -> None:
        super().__init__("stale")
        self.question = question


def exams(site: Site, who: Identity) -> tuple[Exam, ...]:
    student_id(site, who)
    quizzes = site.course.settings.quizzes
    return tuple(exam(site, who, name) for name, quiz in quizzes.items() if quiz.online and not quiz.is_homework)


def exam(site: Site, who: Identity, name: str) -> Exam:
    with site.store.reading() as db:
        return _exam_and_attempts(db, site.course, site.now(), name, student_id(site, who))[0]


def start(site: Site, who: Identity, name: str) -> Attempt:
    """Begins the next attempt, or gives back the one that is running."""
    course, student = site.course, student_id(site, who)
    quiz = attempts.quiz_named(course, name)
    before = exam(site, who, name)
    if before.state == "running":
        return before.attempts[-1]
    _require_open(before)
    if shown.was_shown(course.root, shown.exam_folder(name), student):
        raise Refused("keys-seen")
    number = len(before.attempts) + 1
    rows = starting.item_rows(course, name, student, number)  # before the lock, and before the clock starts
    with site.store.writing(student) as db:
        now = site.now()
        current, made = _exam_and_attempts(db, course, now, name, student)
        if len(made) >= number or current.state == "running":  # another tab was quicker
            return current.attempts[-1]
        _require_open(current)
        for earlier in made:
            _seal(db, earlier)
        id_ = attempts.add(db, rows, quiz=name, student=student, number=number, started_at=now, submitted=False)
        return attempts.by_id(db, course, now, id_).view(quiz, marked=False)


def attempt(site: Site, who: Identity, attempt_id: int) -> Attempt:
    with site.store.reading() as db:
        return _view(db, site, _own_attempt(db, site.course, site.now(), student_id(site, who), attempt_id))


def attempt_with_questions(site: Site, who: Identity, attempt_id: int, lang: str) -> tuple[Attempt, list[Question]]:
    """As of one moment."""
    with site.store.snapshot() as db:
        found = _own_attempt(db, site.course, site.now(), student_id(site, who), attempt_id)
        view = _view(db, site, found)
    return view, [item_views.shown(item, lang) for item in found.items]


def question(site: Site, who: Identity, attempt_id: int, number: int, lang: str) -> Question:
    with site.store.reading() as db:
        item = _running_item(db, site.course, site.now(), student_id(site, who), attempt_id, number)
    return item_views.shown(item, lang)


def save(
    site: Site,
    who: Identity,
    attempt_id: int,
    number: int,
    answers: asking.Answers,
    lang: str,
    replaces: Mapping[str, int] | None = None,
    arrived: datetime | None = None,
) -> Question:
    """Stores what was typed, readable or not. An empty text clears a part; one left out, or None, stays as it was.

    `replaces` gives the version of each part that the student was looking at. Sending what is already stored always
    succeeds and changes nothing, so a request whose reply was lost can be repeated. The deadline is compared with when
    the request `arrived`: waiting for a busy server costs the student no time.
    """
    course, student, now = site.course, student_id(site, who), arrived or site.now()
    with attempts.saving(site.store, student) as db:
        item = _running_item(db, course, now, student, attempt_id, number)
        stored, versions = item.typed, item.version_by_part
        sent = asking.valid_answers(_variant_of(item), answers)
        changes = {part: text for part, text in sent.items() if text != stored.get(part, "")}
        if replaces is not None and any(replaces[part] != versions.get(part, 0) for part in changes):
            raise Stale(item_views.shown(item, lang))
        if changes:
            if item.override is not None:
                _drop_override(db, site, attempt_id, item, now)
            item = _write(db, attempt_id, item, changes, lang, now)
    return item_views.shown(item, lang)


def submit(
    site: Site, who: Identity, attempt_id: int, versions: int | None = None, arrived: datetime | None = None
) -> Attempt:
    """`versions` is the sum of the answers' versions that the student was shown. Any change since then raises it."""
    student, now = student_id(site, who), arrived or site.now()
    with site.store.writing(student) as db:
        found = _own_attempt(db, site.course, now, student, attempt_id)
        if found.finished_at is None:
            if versions is not None and versions != _sum_of_versions(found, site.course.settings.language):
                raise Refused("answers-changed")
            db.execute(tables.attempts.update().filter_by(id=attempt_id).values(sealed_at=now, submitted=True))
    return attempt(site, who, attempt_id)


def review(site: Site, who: Identity, attempt_id: int, lang: str | None = None) -> tuple[Review, ...]:
    """With the keys that this person may see. With no language, each question is in the one it was answered in."""
    course = site.course
    waiting: set[int] = set()
    if who.role == "instructor":
        with site.store.reading() as db:
            found = attempts.by_id(db, course, site.now(), attempt_id)
    else:
        student = student_id(site, who)
        with site.store.writing(student) as db:
            now = site.now()
            found = _own_attempt(db, course, now, student, attempt_id)
            current, made = _exam_and_attempts(db, course, now, found.quiz, student)
            if not current.results_visible:
                raise Refused("results-hidden")
            for each in made:  # whoever has seen a key cannot be given more time
                _seal(db, each)
            waiting = withholding.waiting_questions(Keys(course, now, student, db), found)
    usual = next((item.language for item in found.items if item.language), course.settings.language)
    reviews = [(item.number, item_views.reviewed(item, lang or item.language or usual)) for item in found.items]
    return tuple(withholding.without_result(each) if number in waiting else each for number, each in reviews)


def _sum_of_versions(found: StoredAttempt, lang: str) -> int:
    return sum(sum(item_views.shown(item, lang).versions) for item in found.items)


def _variant_of(item: Item) -> Variant:
    try:
        return item.variant
    except InputError as error:  # the exercise was broken or removed after the attempt began
        raise Refused("unavailable") from error


def _write(db: Connection, attempt_id: int, item: Item, changes: dict[str, str], lang: str, now: datetime) -> Item:
    typed = {part: text for part, text in (item.typed | changes).items() if text}
    versions = item.version_by_part
    for part in changes:
        versions[part] = versions.get(part, 0) + 1
    row: dict[str, Any] = {
        "answers": json.dumps(typed) if typed else None,
        "versions": json.dumps(versions),
        "language": lang,
        "saved_at": now,
        "override": None,
    }
    db.execute(_WRITE, {"id": attempt_id, "n": item.number, **row})
    return replace(item, **row)


def _drop_override(db: Connection, site: Site, attempt_id: int, item: Item, now: datetime) -> None:
    """An override judged the answer that is now being replaced, in an attempt that was reopened."""
    found = attempts.by_id(db, site.course, now, attempt_id, with_items=False)
    detail = found.override_detail(item, None)
    record.add(db, AuditEntry(now, found.student, "override-dropped", found.quiz, found.student, detail, ""))


def _view(db: Connection, site: Site, found: StoredAttempt) -> Attempt:
    if found.finished_at is None:
        return found.view(attempts.quiz_named(site.course, found.quiz), marked=False)
    current, _ = _exam_and_attempts(db, site.course, site.now(), found.quiz, found.student)
    return next(each for each in current.attempts if each.id == found.id)


def _exam_and_attempts(
    db: Connection, course: Course, now: datetime, name: str, student: str
) -> tuple[Exam, list[StoredAttempt]]:
    quiz = attempts.quiz_named(course, name)
    if quiz.is_homework:
        raise Refused("no-exam")
    times = timing.window(course, quiz, student, timing.grant_of(db, name, student))
    made = attempts.of_student(db, course, now, name, student)
    running = bool(made) and made[-1].finished_at is None
    results_at = timing.results_at(db, course, name)
    visible = bool(made) and timing.results_due(quiz, results_at, now) and not running
    current = Exam(
        name=name,
        title=quiz.title or name,
        state="running" if running else _state_between_attempts(times, now, len(made), quiz.attempts),
        opens=times.opens,
        closes=times.closes,
        minutes=times.minutes,
        questions=quiz.size,
        attempts_allowed=quiz.attempts,
        attempts=attempts.views(quiz, made, marked=visible),
        results_visible=visible,
        results_at=results_at,
        keep=quiz.keep,
    )
    return current, made


def _state_between_attempts(times: timing.Window, now: datetime, made: int, allowed: int) -> ExamState:
    if made >= allowed:
        return "done"
    if times.is_closed(now):
        return "done" if made else "closed"
    return "upcoming" if times.is_upcoming(now) else "open"


def _require_open(current: Exam) -> None:
    if len(current.attempts) >= current.attempts_allowed:
        raise Refused("no-attempts-left")
    if current.state != "open":
        raise Refused("not-open" if current.state == "upcoming" else "closed")


def _seal(db: Connection, finished: StoredAttempt) -> None:
    if not finished.sealed:
        db.execute(tables.attempts.update().filter_by(id=finished.id).values(sealed_at=finished.finished_at))


def _own_attempt(
    db: Connection, course: Course, now: datetime, student: str, id_: int, with_items: bool = True
) -> StoredAttempt:
    found = attempts.by_id(db, course, now, id_, with_items)
    if found.student != student or course.settings.quizzes[found.quiz].is_homework:
        raise Refused("no-attempt")
    return found


def _running_item(db: Connection, course: Course, now: datetime, student: str, id_: int, number: int) -> Item:
    found = _own_attempt(db, course, now, student, id_, with_items=False)
    if found.finished_at:
        raise Refused("submitted" if found.submitted else "time-up")
    row = db.execute(_READ, {"id": id_, "n": number}).first() if 0 < number < 2**31 else None
    if row is None:
        raise Refused("no-question")
    return Item(course.bank, False, *row)
