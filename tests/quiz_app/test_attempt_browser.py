"""An attempt in Chromium, with two tabs, a network that fails and a server that dies."""

import json
import random
import re
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import pytest
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import expect
from sqlalchemy import text

from benchmarks.site_driver import running
from grader._access import codes
from grader._access.identity import Identity
from grader._quizzes import exams, extra_time
from tests.quiz_app.helpers import (
    HOSTILE,
    TEACHER,
    Watch,
    button,
    chromium,
    go,
    make_site,
    parts,
    run_out_of_time,
    saved,
    sign_in,
    start,
    stored,
)

pytestmark = pytest.mark.slow
API = "**/api/**"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with make_site(tmp_path_factory.mktemp("course")) as made:
        with made.store.writing("schema") as db:  # every value that is ever stored, whoever stores it
            db.execute(text("CREATE TABLE history (attempt, number, answers)"))
            log = "INSERT INTO history VALUES (new.attempt, new.number, new.answers)"
            db.execute(text(f"CREATE TRIGGER log AFTER UPDATE OF answers ON items BEGIN {log}; END"))
        yield made


@pytest.fixture(scope="module")
def server(site):
    with running(site.root) as started:
        yield started


@pytest.fixture(scope="module")
def context():
    with chromium() as browser:
        made = browser.new_context(viewport={"width": 390, "height": 844}, reduced_motion="reduce")
        made.clock.install()  # it runs as usual, and can also be put forward
        yield made


@pytest.fixture
def new_tab(context):
    context.clear_cookies()
    watch = Watch()

    def open_tab(url=None):
        page = context.new_page()
        watch.attach(page)
        page.on("dialog", lambda dialog: dialog.accept())
        if url:
            page.goto(url)
            expect(page.locator(".gb-sheet")).to_be_visible()
        return page

    yield open_tab
    context.set_offline(False)
    for page in context.pages:
        page.close()
    assert (watch.hosts, watch.faults) == ({"127.0.0.1"}, [])


def box(page):
    return page.get_by_role("textbox")


def cut(page):
    page.route(API, lambda route: route.abort())


def lose_replies(page):
    def deliver_only(route):
        with suppress(PlaywrightError):  # the server may be down too
            route.fetch()
        route.abort()

    page.route(API, deliver_only)


def mend(page):
    page.unroute_all(behavior="wait")


def wait_through_timers(*pages):
    """Until each tab has polled the server again."""
    for page in pages:
        with page.expect_response(lambda response: "/poll" in response.url and response.ok):
            page.clock.fast_forward(76_000)


def test_an_idle_tab_writes_nothing_and_a_stale_one_is_shown_both_values(new_tab, server, site):
    a = new_tab()
    start(a, server.url, site, "t00")
    box(a).fill("100")
    saved(a)
    b = new_tab(a.url)
    button(a, "Next").click()
    box(b).fill("200")
    saved(b)
    button(a, "Previous").click()
    for value in ("300", ""):
        box(b).fill(value)
        expect(b.locator(".gb-saving")).to_be_hidden()
        wait_through_timers(a, b)
        expect(box(a)).to_have_value(value)
        assert stored(site, "t00")[0] == [value]

    for mine, theirs, choice, kept in (
        ("1", HOSTILE, "Keep the saved answer", HOSTILE),
        ("3", "4", "Replace it with my change", "3"),
    ):
        cut(a)
        box(a).fill(mine)
        box(b).fill(theirs)
        saved(b)
        mend(a)
        expect(a.locator(".gb-bad .gb-typed")).to_have_text([theirs, mine])
        assert stored(site, "t00")[0] == [theirs]
        button(a, choice).click()
        saved(a)
        assert [box(a).input_value()] == stored(site, "t00")[0] == [kept]


def history(site, student, number):
    attempt = exams.exam(site, Identity("student", student), "final").attempts[0].id
    with site.store.reading() as db:
        rows = db.scalars(text(f"SELECT answers FROM history WHERE attempt = {attempt} AND number = {number}"))
        return ["".join(json.loads(row or "{}").values()) for row in rows]


