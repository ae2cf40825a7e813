"""The site over its websocket, where a test sees every byte that a browser would."""

import asyncio
import functools
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import text
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from assignments._messages import LANGUAGES
from benchmarks.site_driver import Tab, sign_in
from grader._access import codes
from grader._access.identity import GUEST, Identity
from grader._course.files import write_whole
from grader._quizzes import exams, practice
from quiz_app._show import cell, prose
from tests.quiz_app.helpers import COLOUR, parts, stored


def in_a_loop(test):
    return functools.wraps(test)(lambda **fixtures: asyncio.run(asyncio.wait_for(test(**fixtures), 180)))


def sitting(server, site, student, quiz="midterm"):
    attempt = exams.start(site, Identity("student", student), quiz)
    return Tab.open(server.url, sign_in(server.url, codes.export(site)[student]), "exams", f"attempt={attempt.id}")


@in_a_loop
async def test_the_chapter_quiz_ends_in_a_score(server, site):
    async with Tab.open(server.url) as tab:
        tickets = [key.removeprefix("check-") for key in tab.widgets if key.startswith("check-")]
        for n, ticket in enumerate(tickets):
            assert "Your score:" not in tab.text
            key = next(key for key in tab.widgets if key.startswith(f"try-{ticket}"))
            variant = site.course.bank.textbook(ticket.partition(".")[0])
            right = variant.key_text(variant.parts[0], "en")
            await tab.give({key: next(text for text in tab.widgets[key].options if (text == right) == (n < 7))})
            await tab.click(f"check-{ticket}")
        assert "Your score: 7\xa0/\xa010" in tab.text
        await tab.click("start-over")
        assert len({key for key in tab.widgets if key.startswith("check-")} - {f"check-{t}" for t in tickets}) == 10


@in_a_loop
async def test_practice_previews_spends_nothing_on_a_slip_and_shows_progress(server, site):
    who = Identity("student", "p00")
    cookie = sign_in(server.url, codes.export(site)["p00"])
    async with Tab.open(server.url, cookie, "topics", "topic=rnn-structure") as tab:
        for _ in range(300):
            if keys := [key for key in tab.widgets if key.startswith("try-rnn-parameter-count.")]:
                break
            await tab.click("another")
        check = next(key for key in tab.widgets if key.startswith("check-"))
        await tab.give({keys[0]: "9^9^9^9"})
        await tab.click(check)
        assert "is a calculation" in tab.text and "Solution" not in tab.text
        await tab.give({keys[0]: "1.001"})
        assert "Read as $1001$" in tab.text
        await tab.click(check)
        assert "Not right" in tab.text and "Solution" in tab.text
        assert sum(topic.answered for topic in practice.topics(site, who, "en")) == 1
        await tab.click("all-topics")
        assert "0% right lately" in tab.text
        await tab.click("weakest")
        ticket = next(key for key in tab.widgets if key.startswith("check-")).removeprefix("check-")
        assert site.course.bank[ticket.partition(".")[0]].topic == "rnn-structure"


@in_a_loop
async def test_no_key_reaches_the_browser_before_the_results(server, site):
    (count,), (choice,) = parts(site, "p01", 1, "final"), parts(site, "p01", 2, "final")
    secrets = [f"${int(count.key)}$", "Right answer", "Solution", "score", *(f'"{o.name}"' for o in choice.options)]
    async with sitting(server, site, "p01", "final") as tab:
        received = tab.received
        for key in ("next-1", "next-2", "hand-in", "all-exams"):
            if tab.answer_keys:
                widget = tab.widgets[tab.answer_keys[0]]
                await tab.give({tab.answer_keys[0]: getattr(widget, "options", ["7"])[0]})
                received += tab.received
            await tab.click(key)
            received += tab.received
    assert b"handed in" in received and stored(site, "p01", "final") == [["7"], ["a"]]
    assert [secret for secret in secrets if secret.encode() in received] == []


@in_a_loop
async def test_an_idle_tab_does_not_overwrite_a_newer_answer(server, site):
    async with sitting(server, site, "p02") as old:
        await old.give({old.answer_keys[0]: "111"})
        async with sitting(server, site, "p02") as new:
            assert new.saved == ["111"]
            await new.give({new.answer_keys[0]: "222"})
        await old.give({})
        assert old.saved == ["222"]
        await old.click("next-1")
    assert stored(site, "p02")[0] == ["222"]


