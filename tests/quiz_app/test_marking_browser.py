"""Each role's path through marking, reviews and requests, in Chromium, on each database."""

import shutil
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from benchmarks.site_driver import running
from grader._access import codes
from grader._access.identity import Identity
from grader._access.site import Site
from grader._quizzes import exams
from grader._review.marking import MarkingForm
from tests.grader.grading.helpers import points
from tests.grader.review.conftest import class_template, either_database, new_database  # noqa: F401
from tests.grader.review.helpers import EVA, HOSTILE, give, given, pile
from tests.quiz_app.helpers import Watch, button, chromium, saved, sign_in

pytestmark = pytest.mark.slow
DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 390, "height": 844}
EXAM = '[quizzes.final]\nquestions = ["som-explain-spaces"]\nresults = "after-attempt"\n'


@pytest.fixture
def site(either_database, class_template, tmp_path):  # noqa: F811
    root = shutil.copytree(class_template, tmp_path / "course")
    with (root / "course.toml").open("a", encoding="utf-8") as settings:
        settings.write(EXAM)
    with Site(root) as opened:
        yield opened


def check_layout(page):
    """The present screen fits a phone."""
    page.set_viewport_size(PHONE)
    page.wait_for_function("(main => main.scrollWidth <= main.clientWidth)(document.querySelector('.stMain'))")
    page.set_viewport_size(DESKTOP)


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def follow(page, name, then):
    page.get_by_role("link", name=name).first.click()
    shows(page, then)
    check_layout(page)


def press(page, *keys):
    expect(page.locator('.gb-staff[aria-busy="false"]')).to_be_attached()
    for key in keys:
        page.keyboard.press(key)


def test_every_roles_path(site):
    watch = Watch()
    with running(site.root) as server, chromium() as browser:
        context = browser.new_context(viewport=DESKTOP, reduced_motion="reduce")
        watch.attach(page := context.new_page())

        def enter(path, code):
            context.clear_cookies()
            sign_in(page, f"{server.url.rstrip('/')}/{path}", code)

        student_codes, rui = codes.issue(site), codes.staff(site, "assistant", "Rui")
        enter("marking", student_codes["dani"])
        shows(page, "Only instructors and assistants can see this.")
        enter("exams", student_codes["dani"])
        attempt = student_writes_the_exam(site, page)
        for closed in ("dashboard", "reviews"):
            enter(closed, rui)
            shows(page, "Only instructors can see this.")
        assistant_marks(site, page)
        enter("dashboard?view=assignments", codes.instructor(site, "Lima"))
        expect(page.get_by_role("row").last.get_by_role("cell").nth(1)).to_have_text("1")
        check_layout(page)
        page.get_by_role("link", name="Reviews").click()
        instructor_reviews(site, page)
        enter("assignments", student_codes["dani"])
        student_asks(page)
        enter("requests", rui)
        assistant_replies(site, page)
        enter("assignments", student_codes["dani"])
        shows(page, "The exercise went from")
        shows(page, "You are right.")
        check_layout(page)
        page.goto(f"{server.url.rstrip('/')}/exams?results={attempt.id}")
        shows(page, "The marker's comment: Name the grid.")
        check_layout(page)
    assert (watch.hosts, watch.faults) == ({"127.0.0.1"}, [])
    assert not [url for url in watch.urls if "probe" in url]


def student_writes_the_exam(site, page):
    dani = Identity("student", "dani")
    attempt = exams.start(site, dani, "final")
    page.goto(f"{page.url.partition('?')[0]}?attempt={attempt.id}")
    page.locator(".gb-field textarea").fill(HOSTILE)
    saved(page)
    check_layout(page)
    return exams.submit(site, dani, attempt.id)


