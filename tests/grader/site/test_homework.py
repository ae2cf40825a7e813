import json
from datetime import timedelta

import pytest

from grader._access.identity import GUEST
from grader._course.files import write_whole
from grader._course.roster import Student, write_roster
from grader._homework import release as issue
from grader._homework import uploads
from tests.grader.site.helpers import ANA, BIA, NINE, browser, configure, outcome

TABLE = """[late]
grace_minutes = 5
cutoff_days = 2
[assignments.hw]
title = "First"
exercises = ["product"]
due = 2027-03-01T10:00:00
"""


@pytest.fixture(autouse=True)
def released(site):
    configure(site, TABLE)
    issue.release(site.course, "hw")


def edited(site, who, note):
    notebook = json.loads(uploads.handout(site, who, "hw").content)
    notebook["cells"].append({"cell_type": "markdown", "metadata": {}, "source": note})
    return json.dumps(notebook).encode()


def test_every_version_is_kept_with_a_receipt(site, clock):
    first = uploads.hand_in(site, ANA, "hw", edited(site, ANA, "one"))
    clock.advance(65)
    assert uploads.hand_in(site, ANA, "hw", edited(site, ANA, "one")) == first
    in_grace = uploads.hand_in(site, ANA, "hw", edited(site, ANA, "two"))
    clock.advance(1)
    late = uploads.hand_in(site, ANA, "hw", edited(site, ANA, "three"))
    assert (first.received_at, [each.late for each in (first, in_grace, late)]) == (NINE, [False, False, True])
    [listed] = uploads.assignments(site, ANA)
    assert (listed.title, listed.due, listed.receipts) == ("First", NINE + timedelta(hours=1), (first, in_grace, late))
    assert (site.root / "submitted/ana/hw/hw.ipynb").read_bytes() == edited(site, ANA, "three")
    assert len(list(site.root.glob("history/ana/hw/*/hw.ipynb"))) == 3
    configure(site, TABLE + "extensions = {ana = 2027-03-02}")
    assert not any(receipt.late for receipt in uploads.assignments(site, ANA)[0].receipts)


def test_notebooks_as_other_editors_save_them_are_accepted(site):
    own = uploads.handout(site, ANA, "hw").content.decode()
    stripped = {"cells": [{"cell_type": c["cell_type"], "source": c["source"]} for c in json.loads(own)["cells"]]}
    saved = [
        own.encode("utf-8-sig"),
        own.encode("utf-16"),
        own.replace("\n", "\r\n").encode(),
        json.dumps(stripped).encode(),
    ]
    assert [uploads.hand_in(site, ANA, "hw", content).version for content in saved] == [1, 2, 3, 4]


def test_what_is_not_my_readable_notebook_is_refused(site):
    own = edited(site, ANA, "")
    for content, reason in [
        (edited(site, BIA, ""), "not-your-notebook"),
        ((site.root / "release/hw/hw.ipynb").read_bytes(), "not-your-notebook"),
        (own[:-20], "not-a-notebook"),
        (b"", "not-a-notebook"),
        (b"%PDF-1.7\xff", "not-a-notebook"),
        (b"[" * 100_000, "not-a-notebook"),
        (own + b" " * uploads.MAX_BYTES, "file-too-large"),
    ]:
        assert outcome(uploads.hand_in, site, ANA, "hw", content) == reason
    assert outcome(uploads.hand_in, site, GUEST, "hw", own) == "students-only"
    assert outcome(uploads.hand_in, site, ANA, "../issued/hw", own) == "no-assignment"
    assert not (site.root / "submitted").exists()


