"""Writing to nbgrader's gradebook, many students a transaction. Grading never touches what a person typed there."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, Row, TableClause, bindparam, insert, select, update

from grader._course.marks import Outdated
from grader._nbgrader import schema
from grader._nbgrader.gradebook import NO_ROWS, AssignmentRows, CellKey, Gradebook, StudentRows, read_student_rows

BATCH = 200


@dataclass(frozen=True)
class Posting:
    """What one student's rows should say. Without `scores`, only the dates and penalties are written."""

    student: str
    timestamp: datetime | None
    extension: timedelta | None
    penalties: Mapping[str, float]  # by notebook
    scores: Mapping[CellKey, float | None] | None = None
    unanswered: Collection[CellKey] = ()


class _Edits:
    """Collects the rows that differ from what is stored, to send each kind in one statement."""

    def __init__(self) -> None:
        self.added: dict[TableClause, list[dict[str, Any]]] = defaultdict(list)
        self.changed: dict[TableClause, list[dict[str, Any]]] = defaultdict(list)

    def put(self, table: TableClause, row: Row[Any] | None, keys: dict[str, Any], **values: Any) -> str:
        if row is None:
            self.added[table].append({"id": (id := uuid4().hex), **keys, **values})
            return id
        if any(getattr(row, name) != value for name, value in values.items()):
            self.changed[table].append({"row": row.id, **values})
        return str(row.id)

    def send(self, connection: Connection) -> None:
        for table in (schema.student, schema.submission, schema.submitted_notebook, schema.grade, schema.comment):
            if self.added[table]:
                connection.execute(insert(table), self.added[table])
            if self.changed[table]:
                connection.execute(update(table).where(table.c.id == bindparam("row")), self.changed[table])


def post(book: Gradebook, listing: AssignmentRows, postings: Sequence[Posting]) -> None:
    """Posting the same thing twice changes nothing, so the next run can finish one that was killed."""
    for start in range(0, len(postings), BATCH):
        batch = postings[start : start + BATCH]
        students = [posting.student for posting in batch]
        with book.transaction(writing=True) as connection:
            by_student = read_student_rows(connection, listing, students)
            known = set(connection.scalars(select(schema.student.c.id).where(schema.student.c.id.in_(students))))
            edits = _Edits()
            edits.added[schema.student] = [{"id": student} for student in students if student not in known]
            for posting in batch:
                _edit(edits, listing, posting, by_student.get(posting.student, NO_ROWS))
            edits.send(connection)


def _edit(edits: _Edits, listing: AssignmentRows, posting: Posting, rows: StudentRows) -> None:
    submission = rows.id or uuid4().hex
    dates = {"timestamp": _naive(posting.timestamp), "extension": posting.extension}
    if rows is NO_ROWS:
        owner = {"assignment_id": listing.id, "student_id": posting.student}
        edits.added[schema.submission].append({"id": submission, **owner, **dates})
    elif (rows.timestamp, rows.extension) != (posting.timestamp, posting.extension):
        edits.changed[schema.submission].append({"row": submission, **dates})
    notebooks = {
        name: edits.put(
            schema.submitted_notebook,
            rows.notebooks.get(name),
            {"assignment_id": submission, "notebook_id": id, "flagged": False},
            late_submission_penalty=posting.penalties.get(name),
        )
        for name, id in listing.notebooks.items()
    }
    if posting.scores is None:
        return
    for cell, id in listing.graded.items():
        row, score = rows.grades.get(cell), posting.scores.get(cell)
        if row is None or row.manual_score is None:
            waiting = score is None
        else:
            waiting = row.needs_manual_grade or (score is not None and row.auto_score not in (None, score))
        keys = {"notebook_id": notebooks[cell[0]], "cell_id": id}
        edits.put(schema.grade, row, keys, auto_score=score, needs_manual_grade=waiting)
    for cell, id in listing.commented.items():
        keys = {"notebook_id": notebooks[cell[0]], "cell_id": id}
        remark = "No response." if cell in posting.unanswered else None
        edits.put(schema.comment, rows.comments.get(cell), keys, auto_comment=remark)


def post_due_date(book: Gradebook, listing: AssignmentRows, due: datetime | None) -> None:
    with book.transaction(writing=True) as connection:
        assignment = schema.assignment
        connection.execute(update(assignment).where(assignment.c.id == listing.id).values(duedate=_naive(due)))
        if due is None:  # nbgrader fails on an extension of no date
            theirs = schema.submission.c.assignment_id == listing.id
            connection.execute(update(schema.submission).where(theirs).values(extension=None))


def ask_for_another_look(book: Gradebook, rows: StudentRows, cells: Collection[CellKey]) -> None:
    """Puts the cells back on the formgrader's list of things to mark."""
    with book.transaction(writing=True) as connection:
        chosen = schema.grade.c.id.in_([rows.grades[cell].id for cell in cells])
        connection.execute(update(schema.grade).where(chosen).values(needs_manual_grade=True))


def post_hand_mark(
    book: Gradebook, rows: StudentRows, cell: CellKey, points: float | None, comment: str | None
) -> None:
    """Writes what the formgrader would, unless the formgrader has changed the cell since `rows` was read."""
    grade, remark = rows.grades[cell], rows.comments.get(cell)
    with book.transaction(writing=True) as connection:
        as_read = schema.grade.c.id == grade.id, schema.grade.c.manual_score.is_not_distinct_from(grade.manual_score)
        waiting = points is None and grade.auto_score is None
        changed = update(schema.grade).where(*as_read).values(manual_score=points, needs_manual_grade=waiting)
        if not connection.execute(changed).rowcount:
            raise Outdated
        if remark is not None and comment is not None:
            connection.execute(update(schema.comment).filter_by(id=remark.id).values(manual_comment=comment or None))


def _naive(moment: datetime | None) -> datetime | None:
    return moment and moment.replace(tzinfo=None)