@in_a_loop
async def test_a_tap_that_arrives_with_the_typed_text_does_both(server, site):
    async with sitting(server, site, "p06") as tab:
        await tab.give({tab.answer_keys[0]: "111"}, tap="next-1")
        assert "next-2" in tab.widgets
        await tab.click("next-2")
        await tab.give({tab.answer_keys[0]: "1; 2"}, tap="all-exams")
        assert "start-midterm" in tab.widgets
    assert [answers[0] for answers in stored(site, "p06")] == ["111", "", "1; 2"]


@in_a_loop
async def test_mending_an_option_mid_exam_keeps_it_chosen(server, site):
    async with sitting(server, site, "p07", "own") as tab:
        await tab.give({tab.answer_keys[0]: "Red"})
        chosen = stored(site, "p07", "own")
        write_whole(site.root / "exercises/colour/en.md", COLOUR.replace("\nRed\n", "\nBright red\n"))
        while "Bright red" not in tab.widgets[tab.answer_keys[0]].options:
            await tab.give({})
            await asyncio.sleep(0.1)
        await tab.click("next-1")
        assert "Bright red" in tab.text
    assert stored(site, "p07", "own") == chosen != [[""]]


@in_a_loop
async def test_an_answer_that_the_store_rejects_is_not_shown_as_saved_nor_left_behind(server, site):
    async with sitting(server, site, "p03") as tab:
        with site.store.writing("p03") as db:
            db.execute(text("CREATE TRIGGER full BEFORE UPDATE ON items BEGIN SELECT RAISE(ABORT, 'disk full'); END"))
        try:
            await tab.give({tab.answer_keys[0]: "111"})
            await tab.click("next-1")
            assert "question 1 was NOT saved" in tab.text and tab.saved is None and "next-1" in tab.widgets
        finally:
            with site.store.writing("p03") as db:
                db.execute(text("DROP TRIGGER full"))
        await tab.click("next-1")
        assert "NOT saved" not in tab.text and "next-2" in tab.widgets
    assert stored(site, "p03")[0] == ["111"]


@in_a_loop
async def test_a_reset_code_stops_an_open_tab_and_says_so(server, site):
    async with sitting(server, site, "p04") as tab:
        codes.reset(site, "p04")
        await tab.give({tab.answer_keys[0]: "111"})
        assert "NOT saved" in tab.text and "Access code" in tab.text
    assert stored(site, "p04")[0] == [""]


@in_a_loop
async def test_every_page_opens_in_every_language_and_survives_a_strange_address(server, site):
    cookie = sign_in(server.url, codes.export(site)["p05"])
    queries = [f"lang={lang}" for lang in LANGUAGES] + ["lang=xx&topic=%00&attempt=-1&q=²&refused=<b>"]
    for page in ("", "topics", "exams", "assignments", "gradients", "som", "account", "dashboard", "nowhere"):
        for query in queries:
            async with Tab.open(server.url, cookie, page, query) as tab:
                assert "gb-title" in tab.text and "gb-bad" not in tab.text, (page, query)
    assert practice.chapter_quiz(site, GUEST)


def test_a_page_of_another_origin_gets_no_websocket(server):
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", origin="http://localhost:1", proxy=None)


def test_the_server_listens_and_connects_only_on_loopback(server):
    ends = [end for link in server.process.net_connections() for end in (link.laddr, link.raddr) if end]
    assert {end.ip for end in ends} == {"127.0.0.1"}


def test_the_load_benchmark_loses_nothing():
    script = Path(__file__).parents[2] / "benchmarks" / "quiz_load.py"
    arguments = ["--students", "2", "--answers", "36", "--interval", "0", "--json"]
    output = subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True, check=True).stdout
    assert '"answers": 36' in output and '"lost": 0' in output


def test_the_banks_markdown_is_adapted_to_streamlit():
    assert prose("a $x$\n\n$$y$$\n\n  $$\n  z\n  $$") == "a $x$\n\n$$\ny\n$$\n\n  $$\n  z\n  $$"
    assert prose("$a$, $b$ or $$c$$ and $d$.") == r"$a\text{,}$ $b$ or $$c$$ and $d\text{.}$"
    assert cell("$|a|$\nor $\\|b\\|$") == r"$\vert a\vert $ or $\Vert b\Vert $"
