import os
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import pytest

from assignments._errors import InputError
from grader._course.folder import Course
from grader._course.handins import store_handin, versions

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course.toml").touch()
    return Course.open(tmp_path)


def hand_in(course, content, hours=None, **options):
    when = None if hours is None else NOON + timedelta(hours=hours)
    return store_handin(course, "ana", "rnn", {"rnn.ipynb": content}, when, "test", **options).outcome


def submitted(course):
    return {path.name: path.read_bytes() for path in course.submitted("ana", "rnn").iterdir()}


def kept(course):
    return sorted(path.read_bytes() for path in course.root.glob("history/ana/rnn/*/rnn.ipynb"))


def test_nbgrader_reads_the_time_back(course):
    from nbgrader.coursedir import CourseDirectory

    when = datetime(2027, 3, 1, 21, 30, tzinfo=timezone(timedelta(hours=-3)))
    store_handin(course, "ana", "rnn", {"rnn.ipynb": b"a"}, when, "site")
    assert submitted(course)["timestamp.txt"] == b"2027-03-02 00:30:00.000000 UTC"
    read = CourseDirectory().get_existing_timestamp(str(course.submitted("ana", "rnn")))
    assert read.replace(tzinfo=UTC) == when


def test_the_latest_is_submitted_whatever_the_order_of_arrival(course):
    assert [hand_in(course, b"b", 2), hand_in(course, b"a", 1), hand_in(course, b"c", 3)] == [
        "new",
        "earlier",
        "replaced",
    ]
    assert hand_in(course, b"b", 2) == "earlier"
    assert submitted(course)["rnn.ipynb"] == b"c"
    assert kept(course) == [b"a", b"b", b"c"]
    assert [version.when.hour for version in versions(course, "ana", "rnn")] == [13, 14, 15]


def test_a_second_click_keeps_the_first_time_but_going_back_to_old_work_does_not(course):
    assert [hand_in(course, b"a", 0), hand_in(course, b"a", 5)] == ["new", "unchanged"]
    assert b"12:00" in submitted(course)["timestamp.txt"]
    assert [hand_in(course, b"b", 6), hand_in(course, b"a", 7)] == ["replaced", "replaced"]
    assert submitted(course) == {"rnn.ipynb": b"a", "timestamp.txt": b"2027-03-01 19:00:00.000000 UTC"}


def test_versions_with_no_time_follow_their_serial_and_inherit_no_time(course):
    hand_in(course, b"site", 0)
    assert [hand_in(course, b"b", serial=20), hand_in(course, b"a", serial=10)] == ["replaced", "earlier"]
    assert submitted(course) == {"rnn.ipynb": b"b"}


def test_a_student_cannot_supply_their_own_time(course):
    store_handin(course, "ana", "rnn", {"rnn.ipynb": b"a", "Timestamp.txt": b"2001-01-01"}, None, "test")
    assert submitted(course) == {"rnn.ipynb": b"a"}


def test_a_repair_by_hand_survives_the_same_download_and_is_kept_after_a_newer_one(course):
    hand_in(course, b"broken", 0)
    (course.submitted("ana", "rnn") / "rnn.ipynb").write_bytes(b"repaired")
    hand_in(course, b"broken", 0)
    assert submitted(course)["rnn.ipynb"] == b"repaired"
    assert hand_in(course, b"newer", 1) == "replaced"
    assert kept(course) == [b"broken", b"newer", b"repaired"]


def test_a_time_set_by_hand_survives_the_same_download(course):
    hand_in(course, b"a", 30, bulk=True)
    stamp = course.submitted("ana", "rnn") / "timestamp.txt"
    stamp.write_text("2027-03-01 09:00:00.000000 UTC")
    hand_in(course, b"a", 30, bulk=True)
    assert stamp.read_text() == "2027-03-01 09:00:00.000000 UTC"


def test_an_earlier_version_put_back_by_hand_survives_the_same_download(course):
    hand_in(course, b"on time", 0, bulk=True)
    on_time = submitted(course)
    hand_in(course, b"late", 30, bulk=True)
    for name, content in on_time.items():
        (course.submitted("ana", "rnn") / name).write_bytes(content)
    assert hand_in(course, b"late", 30, bulk=True) == "earlier"
    assert submitted(course) == on_time


def test_all_is_on_disk_before_the_receipt(course, monkeypatch):
    flushed = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.add(os.fstat(descriptor).st_ino))
    hand_in(course, b"a", 0)
    written = [course.root, *course.root.rglob("*")]
    assert {path.name for path in written if path.stat().st_ino not in flushed} <= {"course.toml", ".lock"}


def test_uploads_at_once_lose_no_version(course):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda hour: hand_in(course, b"%d" % hour, hour), range(8)))
    assert len(versions(course, "ana", "rnn")) == 8
    assert submitted(course)["rnn.ipynb"] == b"7"


@pytest.mark.parametrize("name", ["../x", "/x", "a/../../x", "a\\x", "C:x", "x" * 300])
def test_names_that_leave_the_folder_are_refused(course, name):
    with pytest.raises(InputError):
        store_handin(course, "ana", "rnn", {name: b""}, None, "test")
    assert not (course.root / "submitted").exists()
