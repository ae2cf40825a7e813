import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from filelock import FileLock, Timeout
from sqlalchemy import event, select, text

from assignments._errors import InputError
from grader._course.folder import Course
from grader._store import tables
from grader._store.store import Store
from tests.grader.site.helpers import make_course


@pytest.fixture
def course(tmp_path):
    return Course.open(make_course(tmp_path / "course"))


def test_migrations_build_todays_schema(either_database, course):
    with Store.of(course) as store, store.reading() as db:
        context = MigrationContext.configure(db)
        assert context.get_current_revision() == tables.REVISION
        assert compare_metadata(context, tables.metadata) == []


def test_no_other_writer_begins_until_a_commit_and_its_checkpoint_are_over(course):
    """SQLite's WAL-reset bug needs a write during another connection's checkpoint, which runs inside its commit."""
    with Store.of(course) as store:
        other_writer, was_kept_out = FileLock(f"{store.name}-lock"), []

        @event.listens_for(store.engine, "checkin")  # after the commit has returned
        def try_to_write(*_):
            with pytest.raises(Timeout):
                other_writer.acquire(blocking=False)
            was_kept_out.append(True)

        with store.writing("ana") as db:
            db.execute(tables.grants.insert(), {"quiz": "exam", "student": "ana", "minutes": 5})
        assert was_kept_out
        with other_writer.acquire(blocking=False):
            assert other_writer.is_locked


def test_a_writer_gives_up_on_a_lock_that_is_never_freed(course, monkeypatch):
    monkeypatch.setattr("grader._store.store.WAIT_SECONDS", 0)
    with Store.of(course) as store:
        with FileLock(f"{store.name}-lock"), pytest.raises(Timeout), store.writing("ana"):
            pytest.fail("It wrote without the lock.")
        with store.writing("ana") as db:
            assert not db.execute(tables.grants.select()).all()


COUNT = """
import sys
import alembic.command
from grader._course.folder import Course
from grader._store.store import Store
from grader._store.tables import grants
print(flush=True), sys.stdin.readline()
store = Store.of(Course.open())
for _ in range(25):
    with store.writing("ana") as db:
        minutes = sum(row.minutes for row in db.execute(grants.select()))
        db.execute(grants.delete())
        db.execute(grants.insert().values(quiz="q", student="ana", minutes=minutes + 1))
"""


def test_processes_that_start_together_migrate_once_and_lose_no_update(either_database, course):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    workers = [subprocess.Popen([sys.executable, "-c", COUNT], cwd=course.root, **pipes) for _ in range(2)]
    for worker in workers:
        worker.stdout.readline()
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda worker: worker.communicate(b"\n", timeout=120), workers))
    assert [worker.returncode for worker in workers] == [0, 0]
    with Store.of(course) as store, store.reading() as db:
        assert db.scalar(select(tables.grants.c.minutes)) == 50


def test_a_failed_transaction_leaves_nothing_and_a_snapshot_stands_still(either_database, course):
    row = tables.voids.insert().values(quiz="q", exercise="e")
    with Store.of(course) as store:
        with pytest.raises(KeyError), store.writing("q") as db:
            db.execute(row)
            raise KeyError
        with store.snapshot() as before:
            assert before.execute(select(tables.voids)).all() == []
            with store.writing("q") as db:
                db.execute(row)
            assert before.execute(select(tables.voids)).all() == []
        with store.reading() as db:
            assert db.execute(select(tables.voids)).all() == [("q", "e")]


def test_times_come_back_as_the_same_instant(either_database, course):
    moment = datetime(2027, 3, 1, 23, 59, 59, 123456, timezone(timedelta(hours=-3)))
    with Store.of(course) as store, store.writing("") as db:
        db.execute(tables.guesses.insert().values(target="", at=moment))
        found = db.scalar(select(tables.guesses.c.at))
    assert (found, found.tzinfo) == (moment, UTC)


def test_a_newer_schema_is_refused(either_database, course):
    with Store.of(course) as store, store.writing("") as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="Upgrade Gabarito"):
        Store.of(course)


def test_sqlite_is_durable_and_private(course):
    with Store.of(course) as store, store.reading() as db:
        assert [db.scalar(text(f"PRAGMA {name}")) for name in ("journal_mode", "synchronous")] == ["wal", 2]
    assert (course.root / "gabarito.db").stat().st_mode & 0o077 == 0


def test_a_damaged_file_is_named_and_left_alone(course):
    (course.root / "gabarito.db").write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="Restore it from a backup"):
        Store.of(course)
    with pytest.raises(sqlite3.DatabaseError):
        sqlite3.connect(course.root / "gabarito.db").execute("SELECT * FROM attempts")


def test_two_courses_cannot_share_a_database(course, new_database, monkeypatch):
    url = new_database()
    Store.of(course, url).close()
    monkeypatch.setenv("GABARITO_SECRET", "the secret of another course")
    with pytest.raises(InputError, match="another secret"):
        Store.of(Course.open(course.root), url)


@pytest.mark.parametrize("url", ["hunter2", "mysql://me:hunter2@127.0.0.1/x", "{}", "{}?password=hunter2"])
def test_a_bad_address_is_explained_without_its_password(course, new_database, url):
    with pytest.raises(InputError) as refusal:
        Store.of(course, url.format(new_database().replace("gabarito:", "gabarito:hunter2")))
    assert "address" in str(refusal.value)
    assert "hunter2" not in str(refusal.value)
