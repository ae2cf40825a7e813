"""Practice and the explorers in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.site_driver import running
from grader._access import codes
from grader._access.identity import Identity
from grader._access.site import Site
from grader._course.files import write_whole
from grader._quizzes import exams
from tests.quiz_app.helpers import Watch, button, chromium, make_site, settled, sign_in

pytestmark = pytest.mark.slow

PAIR = """
from dataclasses import dataclass
from assignments import Exercise, Numeric, Part

@dataclass(frozen=True)
class Given:
    n: int

exercise = Exercise[Given](
    topic="pairs",
    draw=lambda rng: Given(int(rng.integers(100, 10**6))),
    textbook=Given(7),
    parts={
        "shape": Part(answer=Numeric(whole=True), solve=lambda g: (g.n, 12)),
        "size": Part(answer=Numeric(whole=True), solve=lambda g: 12 * g.n),
    },
)
"""
WORDS = "# Pair\n## prompt\nRows: << n >>.\n## part shape\nShape\n## part size\nSize\n## solution\nTwelve columns.\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    make_site(root).close()
    write_whole(root / "exercises/pair/exercise.py", PAIR)
    write_whole(root / "exercises/pair/en.md", WORDS)

    with Site(root) as made:
        yield made


@pytest.fixture(scope="module")
def server(site):
    with running(site.root) as started:
        yield started


@pytest.fixture(scope="module")
def context():
    with chromium() as browser:
        yield browser.new_context(viewport={"width": 900, "height": 1000}, reduced_motion="reduce")


@pytest.fixture
def page(context):
    context.clear_cookies()
    watch, page = Watch(), context.new_page()
    watch.attach(page)
    yield page
    page.close()
    assert (watch.hosts, watch.faults) == ({"127.0.0.1"}, [])


def rows(page):
    return int(re.search(r"\d+", page.get_by_text("Rows:").inner_text())[0])


def test_a_half_worked_question_outlives_leaving_a_reload_and_a_restart(page, site):
    shape = page.get_by_role("textbox").first
    with running(site.root) as first:
        page.goto(f"{first.url}/topics?topic=pairs")
        expect(page.get_by_text("Topic: pairs")).to_be_visible()
        n = rows(page)
        shape.fill("1")
        page.reload()
        expect(shape).to_have_value("1")
        for text, way_out in (("2", button(page, "← All topics")), ("3", page.get_by_role("link", name="Topics"))):
            shape.fill(text)
            way_out.click()
            page.locator(".st-key-topic-pairs button").click()
            expect(shape).to_have_value(text)
        shape.fill("4")
        page.get_by_role("link", name="Gradients").click()
        expect(page.locator(".gb-figures")).to_be_visible()
        page.get_by_role("link", name="Topics").click()
        page.locator(".st-key-topic-pairs button").click()
        expect(shape).to_have_value("4")
        shape.fill("5")
        kept = page.locator('[class*="st-key-page-cards-"]').get_attribute("class")
        first.crash()
    with running(site.root, first.port):
        expect(page.locator('[class*="st-key-page-cards-"]')).not_to_have_attribute("class", kept)
        expect(shape).to_be_enabled()
        settled(page)
        assert (rows(page), shape.input_value()) == (n, "5")
        shape.fill(f"{n}×13")
        page.keyboard.press("Enter")
        expect(page.get_by_role("textbox").last).to_be_focused()
        page.keyboard.type(str(12 * n))
        page.keyboard.press("Enter")
        expect(page.get_by_text("Partly right. (50%)")).to_be_visible()
        expect(page.get_by_text("Points: 1.5 / 2")).to_be_visible()


def test_buttons_lead_to_a_new_question_of_the_weakest_topic(page, server, site):
    sign_in(page, f"{server.url}/account", codes.export(site)["p01"])
    page.get_by_role("link", name="Topics").click()
    for way_in in ("topic-pairs", "topic-pairs", "weakest", "weakest"):
        page.locator(f".st-key-{way_in} button").click()
        expect(page.get_by_text("Topic: pairs")).to_be_visible()
        expect(page.get_by_role("textbox").last).to_have_value("")
        page.get_by_role("textbox").last.fill("1")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Points: 0 / 2")).to_be_visible()
        button(page, "← All topics").click()
    expect(page.get_by_text("answered: 4")).to_be_visible()


def test_the_chapter_quiz_outlives_a_reload_and_the_loss_of_a_question(page, server, site):
    page.goto(server.url)
    cards = page.locator('[class*="st-key-card-"]')
    for i in range(8):
        cards.nth(i).locator(".stRadio label:has(input)").nth(1).click()
        page.keyboard.press("Enter")
        expect(cards.nth(i).get_by_text("Solution")).to_be_visible()
    cards.nth(8).locator(".stRadio label:has(input)").nth(2).click()
    page.wait_for_function("Object.values(sessionStorage).some((kept) => kept.includes(':\"c\"'))")
    page.reload()
    expect(cards.nth(8).get_by_role("radio").nth(2)).to_be_checked()
    expect(button(page, "Check")).to_have_count(2)
    with (site.root / "course.toml").open("a") as settings:
        settings.write('[quizzes.sudden]\nquestions = ["chapter-10"]\n')
    button(cards.nth(8), "Check").click()
    expect(page.get_by_text("no longer offered")).to_be_visible()
    expect(page.get_by_text(re.compile(r"Your score: \d\s/\s9"))).to_be_visible()


def test_the_explorers_keep_their_settings_and_colour_bar(page, server):
    page.goto(f"{server.url}/som")
    button(page, "+100").click()
    expect(page).to_have_url(re.compile("step=100"))
    page.locator(".st-key-som-settings summary").click()
    page.locator(".stRadio label:has(input)").nth(1).click()
    expect(page).to_have_url(re.compile("data=ring"))
    settled(page)
    page.get_by_text("Português").click()
    expect(page.locator("html")).to_have_attribute("lang", "pt-BR")
    settled(page)
    expect(page.locator('.role-legend-band path[fill^="rgb"]')).to_have_count(9)
    expect(page.locator('.role-legend [fill^="url"]')).to_have_count(0)
    figures = page.locator(".gb-figures dd").all_inner_texts()
    page.get_by_role("link", name="Gradientes").click()
    expect(page.locator(".gb-figures dd")).to_have_count(2)
    page.get_by_role("link", name="SOM").click()
    expect(page.locator(".gb-figures dd")).to_have_text(figures)
    page.reload()
    expect(page.locator(".gb-figures dd")).to_have_text(figures)


def test_results_between_attempts_leave_a_fixed_question_out(page, server, site):
    with (site.root / "course.toml").open("a") as settings:
        settings.write('[quizzes.twice]\nquestions = ["chapter-01", "pair"]\nattempts = 2\nresults = "after-attempt"\n')
    who = Identity("student", "p02")
    attempt = exams.submit(site, who, exams.start(site, who, "twice").id)
    sign_in(page, f"{server.url}/account", codes.export(site)["p02"])
    page.goto(f"{server.url}/exams?results={attempt.id}")
    expect(page.get_by_text("Twelve columns.")).to_be_visible()
    expect(page.get_by_text("This question may come again")).to_be_visible()
    expect(page.get_by_text("Solution", exact=True)).to_have_count(1)
