"""The requests of an attempt's page."""

import asyncio
import random
import shutil
import threading
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from grader._access import codes
from grader._access.refusals import Refused
from grader._quizzes import exams, starting
from grader._site import waiting
from tests.grader.site.helpers import ANA, BIA, NINE, SITE_URL, TEACHER, browser, configure, exam_table, refused

OWN = {"Origin": SITE_URL}


class Page:
    def __init__(self, site):
        configure(site, exam_table("minutes = 30"))
        self.client = browser(site, ANA)
        self.id = self.client.post("/api/exams/exam/start", headers=OWN).json()["id"]
        self.path = f"/api/attempts/{self.id}"

    def edit(self, text, version, key="1/x"):
        return self.client.post(
            f"{self.path}/answers", json={"key": key, "text": text, "version": version}, headers=OWN
        )

    def hand_in(self, versions):
        return self.client.post(f"{self.path}/hand-in", json={"versions": versions}, headers=OWN)

    def stored(self):
        answer = self.client.get(self.path).json()["answers"]["1/x"]
        return answer["text"], answer["version"]


def test_an_edit_replaces_only_the_version_that_it_names(either_database, site):
    """Requests are repeated and delayed at random, and checked against a model."""
    page, rng, sent, model = Page(site), random.Random(13), [], ("", 0)
    for _ in range(60):
        sent.append((rng.choice(["", "100", "200"]), model[1]))
        typed, version = rng.choice(sent[-4:])
        reply = page.edit(typed, version)
        if version == model[1] and typed != model[0]:
            model = typed, version + 1
        answer = reply.json()["answers"]["1/x"]
        assert (reply.status_code, answer["text"], answer["version"]) == (200 if typed == model[0] else 409, *model)
    assert page.stored() == model and model[1] > 5


def test_only_what_was_shown_is_handed_in(site):
    page = Page(site)
    page.edit("100", 0)
    page.edit("200", 1)
    assert page.hand_in(1).json()["reason"] == "answers-changed"
    for _ in range(2):  # the first reply may be lost
        receipt = page.hand_in(2).json()
        assert receipt["submitted"] and receipt["questions"] == []
    assert (page.edit("300", 2).json()["reason"], page.stored()) == ("submitted", ("200", 2))


def test_the_servers_clock_decides_by_when_an_edit_arrived(site, clock):
    page = Page(site)
    clock.advance(30)
    assert (page.edit("100", 0).json()["reason"], page.stored()) == ("time-up", ("", 0))
    exams.save(site, ANA, page.id, 1, {"x": "7"}, "en", {"x": 0}, arrived=NINE)
    assert page.stored() == ("7", 1)
    assert not exams.attempt(site, ANA, page.id).sealed


def test_an_answer_that_the_store_rejects_is_to_be_sent_again(site):
    page = Page(site)
    with site.store.writing("ana") as db:
        db.execute(text("CREATE TRIGGER full BEFORE UPDATE ON items BEGIN SELECT RAISE(ABORT, 'disk full'); END"))
    assert (page.edit("100", 0).status_code, page.stored()) == (503, ("", 0))


def test_an_answer_to_an_exercise_that_is_gone_is_refused_and_the_others_are_saved(site):
    page = Page(site)
    [choice] = page.client.get(page.path).json()["questions"][1]["fields"]
    shutil.rmtree(site.root / "exercises/product")
    configure(site, exam_table("minutes = 30", questions=["f1"]))
    reply = page.edit("100", 0)
    assert (reply.status_code, reply.json()["reason"]) == (422, "unavailable")
    assert page.edit("a", 0, choice["key"]).json()["answers"][choice["key"]]["text"] == "a"


def test_bad_requests_change_nothing(site):
    page = Page(site)
    edits = [("1", 0, "9/x"), ("1", 0, "1/nope"), ("1", 0, "x"), ("1", "no"), (None, 0), ("1" * 5000, 0)]
    assert {page.edit(*edit).status_code for edit in edits} == {422}
    assert page.edit("1" * 300_000, 0).status_code == 413
    assert page.client.post(f"{page.path}/answers", content=b"\xff{", headers=OWN).status_code == 422
    assert page.client.get(f"/api/attempts/{10**30}").status_code == 404
    assert page.client.post(f"{page.path}/hand-in", json={"versions": 0}).status_code == 403  # no Origin
    assert page.stored() == ("", 0) and not exams.attempt(site, ANA, page.id).finished_at


