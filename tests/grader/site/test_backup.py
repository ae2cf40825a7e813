import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest
from sqlalchemy import select

from grader._access import codes, sessions
from grader._access.site import Site
from grader._course.files import write_whole
from grader._course.handins import store_handin, versions
from grader._quizzes import adjustments, exams, extra_time, practice
from grader._store import tables
from tests.grader.site.helpers import ANA, BIA, CLASS, NINE, TEACHER, configure, exam_table, mark_of, sit


@pytest.fixture
def term(site):
    """Something in every table that matters, and Ana's code."""
    configure(site, exam_table("minutes = 30"))
    adjustments.override(site, TEACHER, sit(site, ANA, right=lambda number: number == 1).id, 2, 0.5, "ação")
    extra_time.grant(site, TEACHER, "exam", "bia", 5, "r")
    practice.answer(site, ANA, "product.1", {"x": "1"}, "en")
    sessions.open_session(site, ANA)
    return codes.issue(site)["ana"]


def contents(site):
    kept = [table for table in tables.metadata.sorted_tables if table is not tables.owner]
    with site.store.reading() as db:
        return {table.name: sorted(map(repr, db.execute(select(table)))) for table in kept}


def test_a_sqlite_store_is_copied_to_postgresql_and_carries_on(site, term, new_database, gabarito, monkeypatch):
    url = new_database()
    assert gabarito("copy-store", url, "--json", cwd=site.root).json["items"] == 2
    assert "set GABARITO_DATABASE_URL" in gabarito("export", "grades", "--output", "x.csv", cwd=site.root, expect=2).err
    monkeypatch.setenv("GABARITO_DATABASE_URL", url)
    assert "empty database" in gabarito("copy-store", cwd=site.root, expect=2).err
    with Site(site.root, site.now) as moved:
        assert not moved.store.is_file
        assert contents(moved) == contents(site)
        assert codes.sign_in(moved, term, "") == ANA
        adjustments.override(moved, TEACHER, sit(moved, BIA).id, 1, 0, "new rows get new ids")
        assert (mark_of(moved, ANA).points, mark_of(moved, BIA).points) == (1.5, 1)


def test_a_restored_course_is_the_same_course(either_database, site, term, gabarito, tmp_path, monkeypatch):
    store_handin(site.course, "ana", "hw", {"hw.ipynb": b"{}"}, NINE, "site")
    write_whole(site.root / ".git/config", "")
    (site.root / "elsewhere").symlink_to(tmp_path)
    with closing(sqlite3.connect(site.root / "gradebook.db")) as book:
        book.executescript("PRAGMA journal_mode=WAL; CREATE TABLE grade (score); INSERT INTO grade VALUES (7)")
        book.execute("INSERT INTO grade VALUES ('not committed')")
        assert gabarito("backup", tmp_path / "term.zip", "--json", cwd=site.root).json["links"] == ["elsewhere"]
    monkeypatch.delenv("GABARITO_DATABASE_URL", raising=False)
    gabarito("restore", "term.zip", "again")
    again = tmp_path / "again"
    with Site(again, site.now) as restored, closing(sqlite3.connect(again / "gradebook.db")) as book:
        assert contents(restored) == contents(site)
        assert (codes.sign_in(restored, term, ""), mark_of(restored, ANA).points) == (ANA, 1.5)
        assert versions(restored.course, "ana", "hw") == versions(site.course, "ana", "hw")
        assert book.execute("SELECT score FROM grade").fetchall() == [(7,)]
    assert (again / "submitted/ana/hw/hw.ipynb").read_bytes() == b"{}"
    assert not (again / ".git").exists()
    for private in (tmp_path / "term.zip", again / ".gabarito-secret", again / "gabarito.db"):
        assert private.stat().st_mode & 0o077 == 0


def test_a_backup_taken_mid_exam_holds_whole_attempts(either_database, site, gabarito, tmp_path, monkeypatch):
    configure(site, exam_table())
    sit(site, ANA)
    writer = threading.Thread(target=lambda: [sit(site, who) for who in CLASS])
    writer.start()
    gabarito("backup", tmp_path / "live.zip", cwd=site.root)
    writer.join()
    monkeypatch.delenv("GABARITO_DATABASE_URL", raising=False)
    gabarito("restore", "live.zip", "again")
    with Site(tmp_path / "again", site.now) as restored:
        found = [each for who in (ANA, *CLASS) for each in exams.exam(restored, who, "exam").attempts]
    assert found and all(len(each.answered) == 2 for each in found)
    assert all(all(each.answered) for each in found if each.finished_at)


def test_nothing_is_overwritten_and_a_bad_backup_leaves_nothing(site, gabarito, tmp_path):
    gabarito("backup", tmp_path / "good.zip", cwd=site.root)
    assert "never replaces" in gabarito("backup", tmp_path / "good.zip", cwd=site.root, expect=2).err
    assert "outside" in gabarito("backup", "inside.zip", cwd=site.root, expect=2).err
    assert "not empty" in gabarito("restore", "good.zip", site.root, expect=2).err
    good = (tmp_path / "good.zip").read_bytes()
    (tmp_path / "cut.zip").write_bytes(good[: len(good) // 2])
    (tmp_path / "flipped.zip").write_bytes(good[:200] + b"\xff" * 20 + good[220:])
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as other:
        other.writestr("notes.txt", "")
    for name, complaint in (("cut", "damaged"), ("flipped", "damaged"), ("other", "not written by")):
        assert complaint in gabarito("restore", f"{name}.zip", "again", expect=2).err
        assert not (tmp_path / "again").exists()
    (tmp_path / "empty").mkdir()
    gabarito("restore", "../good.zip", ".", cwd=tmp_path / "empty")
    assert (tmp_path / "empty/course.toml").exists()
