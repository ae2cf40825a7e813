"""An instructor's changes to an exam. Each is recorded in the transaction that makes it."""

from datetime import timedelta

from sqlalchemy import Connection, select

from assignments.internal import InputError
from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._course.site_settings import MAX_MINUTES
from grader._quizzes import attempts
from grader._quizzes.reports import AuditEntry
from grader._quizzes.timing import window
from grader._store import tables
from grader._store.tables import grants, items, voids

MAX_REASON = 1000


def void(site: Site, who: Identity, quiz: str, exercise: str, reason: str, voided: bool = True) -> None:
    """Leaves a question out of everyone's mark, or with `voided=False` counts it again."""
    require_instructor(who)
    listed = exercise in attempts.quiz_named(site.course, quiz).exercises
    with site.store.writing(quiz) as db:
        issued = (
            select(items.c.number)
            .join(tables.attempts)
            .where(tables.attempts.c.quiz == quiz, items.c.exercise == exercise)
        )
        if not (listed or db.scalar(issued.limit(1))):
            raise InputError(f"{exercise!r} is not a question of {quiz}.")
        db.execute(voids.delete().filter_by(quiz=quiz, exercise=exercise))
        if voided:
            db.execute(voids.insert(), {"quiz": quiz, "exercise": exercise})
        _record(db, site, who, "void" if voided else "unvoid", quiz, "", exercise, reason)


def override(site: Site, who: Identity, attempt_id: int, number: int, points: float | None, reason: str) -> None:
    """Sets the points of one question of a finished attempt, or with None gives it back to the automatic mark."""
    require_instructor(who)
    with site.store.reading() as db:
        student = attempts.by_id(db, site.course, site.now(), attempt_id, with_items=False).student
    with site.store.writing(student) as db:
        found = attempts.by_id(db, site.course, site.now(), attempt_id)
        if found.finished_at is None:
            raise InputError("This attempt is still running. Override its marks once it has ended.")
        if not 1 <= number <= len(found.items):
            raise InputError(f"This attempt has questions 1 to {len(found.items)}.")
        item = found.items[number - 1]
        if points is not None and not 0 <= points <= item.worth:
            raise InputError(f"Give question {number} between 0 and {item.worth:g} points.")
        if points is not None and item.voided:
            raise InputError(f"Question {number} is voided, so its points would not count. Restore it first.")
        db.execute(items.update().filter_by(attempt=attempt_id, number=number).values(override=points))
        change = f"{item.points:g} -> {'automatic' if points is None else format(points, 'g')}"
        detail = f"attempt {found.number}, question {number} ({item.exercise}): {change}"
        _record(db, site, who, "override", found.quiz, student, detail, reason)


def grant_time(site: Site, who: Identity, quiz: str, student: str, minutes: float, reason: str) -> None:
    """Adds to a student's time. An attempt that ran out reopens for that long, unless they have seen its key."""
    require_instructor(who)
    course, now = site.course, site.now()
    settings = attempts.quiz_named(course, quiz)
    if student not in course.roster:
        raise InputError(f"{student!r} is not on the roster.")
    if not 0 < minutes <= MAX_MINUTES:
        raise InputError(f"Grant more than 0 and at most {MAX_MINUTES} minutes.")
    with site.store.writing(student) as db:
        total = attempts.granted(db, quiz, student).get(student, 0) + minutes
        times = window(course, settings, student, total)
        made = attempts.of_student(db, course, now, quiz, student)
        if times.closes is None and times.minutes is None:
            raise InputError("This exam has no time limit and no closing time, so there is no time to add.")
        if made and not made[-1].sealed and made[-1].deadline:
            until = max(now, made[-1].deadline) + timedelta(minutes=minutes)
            db.execute(tables.attempts.update().filter_by(id=made[-1].id).values(granted_until=until))
        elif len(made) >= settings.attempts:
            raise InputError(f"{student} has handed in their last attempt or seen its key. Override marks instead.")
        elif times.is_closed(now):
            raise InputError(
                f"The exam would still be closed for {student}. "
                f"Give them a closing time under [quizzes.{quiz}.extensions] in course.toml."
            )
        db.execute(grants.delete().filter_by(quiz=quiz, student=student))
        db.execute(grants.insert(), {"quiz": quiz, "student": student, "minutes": total})
        _record(db, site, who, "grant-time", quiz, student, f"{minutes:g} minutes", reason)


def audit(site: Site, who: Identity, quiz: str | None = None) -> tuple[AuditEntry, ...]:
    """Newest first."""
    require_instructor(who)
    log = tables.audit
    query = select(*log.c["at", "actor", "action", "quiz", "student", "detail", "reason"]).order_by(log.c.id.desc())
    with site.store.reading() as db:
        return tuple(AuditEntry(*row) for row in db.execute(query.filter_by(quiz=quiz) if quiz else query))


def _record(
    db: Connection, site: Site, who: Identity, action: str, quiz: str, student: str, detail: str, reason: str
) -> None:
    reason = "".join(letter if letter.isprintable() else " " for letter in reason).strip()
    if not 0 < len(reason) <= MAX_REASON:
        raise InputError(f"Give a reason, of up to {MAX_REASON} characters, for the record.")
    entry = {"actor": who.id, "action": action, "quiz": quiz, "student": student, "detail": detail, "reason": reason}
    db.execute(tables.audit.insert(), {"at": site.now(), **entry})
