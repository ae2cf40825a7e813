"""Written answers in an exam. A marker's points are stored as the question's override."""

import json
from collections.abc import Mapping

from sqlalchemy import Connection, func, select

from grader._access.identity import Identity, require_staff
from grader._access.site import Site
from grader._course.contents import digest
from grader._course.marks import Outdated
from grader._quizzes import attempts
from grader._quizzes.attempts import StoredAttempt
from grader._quizzes.items import Item
from grader._quizzes.record import AuditNote, make_change
from grader._quizzes.views import FieldReview, Question, Review
from grader._store import tables
from grader._store.tables import items


def issued_exercises(db: Connection, quiz: str) -> dict[str, float]:
    """What each was worth."""
    worths = select(items.c.exercise, func.max(items.c.worth)).join(tables.attempts).filter_by(quiz=quiz)
    return {row[0]: row[1] for row in db.execute(worths.group_by(items.c.exercise))}


def version(attempt: StoredAttempt, item: Item) -> str:
    """Changes with this answer and its mark, but not when a colleague marks another question of the attempt."""
    return digest(repr((item.answers, item.override, item.marking, item.voided, attempt.finished_at is None)))


def mark_written(
    site: Site,
    who: Identity,
    attempt: StoredAttempt,
    number: int,
    points: float,
    how: Mapping[str, object],
    reason: str,
    seen: str,
) -> None:
    """`how` is kept as `Item.how_marked`. Raises `Outdated` unless `seen` is the answer's present `version`."""

    def write(db: Connection) -> AuditNote:
        found = attempts.by_id(db, site.course, site.now(), attempt.id)
        item = found.items[number - 1]
        if version(found, item) != seen:
            raise Outdated
        row = {"override": points, "marking": json.dumps(how)}
        db.execute(items.update().filter_by(attempt=attempt.id, number=number).values(row))
        return AuditNote("mark", found.override_detail(item, points))

    make_change(site, who, attempt.quiz, attempt.student, reason, None, write, require_staff)


def review(item: Item, shown: Question, lang: str) -> Review:
    fields = tuple(FieldReview(field, "written", "", "") for field in shown.fields)
    solution, comment = item.variant.text("solution", lang), item.how_marked.get("comment", "")
    return Review(
        item.exercise, shown, item.points, fields, solution, item.voided, waiting=item.waiting, comment=comment
    )
