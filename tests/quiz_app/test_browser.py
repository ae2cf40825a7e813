"""The site in Chromium, served by the real command."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from assignments._bank import CHAPTER_QUIZ
from assignments._messages import LANGUAGES
from grader._access import codes
from grader._access.identity import Identity
from grader._course.files import write_whole
from grader._course.handins import store_handin, versions
from grader._homework.release import release
from grader._quizzes import adjustments, exams, record
from tests.quiz_app.helpers import (
    HOSTILE,
    TEACHER,
    Watch,
    button,
    chromium,
    go,
    parts,
    saved,
    settled,
    sign_in,
    start,
    stored,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def context():
    """One for all tests, so that Streamlit's scripts are compiled once."""
    with chromium() as browser:
        yield browser.new_context(viewport={"width": 390, "height": 844}, reduced_motion="reduce")


@pytest.fixture
def page(context):
    """A phone, signed out. Whatever a test does on it, no request may leave loopback."""
    context.clear_cookies()
    watch, page = Watch(), context.new_page()
    watch.attach(page)
    yield page
    page.close()
    assert watch.hosts == {"127.0.0.1"}
    assert not [url for url in watch.urls if "probe" in url]
    assert watch.faults == []


def fits_the_phone(page):
    settled(page)
    expect(page.locator(".katex-error")).to_have_count(0)
    return page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def options(scope):
    return scope.locator(".stRadio label:has(input)")


def choose(page, label, option):
    """The list closes if the page scrolls or is redrawn under it, so it may have to be opened again."""
    box = page.get_by_role("combobox", name=label)
    for _ in range(20):
        box.click()
        box.fill("")
        box.fill(option)
        with suppress(PlaywrightTimeout):
            return page.get_by_role("option", name=option).click(timeout=4000)
    pytest.fail(f"{label} never offered {option}")