def test_hand_ins_end_at_the_limits(site, clock, monkeypatch):
    monkeypatch.setattr(uploads, "VERSIONS_A_DAY", 1)
    uploads.hand_in(site, ANA, "hw", edited(site, ANA, "one"))
    second = edited(site, ANA, "two")
    assert outcome(uploads.hand_in, site, ANA, "hw", second) == "too-many-uploads"
    clock.advance(2 * 24 * 60 + 61)
    assert outcome(uploads.hand_in, site, ANA, "hw", second) == "past-cutoff"
    clock.advance(-1)
    assert uploads.hand_in(site, ANA, "hw", second).late
    write_whole(site.course.feedback("ana", "hw"), "the solutions")
    configure(site, TABLE + "publish_feedback = true\npublish_solutions = true")
    assert outcome(uploads.hand_in, site, ANA, "hw", second) == "solutions-published"


def test_files_reach_only_their_student_and_feedback_only_once_published(site):
    write_whole(site.course.feedback("ana", "hw"), "<p>Well done</p>")
    ana, bia, guest = browser(site, ANA), browser(site, BIA), browser(site)
    for client, student in ((ana, "ana"), (bia, "bia")):
        assert client.get("/files/handout/hw").content == site.course.handout(student, "hw").read_bytes()
    assert ana.get("/files/feedback/hw").status_code == 404
    configure(site, TABLE + "publish_feedback = true")
    page = ana.get("/files/feedback/hw")
    assert (page.text, page.headers["cache-control"]) == ("<p>Well done</p>", "no-store")
    assert page.headers["content-security-policy"].startswith("sandbox;")
    assert [client.get("/files/feedback/hw").status_code for client in (bia, guest)] == [404, 403]
    assert [bia.get(f"/files/handout/{name}").status_code for name in ("..%2Fana%2Fhw", "%2E%2E", "%00")] == [404] * 3


def test_an_extension_in_nbgraders_gradebook_counts_on_the_site(site, clock):
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{site.root}/gradebook.db") as book:
        book.add_submission("hw", "ana")
        book.grant_extension("hw", "ana", days=5)
    clock.advance(4 * 24 * 60)
    assert uploads.assignments(site, ANA)[0].due == NINE + timedelta(days=5, hours=1)
    assert not uploads.hand_in(site, ANA, "hw", edited(site, ANA, "one")).late
    assert outcome(uploads.hand_in, site, BIA, "hw", edited(site, BIA, "one")) == "past-cutoff"


def test_an_untouched_handout_replaces_work_only_when_confirmed(site, clock):
    handout = uploads.handout(site, ANA, "hw").content
    run_and_saved = json.loads(handout)
    run_and_saved["cells"].append({"cell_type": "code", "source": " ", "outputs": [], "metadata": {}})
    assert uploads.hand_in(site, ANA, "hw", handout).version == 1
    assert uploads.hand_in(site, ANA, "hw", edited(site, ANA, "work")).version == 2
    for content in (handout, json.dumps(run_and_saved).encode("utf-16")):
        assert outcome(uploads.hand_in, site, ANA, "hw", content) == "untouched"
    assert (site.root / "submitted/ana/hw/hw.ipynb").read_bytes() == edited(site, ANA, "work")
    clock.advance(1)
    assert uploads.hand_in(site, ANA, "hw", handout, confirmed=True).version == 3


def test_handout_upload_and_listing_wait_until_it_opens(site, clock):
    own = edited(site, ANA, "one")
    write_roster(site.root, [Student("ana", "Ana"), Student("bia", "Bia", section="Early")])
    configure(site, TABLE + "opens = 2027-03-01T09:30:00\nsections.early.opens = 2027-03-01")
    assert [len(uploads.assignments(site, who)) for who in (ANA, BIA)] == [0, 1]
    assert [browser(site, who).get("/files/handout/hw").status_code for who in (ANA, BIA)] == [404, 200]
    assert outcome(uploads.hand_in, site, ANA, "hw", own) == "no-assignment"
    assert uploads.assignments(site, BIA)[0].due == NINE + timedelta(hours=1)
    clock.advance(30)
    assert uploads.hand_in(site, ANA, "hw", own).version == 1
    write_whole(site.root / "course.toml", TABLE + "opens = 2027-03-02")
    assert site.course and "must be before `due`" in site.problem
