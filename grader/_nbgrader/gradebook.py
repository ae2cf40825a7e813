"""Reading nbgrader's gradebook."""

import json
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, Row, create_engine, func, make_url, select
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from assignments.internal import InputError
from grader._course.paths import Paths
from grader._course.roster import Student
from grader._judge.job import Master, Registered
from grader._nbgrader import schema

CellKey = tuple[str, str]  # (notebook, grade id)
QUIET_SECONDS = 2  # a wait for the gradebook's lock is announced after this long
BUSY_SECONDS = 60
_RESTORE = "Check that you may read and write it. If it is damaged, restore it from git or a backup."
_ADVICE = {
    "locked": "Close the program that has it open, such as a database viewer, and try again.",
    "no such": "If an older nbgrader made it, back it up and run `nbgrader db upgrade`.",
}


@dataclass(frozen=True)
class AssignmentRows:
    """An assignment as the gradebook has it. The mappings give row ids."""

    id: str
    masters: tuple[Master, ...]
    notebooks: Mapping[str, str]
    graded: Mapping[CellKey, str]
    commented: Mapping[CellKey, str]
    max_points: Mapping[CellKey, float]


@dataclass(frozen=True)
class StudentRows:
    """One student's rows: their submission, and its notebooks, grades and comments."""

    id: str
    timestamp: datetime | None
    extension: timedelta | None
    notebooks: dict[str, Row[Any]] = field(default_factory=dict)
    grades: dict[CellKey, Row[Any]] = field(default_factory=dict)
    comments: dict[CellKey, Row[Any]] = field(default_factory=dict)
    flagged: set[CellKey] = field(default_factory=set)  # on the formgrader's list of things to mark

    @property
    def manual(self) -> dict[CellKey, float]:
        return {cell: row.manual_score for cell, row in self.grades.items() if row.manual_score is not None}

    @property
    def extra_credit(self) -> dict[CellKey, float]:
        return {cell: row.extra_credit for cell, row in self.grades.items() if row.extra_credit}

    @property
    def manual_comments(self) -> dict[CellKey, str]:
        return {cell: row.manual_comment for cell, row in self.comments.items() if row.manual_comment}

    @property
    def penalty(self) -> float:
        return sum(row.late_submission_penalty or 0.0 for row in self.notebooks.values())


NO_ROWS = StudentRows("", None, None)


class Gradebook:
    """Holds no connection between calls, so that the process may fork and the formgrader is never kept waiting."""

    def __init__(self, paths: Paths) -> None:
        try:
            url = make_url(paths.db_url)
            self.file: Path | None = paths.root / (url.database or "") if url.get_backend_name() == "sqlite" else None
            self.url = url.set(database=str(self.file)) if self.file else url
            self._engine = _engine(self.url)
        except (SQLAlchemyError, ImportError) as error:
            raise InputError(f"nbgrader_config.py: CourseDirectory.db_url cannot be used: {error}") from error

    @property
    def exists(self) -> bool:
        return self.file is None or (self.file.is_file() and self.file.stat().st_size > 0)

    @contextmanager
    def transaction(self, writing: bool = False) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                if self.file:
                    _lock(connection, writing)
                yield connection
        except SQLAlchemyError as error:
            cause = getattr(error, "orig", error)
            advice = next((advice for sign, advice in _ADVICE.items() if sign in str(cause)), _RESTORE)
            raise InputError(f"The gradebook {self.file or self.url} cannot be used: {cause}. {advice}") from error

    def as_bytes(self) -> bytes:
        """A SQLite gradebook's file as it is at one moment."""
        with self.transaction() as connection:
            content: bytes = connection.connection.serialize()
            return content

    def assignment_names(self) -> list[str]:
        if not self.exists:
            return []
        with self.transaction() as connection:
            return sorted(connection.scalars(select(schema.assignment.c.name)))

    def students(self, only: str | None = None) -> dict[str, Student]:
        if not self.exists:
            return {}
        query = select(schema.student) if only is None else select(schema.student).filter_by(id=only)
        with self.transaction() as connection:
            return {
                row.id: Student(row.id, f"{row.first_name or ''} {row.last_name or ''}".strip(), row.email or "")
                for row in connection.execute(query)
            }

    def listing(self, name: str) -> AssignmentRows | None:
        if not self.exists:
            return None
        with self.transaction() as connection:
            found = connection.execute(select(schema.assignment).where(schema.assignment.c.name == name)).first()
            return _read_listing(connection, found) if found else None

    def student_rows(self, listing: AssignmentRows, only: Collection[str] | None = None) -> dict[str, StudentRows]:
        with self.transaction() as connection:
            return read_student_rows(connection, listing, only)


