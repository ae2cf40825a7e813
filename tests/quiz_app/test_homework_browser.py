"""Online homework in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.site_driver import running
from grader._access import codes
from grader._access.site import Site
from grader._marks.assessments import assessments
from tests.grader.site import postgres
from tests.grader.site.helpers import make_course
from tests.quiz_app.helpers import Watch, button, chromium, settled, sign_in

pytestmark = pytest.mark.slow

SETTINGS = """
[quizzes.hw]
mode = "homework"
title = "Week 1"
questions = ["product", "f1"]
shuffle = false
due = 2999-01-01
"""


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, tmp_path, monkeypatch):
    if request.param == "postgresql":
        monkeypatch.setenv("GABARITO_DATABASE_URL", request.getfixturevalue("new_database")())
    with Site(make_course(tmp_path / "course", SETTINGS)) as made:
        codes.issue(made)
        yield made


@pytest.fixture(scope="module")
def new_database():
    with postgres.server() as make:
        yield make


def card(page, exercise="product"):
    return page.locator(f".st-key-question-{exercise}")


def factor(page):
    return int(re.search(r"Multiply (\d+)", card(page).get_by_text("Multiply").first.inner_text())[1])


def type_in(page, text):
    card(page).get_by_role("textbox").fill(text)


def test_a_student_retries_through_reloads_double_clicks_and_two_tabs(site):
    with running(site.root) as server, chromium() as browser:
        context, watch = browser.new_context(viewport={"width": 390, "height": 800}), Watch()
        page, other = context.new_page(), context.new_page()
        watch.attach(page)
        sign_in(page, f"{server.url}/assignments", codes.export(site)["ana"])
        page.get_by_role("link", name="Answer the questions").click()
        first = factor(page)

        type_in(page, "12 +")
        button(card(page), "Check").click()
        expect(card(page)).to_contain_text("could not be read")
        page.reload()
        expect(card(page).get_by_role("textbox")).to_have_value("12 +")
        other.goto(page.url)  # a new tab has only the server's copy
        expect(card(other).get_by_role("textbox")).to_have_value("12 +")
        expect(card(page)).to_contain_text("Tries used: 0 of 3")
        assert factor(page) == factor(other) == first

        type_in(page, str(first + 37.5))
        button(card(page), "Check").dblclick()
        expect(card(page)).to_contain_text("You added.")
        type_in(other, "77")
        expect(card(other)).to_contain_text("No try was spent on what you had here: 77")
        button(card(page), "Try again with new numbers").dblclick()
        expect(card(page).get_by_role("textbox")).to_have_value("")
        expect(card(page)).to_contain_text("Tries used: 1 of 3")
        settled(page)
        assert factor(page) != first
        type_in(page, str(factor(page) * 37.5))
        button(card(page), "Check").click()
        expect(card(page)).to_contain_text("Tries used: 2 of 3 · Best: 1")

        card(page, "f1").get_by_text("Green").click()
        button(card(page, "f1"), "Check").click()
        expect(card(page, "f1")).to_contain_text("Not right.")
        expect(page.get_by_text("Your score: 1 / 2")).to_be_visible()
        assert not re.search("Green it is not|gives red|exam", page.inner_text("body").replace("Exams", "", 1), re.I)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390 and not watch.faults
    [homework] = assessments(site.course, site.now(), site)
    assert homework.mark_of("ana").points == 1
