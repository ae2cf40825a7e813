"""Opening the database, and transactions that stay right when several processes share it."""

import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from typing import Self

from filelock import Timeout, lock_descriptor, unlock_descriptor
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, inspect, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from assignments.internal import InputError
from grader._course.folder import Course
from grader._store import tables

STORE_FILE = "gabarito.db"
ELSEWHERE_FILE = "gabarito.db-elsewhere"
URL_VARIABLE = "GABARITO_DATABASE_URL"
CONNECTIONS = 10
WAIT_SECONDS = 60


class Store:
    """A database at today's schema: a SQLite file if `place` is a path, or PostgreSQL if it is a URL."""

    def __init__(self, place: Path | str) -> None:
        self.is_file = isinstance(place, Path)
        self.engine = _sqlite(place) if isinstance(place, Path) else _postgresql(place)
        self.name = str(place) if self.is_file else self.engine.url.set("postgresql", query={}).render_as_string()
        self._thread_lock = threading.Lock()
        self._shared_transaction: ContextVar[Connection | None] = ContextVar("group", default=None)
        try:
            self._migrate()
        except DBAPIError as error:
            self.close()
            advice = "Restore it from a backup." if self.is_file else "Check the address, and that the server runs."
            cause = str(error.orig).strip().splitlines()[0]
            raise InputError(f"Cannot open the database {self.name}: {cause}. {advice}") from None

    @classmethod
    def of(cls, course: Course, url: str | None = None) -> Self:
        url = url or os.environ.get(URL_VARIABLE)
        if not url and (course.root / ELSEWHERE_FILE).exists():
            raise InputError(
                f"This course keeps its attempts in PostgreSQL: set {URL_VARIABLE}. "
                f"To go back to {STORE_FILE}, which lacks them, delete {ELSEWHERE_FILE}."
            )
        store = cls(url or course.root / STORE_FILE)
        if url:
            store._require_owner(course.digest("store"))
        return store

    @staticmethod
    def exists(course: Course) -> bool:
        return bool(os.environ.get(URL_VARIABLE)) or any(
            (course.root / name).exists() for name in (STORE_FILE, ELSEWHERE_FILE)
        )

    def note_if_postgresql(self, course: Course) -> None:
        """Leaves a file in the course. Without it, a command run without the URL would export outdated marks."""
        if not self.is_file:
            (course.root / ELSEWHERE_FILE).touch()

    def reading(self) -> AbstractContextManager[Connection]:
        """Never write through this: see `_only_writer`."""
        shared = self._shared_transaction.get()
        return nullcontext(shared) if shared else self.engine.connect()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see one moment, and hold up no writer."""
        if shared := self._shared_transaction.get():
            yield shared
            return
        with self.engine.connect() as db:
            if self.is_file:
                db.exec_driver_sql("BEGIN")
            else:
                db.execution_options(isolation_level="REPEATABLE READ")
            yield db

    @contextmanager
    def writing(self, subject: str) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends. Those with one subject run in turn, in any process."""
        if shared := self._shared_transaction.get():
            with _savepoint(shared):
                yield shared
            return
        with self._only_writer(), self.engine.begin() as db:
            if self.is_file:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                db.execute(select(func.pg_advisory_xact_lock(zlib.crc32(subject.encode()))))
            yield db

    @contextmanager
    def one_flush(self) -> Iterator[None]:
        """For SQLite, where writers take turns and each waits for the disk.

        This thread's transactions in the block still succeed or fail one by one, but none is on disk, or may be
        reported as done, until the whole block has ended without an error.
        """
        with self.writing("") as db:
            token = self._shared_transaction.set(db)
            try:
                yield
                # A full disk can roll everything back by itself. This then fails, whereas db.commit() would not.
                db.exec_driver_sql("COMMIT")
            finally:
                self._shared_transaction.reset(token)

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _only_writer(self) -> Iterator[None]:
        """One writer of a SQLite file at a time, in any process, until its commit has returned.

        SQLite's own lock is not enough. It is freed before the checkpoint that may end a commit, and through 3.51.2 a
        write during that checkpoint can lose committed pages (the "WAL-reset bug"). The only other checkpoint is at the
        last close, which locks the whole file. Nor does SQLite wait for its turn when a new file is switched to WAL.
        """
        if not self.is_file:
            yield
            return
        # The file lock is polled, so this process's threads queue for it instead, which is prompt.
        with self._thread_lock, _locked(f"{self.name}-lock"):
            yield

    def _migrate(self) -> None:
        with self.writing("schema") as db:
            known = inspect(db).has_table("alembic_version")
            found = db.scalar(text("SELECT version_num FROM alembic_version")) if known else None
            if found == tables.REVISION:
                return
            from alembic import command, config, util

            setup = config.Config(attributes={"connection": db})
            setup.set_main_option("script_location", "grader._store:migrations")
            try:
                command.upgrade(setup, "head")
            except util.CommandError as error:
                raise InputError(f"{self.name} has schema {found}, which is unknown here. Upgrade Gabarito.") from error

    def _require_owner(self, course: str) -> None:
        """The first course to open a database owns it. A URL left in the environment would mix two courses' marks."""
        with self.writing("schema") as db:
            found = db.scalar(select(tables.owner.c.course))
            if found is None:
                db.execute(tables.owner.insert().values(course=course))
        if found not in (None, course):
            self.close()
            raise InputError(
                f"{self.name} belongs to a course with another secret. "
                "Give each course its own database, and all servers of one course the same secret."
            )


@contextmanager
def _locked(path: str) -> Iterator[None]:
    """The lock that `FileLock` takes, without its bookkeeping, which costs a quarter as much as saving an answer."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        give_up_at = time.monotonic() + WAIT_SECONDS
        while not lock_descriptor(descriptor, blocking=False):
            if time.monotonic() > give_up_at:
                raise Timeout(path)
            time.sleep(0.002)
        try:
            yield
        finally:
            unlock_descriptor(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _savepoint(db: Connection) -> Iterator[None]:
    db.exec_driver_sql("SAVEPOINT one")
    try:
        yield
    except BaseException:
        db.exec_driver_sql("ROLLBACK TO one")
        raise
    finally:
        db.exec_driver_sql("RELEASE one")


def _sqlite(path: Path) -> Engine:
    if not path.exists():
        path.touch(mode=0o600)  # it holds the keys of issued exams
    url = URL.create("sqlite", database=str(path))
    options = {"timeout": WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(url, connect_args=options, pool_size=CONNECTIONS, max_overflow=0, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")

    return engine


def _postgresql(address: str) -> Engine:
    try:
        url = make_url(address.strip())
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError("The database address must look like postgresql://user:password@host/database.")
    url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
    try:
        return create_engine(url, pool_size=CONNECTIONS, max_overflow=0, pool_pre_ping=True, hide_parameters=True)
    except ImportError as error:
        raise InputError("PostgreSQL needs Gabarito's `postgres` extra. Install it as gabarito[postgres].") from error