@lru_cache(maxsize=8)
def _engine(url: URL) -> Engine:
    """Kept, because an engine remembers the statements that it has compiled."""
    options = {"timeout": QUIET_SECONDS} if url.get_backend_name() == "sqlite" else {}
    return create_engine(url, poolclass=NullPool, connect_args=options)


def _lock(connection: Connection, writing: bool) -> None:
    """Begins a SQLite transaction that holds its lock from the start, and says so if it must wait for it."""
    take_lock = "BEGIN IMMEDIATE" if writing else "SELECT count(*) FROM sqlite_master"
    wait_longer = f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}"
    if not writing:
        connection.exec_driver_sql("BEGIN")
    try:
        connection.exec_driver_sql(take_lock)
        connection.exec_driver_sql(wait_longer)
    except OperationalError as error:
        if "locked" not in str(error.orig):
            raise
        print(f"Another program has locked the gradebook. Waiting up to {BUSY_SECONDS} s for it.", file=sys.stderr)
        connection.exec_driver_sql(wait_longer)
        connection.exec_driver_sql(take_lock)


def _read_listing(connection: Connection, assignment: Row[Any]) -> AssignmentRows:
    notebook, cell, test, task = schema.notebook, schema.base_cell, schema.grade_cell, schema.task_cell
    notebooks = connection.execute(select(notebook).where(notebook.c.assignment_id == assignment.id)).all()
    names = {row.id: row.name for row in notebooks}
    cells = connection.execute(
        select(cell, func.coalesce(test.c.max_score, task.c.max_score).label("points"))
        .select_from(cell.outerjoin(test, test.c.id == cell.c.id).outerjoin(task, task.c.id == cell.c.id))
        .where(cell.c.notebook_id.in_(names))
    ).all()
    tests, solutions, tasks = (
        {(names[row.notebook_id], row.name): row for row in cells if row.type == kind}
        for kind in ("GradeCell", "SolutionCell", "TaskCell")
    )
    points = {key: float(row.points) for key, row in (tests | tasks).items()}
    registered: dict[str, list[Registered]] = {name: [] for name in names.values()}
    # nbgrader stores no position: like it, we take the order in which the rows come.
    for row in connection.execute(select(schema.source_cell)):
        if row.notebook_id in names:
            key = names[row.notebook_id], row.name
            flags = points.get(key), key in solutions, key in tasks
            registered[key[0]].append(
                Registered(row.name, row.cell_type, row.source or "", row.locked, row.checksum, *flags)
            )
    return AssignmentRows(
        id=assignment.id,
        masters=tuple(
            Master(row.name, tuple(registered[row.name]), kernelspec=json.loads(row.kernelspec or "{}") or {})
            for row in sorted(notebooks, key=lambda row: row.name)
        ),
        notebooks={row.name: row.id for row in notebooks},
        graded={key: row.id for key, row in (tests | tasks).items()},
        commented={key: row.id for key, row in (solutions | tasks).items()},
        max_points=points,
    )


def read_student_rows(
    connection: Connection, listing: AssignmentRows, only: Collection[str] | None = None
) -> dict[str, StudentRows]:
    submission, notebook = schema.submission, schema.submitted_notebook
    wanted = [submission.c.assignment_id == listing.id, *([] if only is None else [submission.c.student_id.in_(only)])]
    by_student = {
        row.student_id: StudentRows(row.id, in_utc(row.timestamp), row.extension)
        for row in connection.execute(select(submission).where(*wanted))
    }
    # nbgrader's only indexes begin with the notebook or the cell, so naming those avoids a scan for every batch.
    names = {id: name for name, id in listing.notebooks.items()}
    theirs = [notebook.c.notebook_id.in_(names), notebook.c.assignment_id.in_(select(submission.c.id).where(*wanted))]
    by_id = {rows.id: rows for rows in by_student.values()}
    owners = {}
    for row in connection.execute(select(notebook).where(*theirs)):
        if rows := by_id.get(row.assignment_id):
            rows.notebooks[names[row.notebook_id]] = row
            owners[row.id] = rows
    for table, ids in ((schema.grade, listing.graded), (schema.comment, listing.commented)):
        cells = {id: cell for cell, id in ids.items()}
        chosen = table.c.cell_id.in_(cells), table.c.notebook_id.in_(select(notebook.c.id).where(*theirs))
        for row in connection.execute(select(table).where(*chosen)):
            if rows := owners.get(row.notebook_id):
                (rows.grades if table is schema.grade else rows.comments)[cells[row.cell_id]] = row
    for rows in by_student.values():
        rows.flagged.update(cell for cell, row in rows.grades.items() if row.needs_manual_grade)
    return by_student


def in_utc(stored: datetime | None) -> datetime | None:
    return stored and stored.replace(tzinfo=UTC)
