"""An instructor's changes to an exam's marks. `seen` and the result are as in `record.make_change`."""

from sqlalchemy import Connection, select

from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._quizzes import attempts
from grader._quizzes.record import WHOLE_CLASS, AuditNote, ChangeRefused, make_change
from grader._store import tables
from grader._store.tables import items, voids


def void(
    site: Site, who: Identity, quiz: str, exercise: str, reason: str, voided: bool = True, seen: int | None = None
) -> bool:
    """Leaves a question out of everyone's mark, or with `voided=False` counts it again."""

    def write(db: Connection) -> AuditNote | None:
        listed = exercise in attempts.quiz_named(site.course, quiz).exercises
        issued = select(items.c.number).filter_by(exercise=exercise).join(tables.attempts).filter_by(quiz=quiz)
        if not (listed or db.scalar(issued.limit(1))):
            raise ChangeRefused("not-a-question", exercise=exercise, quiz=quiz)
        if voided == (exercise in attempts.voided(db, quiz)):
            return None
        if voided:
            db.execute(voids.insert(), {"quiz": quiz, "exercise": exercise})
        else:
            db.execute(voids.delete().filter_by(quiz=quiz, exercise=exercise))
        return AuditNote("void" if voided else "unvoid", exercise)

    return make_change(site, who, quiz, WHOLE_CLASS, reason, seen, write)


def override(
    site: Site, who: Identity, attempt_id: int, number: int, points: float | None, reason: str, seen: int | None = None
) -> bool:
    """Sets the points of one question of a finished attempt, or with None gives it back to the automatic mark."""
    require_instructor(who)
    with site.store.reading() as db:
        attempt = attempts.by_id(db, site.course, site.now(), attempt_id, with_items=False)

    def write(db: Connection) -> AuditNote | None:
        found = attempts.by_id(db, site.course, site.now(), attempt_id)
        if found.finished_at is None:
            raise ChangeRefused("still-running")
        if not 1 <= number <= len(found.items):
            raise ChangeRefused("no-such-number", count=len(found.items))
        item = found.items[number - 1]
        if points is not None and not 0 <= points <= item.worth:
            raise ChangeRefused("points-range", number=number, worth=f"{item.worth:g}")
        if points is not None and item.voided:
            raise ChangeRefused("is-voided", number=number)
        if points == item.override:
            return None
        db.execute(items.update().filter_by(attempt=attempt_id, number=number).values(override=points, marking=None))
        return AuditNote("override", found.override_detail(item, points))

    return make_change(site, who, attempt.quiz, attempt.student, reason, seen, write)
