"""The record of changes to exam marks and times, and the one way in which staff make such a change."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, func, select

from assignments.internal import Messages
from grader._access.identity import Identity, require_instructor
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._quizzes.reports import AuditEntry
from grader._store import tables

MAX_REASON = 1000
WHOLE_CLASS = ""  # in place of a student, for a change that affects everyone

say = Messages(__file__, "staff.messages.toml")


class ChangeRefused(Refused):
    messages = say


@dataclass(frozen=True)
class AuditNote:
    action: str
    detail: str


def make_change(
    site: Site,
    who: Identity,
    quiz: str,
    student: str,
    reason: str,
    seen: int | None,
    write: Callable[[Connection], AuditNote | None],
    require_role: Callable[[Identity], None] = require_instructor,
) -> bool:
    """Runs `write` and records who, when and why in the same transaction. Returns whether anything changed.

    `seen` is the student's revision on the page that the instructor decided from, or None if there was no such page.
    `write` returns None if things already were as asked.
    """
    require_role(who)
    reason = checked_reason(reason)
    with site.store.writing(student or quiz) as db:
        if seen is not None and seen != revisions(db, quiz).get(student, 0):
            raise ChangeRefused("outdated")
        change = write(db)
        if change:
            add(db, AuditEntry(site.now(), who.id, change.action, quiz, student, change.detail, reason))
    return change is not None


def checked_reason(typed: str) -> str:
    reason = "".join(letter if letter.isprintable() else " " for letter in typed).strip()
    if not 0 < len(reason) <= MAX_REASON:
        raise ChangeRefused("no-reason", limit=MAX_REASON)
    return reason


def revisions(db: Connection, quiz: str) -> dict[str, int]:
    """How many changes are on record for each student, and for WHOLE_CLASS."""
    log = tables.audit
    counts = select(log.c.student, func.count()).where(log.c.quiz == quiz).group_by(log.c.student)
    return dict(db.execute(counts).all())


def add(db: Connection, entry: AuditEntry) -> None:
    db.execute(tables.audit.insert(), asdict(entry))


def entries(site: Site, who: Identity, quiz: str | None = None) -> tuple[AuditEntry, ...]:
    """Newest first."""
    require_instructor(who)
    log = tables.audit
    query = select(*log.c["at", "actor", "action", "quiz", "student", "detail", "reason"]).order_by(log.c.id.desc())
    with site.store.reading() as db:
        return tuple(AuditEntry(*row) for row in db.execute(query.filter_by(quiz=quiz) if quiz else query))