def edit(page, number, rng):
    """Returns the text that the edit should store."""
    go(page, number)
    if number == 1:
        value = "" if rng.random() < 0.2 and box(page).input_value() else str(rng.randrange(10**9))
        box(page).fill(value)
        return value
    option = rng.choice(page.locator(".gb-field input:not(:checked)").all())
    value = option.get_attribute("value")
    page.locator(f'.gb-field input[value="{value}"]').click()
    return value


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_no_interleaving_loses_an_edit_or_brings_one_back(new_tab, site, seed):
    rng, student, tabs = random.Random(seed), f"t0{seed}", [new_tab()]
    made = {1: Counter(), 2: Counter()}
    latest = {}  # by tab and question: the value, and how long the history was before it

    def play(steps, reloads):
        for _ in range(steps):
            tab, number = rng.choice(tabs), rng.choice([1, 2])
            step = rng.choice([edit, edit, edit, edit, go, cut, lose_replies, mend, mend, "timers", "reload"])
            if step is edit:
                before = len(history(site, student, number))
                value = edit(tab, number, rng)
                made[number][value] += 1
                latest[tab, number] = value, before
            elif step is go:
                go(tab, number)
            elif step == "timers":
                tab.clock.fast_forward(76_000)
            elif step != "reload":
                step(tab)
            elif reloads:
                mend(tab)
                tab.reload()

    with running(site.root) as first:
        start(tabs[0], first.url, site, student, "final")
        tabs.append(new_tab(tabs[0].url))
        play(16, reloads=True)
        for tab in tabs:
            mend(tab)
            expect(tab.locator(".gb-sheet")).to_be_visible()
        first.crash()
    play(8, reloads=False)
    with running(site.root, first.port):
        play(8, reloads=False)
        for tab in tabs:
            mend(tab)
        wait_through_timers(*tabs)
        refused = {1: [], 2: []}
        for tab in tabs:
            for number in (1, 2):
                go(tab, number)
                while True:
                    expect(tab.locator(".gb-stored, .gb-blank, .gb-remarks .gb-bad").first).to_be_visible()
                    if not tab.locator(".gb-remarks .gb-bad").count():
                        break
                    shown = tab.locator(".gb-field :is([type=text], :checked)").all()
                    refused[number].append(shown[0].input_value() if shown else "")
                    button(tab, "Keep the saved answer").click()
        wait_through_timers(*tabs)
        for number in (1, 2):
            writes, [now] = history(site, student, number), stored(site, student, "final")[number - 1]
            assert writes and not Counter(writes) - made[number], "a value was stored more often than it was given"
            for tab in tabs:
                if (tab, number) in latest:
                    value, before = latest[tab, number]
                    assert value in ["", *writes][before:] + refused[number], "neither stored nor shown as refused"
                go(tab, number)
                expect(tab.locator(".gb-field :is([type=text], :checked)")).to_have_value(now)


def test_edits_wait_through_a_cut_network_and_a_dead_server(new_tab, context, site):
    page = new_tab()
    with running(site.root) as first:
        start(page, first.url, site, "t04")
        first.process.suspend()
        box(page).fill("111")
        expect(page.get_by_text("The server or the network is slow")).to_be_visible()
        first.crash()
    expect(page.get_by_text("No connection to the server. Keep answering")).to_be_visible()
    for _ in range(12):  # long enough for Streamlit to give up, and want to show its dialog
        page.clock.fast_forward(30_000)
        page.wait_for_timeout(150)
    expect(page.get_by_role("dialog")).to_have_count(0)
    box(page).fill("222")
    button(page, "Next").click()
    page.locator(".gb-field input").first.click()
    expect(page.locator(".gb-saving")).to_be_visible()
    go(page, 3)
    button(page, "Review and hand in").click()
    expect(button(page, "Hand in")).to_be_disabled()
    expect(page.locator("td:nth-child(2)")).to_have_text(["Blank"] * 3)

    context.set_offline(True)
    with running(site.root, first.port):
        assert stored(site, "t04")[:2] == [[""], [""]]
        context.set_offline(False)
        expect(page.locator("td:nth-child(2)")).to_have_text(["Answered", "Answered", "Blank"])
        assert stored(site, "t04")[:2] == [["222"], ["a"]]

        name = parts(site, "t04", 1)[0].name
        attempt = exams.start(site, Identity("student", "t04"), "midterm").id
        page.route("**/poll?*", lambda route: route.fulfill(status=503, json={"reason": "busy", "message": ""}))
        exams.save(site, Identity("student", "t04"), attempt, 1, {name: "333"}, "en")
        button(page, "Hand in").click()
        expect(page.get_by_text("Nothing was handed in")).to_be_visible()
        expect(page.locator("td .gb-typed")).to_have_text("333")
        button(page, "Hand in").click()
        expect(page.get_by_text("Your exam is handed in")).to_be_visible()


def test_an_answer_that_cannot_be_saved_holds_up_no_other(new_tab, server, site):
    page = new_tab()
    start(page, server.url, site, "p00")
    box(page).fill("1" * 300_000)
    expect(page.get_by_text("It is longer than 2000 characters")).to_be_visible()
    box(page).fill("111")
    saved(page)

    def fail_on_first_question(route):
        if route.request.post_data_json["key"].startswith("1/"):
            route.fulfill(status=500, body="Internal Server Error")
        else:
            route.continue_()

    page.route("**/answers?*", fail_on_first_question)
    box(page).fill("222")
    go(page, 2)
    page.locator(".gb-field input").first.click()
    saved(page)
    assert stored(site, "p00")[:2] == [["111"], ["a"]]

    mend(page)
    page.route("**/answers?*", lambda route: route.fulfill(status=422, json={"reason": "no", "message": ""}), times=1)
    cut(page)
    go(page, 1)
    box(page).fill("333")  # while "222" waits to be sent again, and will be refused
    page.unroute(API)
    saved(page)
    assert stored(site, "p00")[0] == ["333"]