def assistant_marks(site, page):
    follow(page, "Marking", "6 of 7 left")
    page.locator(".gb-list a").first.click()
    shows(page, "Model answer")

    # A colleague gets there first. Rui's entries outlast a reload, the conflict and a change of language.
    press(page, "1", "3", "c")
    page.keyboard.type("Say 2 more things.")
    first = page.url.rpartition("answer=")[2]
    student = next(each.student for each in pile(site).answers() if pile(site).handle(each) == first)
    give(pile(site, EVA), student, MarkingForm(("2",), comment="Too short."))
    page.reload()
    expect(page.locator("output")).to_have_text("2")
    press(page, "Enter")
    shows(page, "Not saved")
    shows(page, "Eva gave 1")
    check_layout(page)
    page.get_by_text("中文").click()
    shows(page, "Eva 给了 1")
    check_layout(page)
    page.get_by_text("Português").click()
    expect(page.get_by_label("Comentário para o estudante")).to_have_value("Say 2 more things.")
    check_layout(page)
    press(page, "Enter")
    shows(page, "Salvo: 2")
    assert given(pile(site))[student] == 2
    page.get_by_text("English").click()

    for count in range(3):
        expect(page.get_by_label("Comment for the student")).to_have_value("")
        shown = page.locator(".gb-panel h3").inner_text()
        press(page, "1", "p")
        if count == 0:  # a refused number is corrected where it stands
            press(page, "9", "Enter")
            shows(page, "Nothing was saved")
            press(page, "Backspace")
        page.keyboard.type(f"0,{count + 1}")
        check_layout(page)
        press(page, "Enter")
        shows(page, f"Saved: 1.{count + 1}")
        expect(page.get_by_text(shown)).to_have_count(0)
    shows(page, "wait for grading or for the instructor")
    before = given(pile(site))
    press(page, "e")
    page.get_by_label("Points of item 1").fill("0,5")
    check_layout(page)
    page.keyboard.press("Enter")
    shows(page, "Answers whose points changed: 5")
    assert given(pile(site)) == pytest.approx({student: earned - 0.5 for student, earned in before.items()})

    follow(page, "All questions", "1 of 1 left")
    page.locator(".gb-list a").last.click()
    shows(page, "<script>planted()")
    press(page, "1", "0", "c")
    page.keyboard.type("Name the grid.")
    press(page, "Control+Enter")
    shows(page, "Saved: 0")


def instructor_reviews(site, page):
    shows(page, "Held: 1")
    check_layout(page)
    follow(page, "Recurrent networks", "Helena Dias")
    follow(page, "Helena Dias", "look at this one")
    button(page, "Go to the cell in question ↓").click()
    expect(page.locator(".gb-pointed").first).to_be_in_viewport()
    page.get_by_text("Settle the whole mark").click()
    page.get_by_label("Final points").fill("1,5")
    button(page, "Settle").click()
    shows(page, "Settled by the instructor.")
    assert points(site.root)["held"] == 1.5
    page.go_back()
    follow(page, "Abel Nunes", "There is no notebook")
    page.get_by_label("New deadline").fill("2020-03-08")
    button(page, "Extend").click()
    shows(page, "Due 2020-03-08")
    follow(page, "Recurrent networks", "cannot see their feedback yet")
    button(page, "Grade the class").click()
    shows(page, "Already up to date: 7")
    button(page, "Publish feedback").click()
    shows(page, "Students can see their feedback.")


def choose_last_option(page):
    """The list closes if the page scrolls or is redrawn under it, so it may have to be opened again."""
    for _ in range(15):
        page.get_by_role("combobox").click()
        with suppress(PlaywrightTimeout):
            return page.get_by_role("option").last.click(timeout=4000)
    pytest.fail("the list never offered an option")


def student_asks(page):
    page.get_by_text("Ask for an exercise to be looked at again").click()
    choose_last_option(page)
    page.get_by_label("Your reason").fill(HOSTILE)
    check_layout(page)
    button(page, "Send the request").click()
    shows(page, "Waiting for a reply")


def assistant_replies(site, page):
    shows(page, "For Rui")
    check_layout(page)
    page.locator(".gb-list a").click()
    shows(page, "The student's reason")
    before = points(site.root)["dani"]
    press(page, "2", "c")
    page.keyboard.type("You are right.")
    check_layout(page)
    press(page, "Control+Enter")
    shows(page, "The reply was sent.")
    assert points(site.root)["dani"] == pytest.approx(before + 0.5)  # one point more, and half is lost for lateness