def test_a_guest_takes_the_chapter_quiz_by_keyboard_and_changes_language_midway(page, server, site):
    page.goto(server.url)
    cards = page.locator('[class*="st-key-card-"]')
    expect(button(page, "Check")).to_have_count(10)
    expect(options(page)).to_have_count(40)
    expect(page.locator(".stRadio :checked")).to_have_count(0)
    expect(page.locator(".katex").first).to_be_visible()

    cards.nth(0).get_by_role("radio").first.focus()
    for key in ("ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(cards.nth(0).get_by_text("Solution")).to_be_visible()
    button(cards.nth(1), "Check").click()
    expect(cards.nth(1).get_by_role("alert")).to_be_visible()
    options(cards.nth(1)).nth(2).click()

    page.get_by_text("Português").click()
    expect(cards.nth(0).get_by_text("Resolução")).to_be_visible()
    expect(button(page, "Conferir")).to_have_count(9)
    expect(cards.nth(0).get_by_role("radio").nth(1)).to_be_checked()
    expect(cards.nth(1).get_by_role("radio").nth(2)).to_be_checked()
    expect(page.locator("html")).to_have_attribute("lang", "pt-BR")
    assert len(CHAPTER_QUIZ) == cards.count() and fits_the_phone(page)

    page.get_by_role("link", name="Gradientes").click()
    expect(page.locator(".gb-figures dd")).to_have_text([f"{1.1**50:.0f}", "5"])
    expect(page.locator(".mark-line").first).to_be_attached()
    page.get_by_role("link", name="SOM").click()
    error = page.locator(".gb-figures dd").first
    expect(error).to_have_text(re.compile("0,"))
    before = error.inner_text()
    button(page, "+100").click()
    expect(error).not_to_have_text(before)
    expect(page.locator(".mark-rect.role-mark path")).to_have_count(36)
    assert fits_the_phone(page)


def test_a_student_sits_an_exam(page, server, site):
    start(page, server.url, site, "ana")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d\d:\d\d"))
    page.get_by_role("textbox").fill("12x")
    button(page, "Next").click()  # with no pause for the answer to be sent
    expect(page.get_by_text("question 1 cannot be read")).to_be_visible()
    (choice,) = parts(site, "ana", 2)
    right = [option.name for option in choice.options].index(choice.key)
    page.locator(".gb-field").get_by_role("radio").nth(right).click()
    saved(page)
    assert stored(site, "ana")[:2] == [["12x"], [choice.options[right].letter]]

    page.get_by_text("中文").click()
    expect(button(page, "下一题")).to_be_visible()
    page.reload()
    expect(button(page, "下一题")).to_be_visible()
    expect(page.locator(".gb-field").get_by_role("radio").nth(right)).to_be_checked()
    assert re.fullmatch(r".*/exams\?((lang|attempt|q)=\w{1,3}&?)+", page.url)
    assert "gabarito" not in page.evaluate("document.cookie")
    page.get_by_text("English").click()

    go(page, 1)
    expect(page.get_by_role("textbox")).to_have_value("12x")
    total = int(parts(site, "ana", 1)[0].key)
    page.get_by_role("textbox").fill(f"{total:,} ")
    expect(page.locator(".gb-read-as")).to_contain_text(str(total))
    saved(page)
    expect(page.get_by_role("textbox")).to_be_focused()
    expect(page.get_by_role("textbox")).to_have_value(f"{total:,} ")

    go(page, 3)
    expect(page.get_by_role("textbox")).to_have_count(3)
    assert fits_the_phone(page)
    page.get_by_role("textbox").first.fill("9,5; 9,5")
    button(page, "Review and hand in").dispatch_event("click")  # as on a phone that leaves the focus in the input
    expect(page.get_by_text("blank, incomplete or unreadable: 3.")).to_be_visible()
    button(page, "Hand in").click()
    expect(page.get_by_text("Your exam is handed in. (3 of 3 answered)")).to_be_visible()
    page.get_by_role("link", name="See results").click()
    expect(page.get_by_text("Your score: 2 / 3")).to_be_visible()
    assert stored(site, "ana")[2][0] == "9,5; 9,5"
    assert fits_the_phone(page)


def test_a_student_hands_in_and_reaches_nothing_of_another(page, server, site, monkeypatch):
    release(site.course, "warm-up")
    mine, theirs = (site.course.handout(student, "warm-up") for student in ("ze", "s02"))
    for student in ("ze", "s02"):
        write_whole(site.course.feedback(student, "warm-up"), f"<p>Feedback for {student}</p>")
    store_handin(site.course, "ze", "warm-up", {"warm-up.ipynb": b"{}"}, None, "a zip that gives no times")
    other = Identity("student", "s02")
    attempt = exams.submit(site, other, exams.start(site, other, "midterm").id)
    assert page.request.get(f"{server.url}/files/handout/warm-up").status == 403

    page.goto(f"{server.url}/assignments")
    page.get_by_label("Access code").fill("0000-0000-0000-0000")
    page.keyboard.press("Enter")
    expect(page.locator(".gb-bad")).to_be_visible()
    page.get_by_label("Access code").fill(codes.export(site)["ze"].lower())
    button(page, "Sign in").click()
    expect(page.locator(".gb-who")).to_have_text(HOSTILE)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my notebook").click()
    assert download.value.path().read_bytes() == mine.read_bytes() != theirs.read_bytes()

    page.locator("input[type=file]").set_input_files(theirs)
    expect(page.get_by_text("NOT handed in")).to_be_visible()
    settled(page)
    page.locator("input[type=file]").set_input_files(mine)
    button(page, "Hand it in anyway").click()  # it has no answers
    expect(page.get_by_text("Received: version 2")).to_be_visible()
    expect(page.get_by_text(versions(site.course, "ze", "warm-up")[-1].digest)).to_be_visible()
    assert (site.course.submitted("ze", "warm-up") / "warm-up.ipynb").read_bytes() == mine.read_bytes()
    assert fits_the_phone(page)
    page.get_by_role("link", name="Read my feedback").click()
    expect(page.get_by_text("Feedback for ze")).to_be_visible()

    for address in (f"/exams?attempt={attempt.id}", f"/exams?results={attempt.id}", "/dashboard"):
        page.goto(server.url + address)
        expect(page.locator(".gb-warn:not(.gb-disconnected)")).to_be_visible()
        settled(page)
        expect(page.get_by_text(re.compile("score|Simulated|Solution", re.IGNORECASE))).to_have_count(0)

    page.get_by_role("link", name="Account").click()
    button(page, "Sign out").click()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    assert page.request.get(f"{server.url}/files/handout/warm-up").status == 403


def test_an_instructor_reads_the_class_and_adjusts_an_exam(page, server, site):
    ze = Identity("student", "ze")
    attempt = exams.start(site, ze, "final")
    exams.save(site, ze, attempt.id, 1, {parts(site, "ze", 1, "final")[0].name: "![i](/probe)<img src=/probe>"}, "en")
    (choice,) = parts(site, "ze", 2, "final")
    wrong = next(option.letter for option in choice.options if option.name != choice.key)
    exams.save(site, ze, attempt.id, 2, {choice.name: wrong}, "en")
    exams.submit(site, ze, attempt.id)

    def view(name, sign):
        """The last view's widgets stay on the page until the new one, which `sign` belongs to, is drawn whole."""
        page.locator(".st-key-view-en").get_by_text(name).click()
        expect(sign).to_be_visible()
        settled(page)

    sign_in(page, f"{server.url}/dashboard", codes.instructor(site, TEACHER.id))
    choose(page, "Exam or online homework", "final")
    rows = page.get_by_role("row").filter(has_text=HOSTILE)
    expect(rows).to_contain_text(["could not be read", re.compile(r"Finished2\s/\s20\s/\s2")])
    expect(page.get_by_text(re.compile("too few", re.IGNORECASE))).to_be_visible()
    assert fits_the_phone(page)
    view("Questions", page.get_by_role("cell", name="✓"))

    view("Attempts", page.get_by_role("textbox", name="Your answer"))
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("![i](/probe)<img src=/probe>")
    page.get_by_text("Override a mark").click()
    page.get_by_role("textbox", name="Points").fill("0,5")
    page.get_by_role("textbox", name="Reason").fill(HOSTILE)
    button(page, "Override").click()
    expect(page.get_by_text("Points: 0.5 / 2")).to_be_visible()

    view("Adjustments", page.get_by_role("textbox", name="Minutes"))
    choose(page, "Student", "s03")
    page.get_by_role("textbox", name="Minutes").fill("15")
    page.get_by_role("textbox", name="Reason").first.fill("Power cut")
    button(page, "Grant").click()
    expect(page.get_by_text("time limit becomes 1 h 15 min")).to_be_visible()
    assert exams.exam(site, Identity("student", "s03"), "final").minutes == 60
    button(page, "Confirm").dblclick(delay=30)
    expect(page.get_by_role("cell", name="Power cut")).to_be_visible()
    settled(page)
    expect(page.get_by_text("has been granted 15 min")).to_be_visible()
    page.reload()
    expect(page.get_by_role("cell", name="Power cut")).to_be_visible()
    settled(page)
    adjustments.void(site, TEACHER, "final", "rnn-parameter-count", "By a colleague, meanwhile")
    choose(page, "Question", "what-clipping-does")
    page.get_by_role("textbox", name="Reason").last.fill("Not taught")
    button(page, "Void").click()
    expect(page.get_by_text("this page was out of date")).to_be_visible()
    settled(page)
    choose(page, "Question", "what-clipping-does")
    page.get_by_role("textbox", name="Reason").last.fill("Not taught")
    button(page, "Void").click()
    expect(page.get_by_role("cell", name="Not taught")).to_be_visible()
    expect(page.get_by_role("cell", name=HOSTILE)).to_be_visible()
    assert [entry.action for entry in record.entries(site, TEACHER, "final")] == [
        "void",
        "void",
        "grant-time",
        "override",
    ]
    assert exams.exam(site, Identity("student", "s03"), "final").minutes == 75

    view("Mistakes", page.get_by_text(re.compile("Students: |No mistakes")).first)
    expect(page.locator(".st-key-exam-en")).to_have_count(0)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_guest_reads_the_guide_in_their_language(page, server, lang):
    page.goto(f"{server.url}/guide?lang={lang}")
    title = {"en": "Student's guide", "pt": "Guia do estudante", "zh": "学生指南"}[lang]
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    skip = {"en": "Skip to main content", "pt": "Ir para o conteúdo principal", "zh": "跳到主要内容"}[lang]
    expect(page.get_by_test_id("stSkipToContent")).to_have_text(skip)
    expect(page.get_by_role("row")).to_have_count(10)
    assert fits_the_phone(page)
