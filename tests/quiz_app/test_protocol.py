"""The site over its websocket, where a test sees every byte that a browser would."""

import asyncio
import functools
import json
import subprocess
import sys
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from assignments._messages import LANGUAGES
from benchmarks.site_driver import ExamPage, Tab, sign_in
from grader._access import codes
from grader._access.identity import GUEST, Identity
from grader._quizzes import exams, practice
from quiz_app._show import cell, prose
from tests.quiz_app.helpers import parts, run_out_of_time, stored


def in_a_loop(test):
    return functools.wraps(test)(lambda **fixtures: asyncio.run(asyncio.wait_for(test(**fixtures), 180)))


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
    key = int(count.key)
    secrets = [f"${key}$", f">{key}<", "Right answer", "Solution", "score", *(f'"{o.name}"' for o in choice.options)]
    cookie = sign_in(server.url, codes.export(site)["p01"])
    async with ExamPage(server.url, cookie) as page:
        await page.start("final")
        await page.give(1, 0, "7")
        await page.give(2, 0, "a")
        received = json.dumps(page.attempt).encode()
        await page.hand_in()
        received += json.dumps(page.attempt).encode()
    for query in ("", f"attempt={page.attempt['id']}", f"results={page.attempt['id']}"):
        async with Tab.open(server.url, cookie, "exams", query) as tab:
            received += tab.received
    assert b"Results are not visible" in received and stored(site, "p01", "final") == [["7"], ["a"]]
    assert [secret for secret in secrets if secret.encode() in received] == []


@in_a_loop
async def test_only_the_students_click_opens_results_that_more_time_could_follow(server, site):
    who = Identity("student", "p02")
    attempt = exams.start(site, who, "midterm").id
    exams.save(site, who, attempt, 1, {parts(site, "p02", 1)[0].name: "7"}, "en")
    run_out_of_time(site, "p02")
    async with Tab.open(
        server.url, sign_in(server.url, codes.export(site)["p02"]), "exams", f"results={attempt}"
    ) as tab:
        await tab.give({})
        assert "Solution" not in tab.text and not exams.attempt(site, who, attempt).sealed
        await tab.click("open-results")
        assert "Solution" in tab.text and exams.attempt(site, who, attempt).sealed


@in_a_loop
async def test_the_dashboard_opens_at_the_view_in_its_address_in_every_language(server, site):
    who = Identity("student", "p03")
    exams.submit(site, who, exams.start(site, who, "final").id)
    cookie = sign_in(server.url, codes.instructor(site, "Prof. Lima"))
    for view in ("overview", "questions", "attempts", "adjustments", "mistakes"):
        pages = set()
        for lang in LANGUAGES:
            async with Tab.open(server.url, cookie, "dashboard", f"lang={lang}&view={view}&exam=final") as tab:
                assert "gb-bad" not in tab.text and f"view={view}" in tab.query and "exam=final" in tab.query
                pages.add(tab.text.partition("</script>")[2])
        assert len(pages) == len(LANGUAGES)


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


@pytest.mark.slow
def test_the_load_benchmark_loses_nothing():
    script = Path(__file__).parents[2] / "benchmarks" / "quiz_load.py"
    arguments = ["--students", "2", "--answers", "36", "--interval", "0", "--json"]
    output = subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True, check=True).stdout
    assert '"answers": 36' in output and '"lost": 0' in output


def test_the_banks_markdown_is_adapted_to_streamlit():
    assert prose("a $x$\n\n$$y$$\n\n  $$\n  z\n  $$") == "a $x$\n\n$$\ny\n$$\n\n  $$\n  z\n  $$"
    assert prose("$a$, $b$ or $$c$$ and $d$.") == r"$a\text{,}$ $b$ or $$c$$ and $d\text{.}$"
    assert cell("$|a|$\nor $\\|b\\|$") == r"$\vert a\vert $ or $\Vert b\Vert $"
