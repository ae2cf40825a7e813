"""Granting a student more time in an exam, and undoing that. Either can be previewed before it is done."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._course.site_settings import MAX_MINUTES
from grader._quizzes import attempts
from grader._quizzes.record import AuditNote, ChangeRefused, make_change
from grader._store import tables, timing
from grader._store.tables import grants
from grader._store.timing import NO_GRANT, Grant

Effect = Literal["extends", "reopens", "lets-in", "next-attempt", "shortens", "ends-now", "already-ended"]


@dataclass(frozen=True)
class GrantOutcome:
    """What a grant, or undoing one, does."""

    effect: Effect
    minutes: float  # granted, or taken back
    ends: datetime | None  # the attempt's deadline, or with no attempt to change the student's closing time
    limit: float | None  # the student's time limit, in minutes
    class_results: Literal["unchanged", "hidden-again", "moved"]
    results_at: datetime | None
    has_overrides: bool


@dataclass(frozen=True)
class _Times:
    """All that a grant changes for one student."""

    grant: Grant
    attempt_id: int | None = None  # the attempt that more time can still go to
    granted_until: datetime | None = None


_EARLIER = TypeAdapter(list[_Times])


def grant(
    site: Site,
    who: Identity,
    quiz: str,
    student: str,
    minutes: float | None,
    reason: str,
    seen: int | None = None,
    previewed: GrantOutcome | None = None,
) -> GrantOutcome:
    """Adds `minutes` to a student's time, or with None undoes their latest grant.

    It is refused if, since it was `previewed`, the clock or the student has changed what it would do.
    """
    outcomes = []

    def write(db: Connection) -> AuditNote:
        outcome = _apply(db, site, quiz, student, minutes)
        if previewed and (previewed.effect, previewed.class_results) != (outcome.effect, outcome.class_results):
            raise ChangeRefused("outdated")
        outcomes.append(outcome)
        return AuditNote("undo-grant" if minutes is None else "grant-time", f"{outcome.minutes:g} minutes")

    make_change(site, who, quiz, student, reason, seen, write)
    return outcomes[0]


def preview(site: Site, who: Identity, quiz: str, student: str, minutes: float | None) -> GrantOutcome:
    """Makes the change and rolls it back, so that a preview cannot disagree with the change itself."""
    require_instructor(who)
    with site.store.writing(student) as db:
        outcome = _apply(db, site, quiz, student, minutes)
        db.rollback()
    return outcome


def _apply(db: Connection, site: Site, name: str, student: str, minutes: float | None) -> GrantOutcome:
    course, now = site.course, site.now()
    quiz = attempts.quiz_named(course, name)
    if quiz.is_homework:
        raise ChangeRefused("use-extend", quiz=name)
    if student not in course.roster:
        raise ChangeRefused("not-on-roster", student=student)
    made = attempts.of_student(db, course, now, name, student)
    attempt = made[-1] if made and not made[-1].sealed and made[-1].deadline else None
    old = _Times(timing.grant_of(db, name, student))
    if attempt:
        old = replace(old, attempt_id=attempt.id, granted_until=attempt.granted_until)
    earlier = _EARLIER.validate_python(db.scalar(select(grants.c.earlier).filter_by(quiz=name, student=student)) or [])
    results_before = timing.results_at(db, course, name)

    if minutes is None:
        if old.grant == NO_GRANT:
            raise ChangeRefused("nothing-granted", student=student)
        new, effect = _without_latest(site, name, student, earlier.pop() if earlier else _Times(NO_GRANT), attempt)
    else:
        if attempt is None and len(made) >= quiz.attempts:
            raise ChangeRefused("attempts-over", student=student)
        new, effect = _with_more(site, name, student, old, minutes, attempt)
        earlier.append(old)
    _store(db, name, student, new, earlier)

    window, results_at = timing.window(course, quiz, student, new.grant), timing.results_at(db, course, name)
    return GrantOutcome(
        effect=effect,
        minutes=abs(new.grant.minutes - old.grant.minutes),
        ends=window.deadline(attempt.started_at, new.granted_until) if attempt else window.closes,
        limit=window.minutes,
        class_results=_class_results(results_before, results_at, now),
        results_at=results_at,
        has_overrides=attempt is not None and any(item.override is not None for item in attempt.items),
    )


def _with_more(
    site: Site, name: str, student: str, old: _Times, minutes: float, attempt: attempts.StoredAttempt | None
) -> tuple[_Times, Effect]:
    """Time that has already run out is not counted against the grant: the student gets all of it, from now."""
    if not 0 < minutes <= MAX_MINUTES:
        raise ChangeRefused("minutes-range", limit=MAX_MINUTES)
    now, more = site.now(), timedelta(minutes=minutes)
    window = timing.window(site.course, attempts.quiz_named(site.course, name), student, old.grant)
    if window.closes is None and window.minutes is None:
        raise ChangeRefused("untimed")
    added = replace(old.grant, minutes=old.grant.minutes + minutes)
    if attempt and attempt.deadline:
        until = max(now, attempt.deadline) + more
        return _Times(added, attempt.id, until), "reopens" if attempt.finished_at else "extends"
    if window.is_closed(now):
        return _Times(replace(added, closes=now + more)), "lets-in"
    if added.closes and window.closes:  # a latecomer who was let in before
        added = replace(added, closes=window.closes + more)
    return _Times(added), "next-attempt"


def _without_latest(
    site: Site, name: str, student: str, before: _Times, attempt: attempts.StoredAttempt | None
) -> tuple[_Times, Effect]:
    """Time that the student has already used is not taken back, so every saved answer stays within the deadline."""
    if attempt is None:
        return _Times(before.grant), "next-attempt"
    if attempt.finished_at:
        return _Times(before.grant, attempt.id, attempt.finished_at), "already-ended"
    until = before.granted_until if before.attempt_id == attempt.id else None
    window = timing.window(site.course, attempts.quiz_named(site.course, name), student, before.grant)
    deadline = window.deadline(attempt.started_at, until)
    if deadline and deadline <= site.now():
        return _Times(before.grant, attempt.id, site.now()), "ends-now"
    return _Times(before.grant, attempt.id, until), "shortens"


def _store(db: Connection, quiz: str, student: str, times: _Times, earlier: list[_Times]) -> None:
    db.execute(grants.delete().filter_by(quiz=quiz, student=student))
    if times.grant != NO_GRANT:
        row = {"minutes": times.grant.minutes, "closes": times.grant.closes}
        history = _EARLIER.dump_python(earlier, mode="json")
        db.execute(grants.insert(), {"quiz": quiz, "student": student, "earlier": history, **row})
    if times.attempt_id:
        db.execute(tables.attempts.update().filter_by(id=times.attempt_id).values(granted_until=times.granted_until))


def _class_results(
    before: datetime | None, after: datetime | None, now: datetime
) -> Literal["unchanged", "hidden-again", "moved"]:
    if before is None or after is None or before == after or max(before, after) <= now:
        return "unchanged"
    return "hidden-again" if before <= now else "moved"
