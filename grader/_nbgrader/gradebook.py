"""Reading nbgrader's gradebook."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, NullPool, Row, create_engine, func, make_url, select
from sqlalchemy.exc import SQLAlchemyError

from assignments.internal import InputError
from grader._course.paths import Layout
from grader._course.roster import Student
from grader._judge.job import Master, Registered
from grader._nbgrader import schema

Cell = tuple[str, str]  # (notebook, grade id)
BUSY_SECONDS = 120


@dataclass(frozen=True)
class Listing:
    """An assignment as the gradebook has it. The mappings give row ids."""

    id: str
    due: datetime | None
    masters: tuple[Master, ...]
    notebooks: Mapping[str, str]
    graded: Mapping[Cell, str]
    commented: Mapping[Cell, str]
    max_points: Mapping[Cell, float]


@dataclass(frozen=True)
class Entry:
    """One student's rows: their submission, and its notebooks, grades and comments."""

    id: str
    timestamp: datetime | None
    extension: timedelta | None
    notebooks: dict[str, Row[Any]] = field(default_factory=dict)
    grades: dict[Cell, Row[Any]] = field(default_factory=dict)
    comments: dict[Cell, Row[Any]] = field(default_factory=dict)
    flagged: set[Cell] = field(default_factory=set)  # on the formgrader's list of things to mark

    @property
    def manual(self) -> dict[Cell, float]:
        return {cell: row.manual_score for cell, row in self.grades.items() if row.manual_score is not None}

    @property
    def extra_credit(self) -> dict[Cell, float]:
        return {cell: row.extra_credit for cell, row in self.grades.items() if row.extra_credit}

    @property
    def penalty(self) -> float:
        return sum(row.late_submission_penalty or 0.0 for row in self.notebooks.values())


NO_ENTRY = Entry("", None, None)


class Gradebook:
    """Holds no connection between calls, so that the process may fork and the formgrader is never kept waiting."""

    def __init__(self, layout: Layout) -> None:
        try:
            url = make_url(layout.db_url)
            self.file: Path | None = layout.root / (url.database or "") if url.get_backend_name() == "sqlite" else None
            options = {"timeout": BUSY_SECONDS} if self.file else {}
            url = url.set(database=str(self.file)) if self.file else url
            self._engine = create_engine(url, poolclass=NullPool, connect_args=options)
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
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield connection
        except SQLAlchemyError as error:
            raise InputError(
                f"The gradebook {self.file or self._engine.url} cannot be used: {getattr(error, 'orig', error)}. "
                "If an older nbgrader made it, back it up and run `nbgrader db upgrade`."
            ) from error

    def assignment_names(self) -> list[str]:
        if not self.exists:
            return []
        with self.transaction() as connection:
            return sorted(connection.scalars(select(schema.assignment.c.name)))

    def students(self) -> dict[str, Student]:
        if not self.exists:
            return {}
        with self.transaction() as connection:
            return {
                row.id: Student(row.id, f"{row.first_name or ''} {row.last_name or ''}".strip(), row.email or "")
                for row in connection.execute(select(schema.student))
            }

    def listing(self, name: str) -> Listing | None:
        if not self.exists:
            return None
        with self.transaction() as connection:
            found = connection.execute(select(schema.assignment).where(schema.assignment.c.name == name)).first()
            return _read_listing(connection, found) if found else None

    def entries(self, listing: Listing) -> dict[str, Entry]:
        with self.transaction() as connection:
            return read_entries(connection, listing)


def _read_listing(connection: Connection, assignment: Row[Any]) -> Listing:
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
    return Listing(
        id=assignment.id,
        due=_in_utc(assignment.duedate),
        masters=tuple(
            Master(row.name, tuple(registered[row.name]), kernelspec=json.loads(row.kernelspec or "{}") or {})
            for row in sorted(notebooks, key=lambda row: row.name)
        ),
        notebooks={row.name: row.id for row in notebooks},
        graded={key: row.id for key, row in (tests | tasks).items()},
        commented={key: row.id for key, row in (solutions | tasks).items()},
        max_points=points,
    )


def read_entries(connection: Connection, listing: Listing, only: Collection[str] | None = None) -> dict[str, Entry]:
    submission, notebook = schema.submission, schema.submitted_notebook
    wanted = [submission.c.assignment_id == listing.id, *([] if only is None else [submission.c.student_id.in_(only)])]
    entries = {
        row.student_id: Entry(row.id, _in_utc(row.timestamp), row.extension)
        for row in connection.execute(select(submission).where(*wanted))
    }
    # nbgrader's only indexes begin with the notebook or the cell, so naming those avoids a scan for every batch.
    names = {id: name for name, id in listing.notebooks.items()}
    theirs = [notebook.c.notebook_id.in_(names), notebook.c.assignment_id.in_(select(submission.c.id).where(*wanted))]
    by_id = {entry.id: entry for entry in entries.values()}
    owners = {}
    for row in connection.execute(select(notebook).where(*theirs)):
        if entry := by_id.get(row.assignment_id):
            entry.notebooks[names[row.notebook_id]] = row
            owners[row.id] = entry
    for table, ids in ((schema.grade, listing.graded), (schema.comment, listing.commented)):
        cells = {id: cell for cell, id in ids.items()}
        chosen = table.c.cell_id.in_(cells), table.c.notebook_id.in_(select(notebook.c.id).where(*theirs))
        for row in connection.execute(select(table).where(*chosen)):
            if entry := owners.get(row.notebook_id):
                (entry.grades if table is schema.grade else entry.comments)[cells[row.cell_id]] = row
    for entry in entries.values():
        entry.flagged.update(cell for cell, row in entry.grades.items() if row.needs_manual_grade)
    return entries


def _in_utc(stored: datetime | None) -> datetime | None:
    return stored and stored.replace(tzinfo=UTC)