@pytest.mark.parametrize(("who", "status"), [(BIA, 404), (TEACHER, 401), (None, 401)])
def test_nobody_else_reads_or_writes_an_attempt(site, who, status):
    page = Page(site)
    page.client = browser(site, who)
    replies = page.client.get(page.path), page.client.get(f"{page.path}/poll"), page.edit("1", 0), page.hand_in(0)
    assert {reply.status_code for reply in replies} == {status}


def test_a_reset_code_stops_an_open_page(site):
    codes.issue(site)
    page = Page(site)
    codes.reset(site, "ana")
    assert page.edit("100", 0).status_code == 401


def test_past_capacity_answers_go_first_polls_are_refused_and_staff_are_told(site, monkeypatch, caplog):
    monkeypatch.setitem(waiting.MAX_WAITING, "poll", 2)
    monkeypatch.setattr(waiting, "SLOW_SECONDS", 0)
    line, begun, free, order = waiting.WaitingLine(site), threading.Event(), threading.Event(), []

    async def crowd():
        blocking = asyncio.create_task(line.run("first", "page", lambda: begun.set() or free.wait(60)))
        await asyncio.to_thread(begun.wait, 60)
        kinds = ("page", "poll", "answer")
        queued = [asyncio.create_task(line.run(kind, kind, lambda kind=kind: order.append(kind))) for kind in kinds]
        await asyncio.sleep(0)
        with refused("busy"):
            await line.run("late", "poll", list)
        flood = [asyncio.create_task(line.run("one", "answer", list)) for _ in range(waiting.MAX_PER_VISITOR + 3)]
        await asyncio.sleep(0)
        free.set()
        await asyncio.gather(blocking, *queued)
        return await asyncio.gather(*flood, return_exceptions=True)

    assert sum(isinstance(result, Refused) for result in asyncio.run(crowd())) == 3
    assert order == ["answer", "page", "poll"]
    assert site.slow_at == NINE and caplog.text.count("past its capacity") == 1


def test_only_an_answer_that_follows_another_visitors_waits_to_share_a_flush(site, monkeypatch):
    events = []
    monkeypatch.setattr(waiting, "time", SimpleNamespace(monotonic=lambda: 1.0, sleep=events.append))
    line = waiting.WaitingLine(site)
    for visitor, urgency in [("ana", "page"), ("ana", "answer"), ("bia", "answer"), ("ana", "page")]:
        asyncio.run(line.run(visitor, urgency, lambda visitor=visitor: events.append(visitor)))
    assert events == ["ana", "ana", pytest.approx(waiting.GATHER_SECONDS), "bia", "ana"]


def test_an_exam_that_was_drawn_early_follows_a_later_edit(site):
    configure(site, exam_table("minutes = 30"))
    early = starting.prepare(site, "ana", exams.exams(site, ANA), "en")
    assert exams.exam(site, ANA, "exam").attempts == ()
    starting.prepare(site, "bia", exams.exams(site, BIA), "en")
    assert exams.question(site, ANA, exams.start(site, ANA, "exam").id, 1, "en").prompt == early[0].prompt
    configure(site, exam_table("minutes = 30", questions=("f1", "f2", "f3")))
    assert len(exams.start(site, BIA, "exam").answered) == 3


@pytest.mark.parametrize("disk_fails", [False, True])
def test_answers_that_share_a_flush_are_confirmed_only_if_stored(site, disk_fails):
    configure(site, exam_table())
    ids = {who: exams.start(site, who, "exam").id for who in (ANA, BIA)}
    line, begun, free = waiting.WaitingLine(site), threading.Event(), threading.Event()

    def save(who):
        return exams.save(site, who, ids[who], 1, {"x": "7"}, "en")

    def fail_halfway():
        with site.store.writing("ana") as db:
            db.execute(text("DELETE FROM items"))
            if disk_fails:  # SQLite may then give up the whole transaction
                db.exec_driver_sql("ROLLBACK")
            raise Refused("not-saved")

    async def crowd():
        blocking = asyncio.create_task(line.run("", "page", lambda: begun.set() or free.wait(60)))
        await asyncio.to_thread(begun.wait, 60)
        jobs = (lambda: save(ANA), fail_halfway, lambda: save(BIA))
        queued = [asyncio.create_task(line.run("", "answer", job)) for job in jobs]
        await asyncio.sleep(0)
        free.set()
        await blocking
        return await asyncio.gather(*queued, return_exceptions=True)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(waiting, "GROUP_SECONDS", 60)
        confirmed = [not isinstance(result, Exception) for result in asyncio.run(crowd())]
    assert confirmed == [not disk_fails, False, not disk_fails]
    assert exams.question(site, ANA, ids[ANA], 1, "en").fields[0].answer == ("" if disk_fails else "7")