def test_a_double_click_does_not_hand_in_and_time_can_run_out_offline(new_tab, server, site):
    page = new_tab()
    start(page, server.url, site, "p01")
    go(page, 3)
    button(page, "Review and hand in").click()
    button(page, "Hand in").dispatch_event("click", {"detail": 2})
    wait_through_timers(page)
    assert not exams.exam(site, Identity("student", "p01"), "midterm").attempts[0].finished_at
    cut(page)
    page.clock.fast_forward("01:00:00")
    expect(page.get_by_text("Your time is up, and the server does not answer")).to_be_visible()


def test_text_in_composition_is_neither_sent_nor_disturbed(new_tab, context, server, site):
    page = new_tab()
    start(page, server.url, site, "t05")
    box(page).fill("1")
    saved(page)
    keyboard = context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "er", "selectionStart": 2, "selectionEnd": 2})
    wait_through_timers(page)
    expect(page.locator(".gb-saving")).to_be_visible()
    assert (box(page).input_value(), stored(site, "t05")[0]) == ("1er", ["1"])
    keyboard.send("Input.insertText", {"text": "２"})
    saved(page)
    expect(page.locator(".gb-read-as")).to_contain_text("12")
    assert stored(site, "t05")[0] == ["1２"]


def test_a_discarded_tab_comes_back_with_what_it_had_not_sent(new_tab, context, server, site):
    page = new_tab()
    start(page, server.url, site, "t06")
    lose_replies(page)
    box(page).fill("10")
    expect(page.get_by_text("No connection to the server. Keep answering")).to_be_visible()
    box(page).fill("100")
    go(page, 2)
    page.locator(".gb-field input").last.click()
    address = page.url
    # As a browser discards one: frozen, and then gone with no chance to run anything.
    context.new_cdp_session(page).send("Page.setWebLifecycleState", {"state": "frozen"})
    mend(page)
    page.close()
    page = new_tab(address)
    expect(page.locator(".gb-field input").last).to_be_checked()
    saved(page)
    go(page, 1)
    saved(page)
    assert stored(site, "t06")[:2] == [["100"], [parts(site, "t06", 2)[0].options[-1].letter]]


def test_a_late_answer_is_shown_as_refused_and_a_grant_reopens_the_tab(new_tab, server, site):
    page = new_tab()
    start(page, server.url, site, "t07")
    box(page).fill("111")
    saved(page)
    cut(page)
    box(page).fill("222")
    run_out_of_time(site, "t07")
    mend(page)
    expect(page.get_by_text("question 1 was NOT saved. 222")).to_be_visible()
    expect(page.get_by_role("link", name="See results")).to_be_visible()
    page.reload()
    expect(page.get_by_text("question 1 was NOT saved. 222")).to_be_visible()
    wait_through_timers(page)
    assert stored(site, "t07")[0] == ["111"]

    assert extra_time.grant(site, TEACHER, "midterm", "t07", 10, "Network down").effect == "reopens"
    wait_through_timers(page)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^(10:00|\d:\d\d)$"))
    saved(page)
    assert stored(site, "t07")[0] == ["222"]

    page.get_by_role("link", name="All exams").click()
    page.locator('[data-exam="flash"] button').click()
    expect(page.get_by_text("Time is up. The answers")).to_be_visible()  # with nobody touching the page


def test_the_list_opens_by_itself_and_a_long_clock_counts_days(new_tab, server, site):
    opens = site.now() + timedelta(days=1)
    with (site.root / "course.toml").open("a") as settings:
        settings.write(f'\n[quizzes.soon]\nquestions = ["colour"]\nopens = {opens.isoformat()}\n')
    page = new_tab()
    sign_in(page, f"{server.url}/exams", codes.export(site)["t08"])
    soon = page.locator('[data-exam="soon"]')
    expect(soon.locator("button[data-due]")).to_be_disabled()
    expect(soon).to_contain_text("Not open yet")
    page.clock.fast_forward("24:00:00")
    expect(soon).not_to_contain_text("Not open yet")
    soon.get_by_role("button").click()
    expect(page.get_by_text("This exam has not opened yet")).to_be_visible()  # the server's clock decides
    expect(page.locator('[data-exam="week"]')).to_contain_text("Time limit: 7 d ·")
    page.locator('[data-exam="week"] button').click()
    expect(page.get_by_role("timer")).to_have_text("6 d 23 h")
