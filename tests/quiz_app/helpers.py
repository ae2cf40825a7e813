import contextlib
import os
import shutil
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from grader._access import codes
from grader._access.identity import Identity
from grader._access.site import Site
from grader._admin.create import create_course
from grader._course.files import write_whole
from grader._course.roster import Student, write_roster
from grader._quizzes import draw, exams
from grader._store.tables import grants

HOSTILE = "Zé **bold** [link](http://127.0.0.1:9/a) ![i](/probe) <img src=/probe><b>x</b> $x$ :red[y]"
NAMES = {"ana": "Ana Souza", "ze": HOSTILE} | {f"{k}{n:02}": f"Simulated {k}{n}" for k in "spt" for n in range(9)}
EXAMS = """
[quizzes.midterm]
title = "Midterm"
questions = ["rnn-parameter-count", "what-clipping-does", "som-update"]
shuffle = false
minutes = 60
results = "after-attempt"

[quizzes.final]
questions = ["rnn-parameter-count", "what-clipping-does"]
shuffle = false
minutes = 60
results = "never"

[quizzes.own]
questions = ["colour"]

[quizzes.flash]
questions = ["rnn-parameter-count"]
minutes = 0.05

[quizzes.week]
questions = ["rnn-parameter-count"]
minutes = 10080

[assignments.warm-up]
exercises = ["rnn-parameter-count"]
publish_feedback = true
"""
COLOUR = "# Colour\n## prompt\nWhich?\n## option red\nRed\n## option green\nGreen\n## solution\nRed.\n"
TEACHER = Identity("instructor", "Instructor", "Instructor")
FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
PATIENCE = 60_000  # ms


def make_site(root):
    create_course(root)
    with (root / "course.toml").open("a", encoding="utf-8") as settings:
        settings.write(EXAMS)
    write_whole(root / "exercises/colour/question.toml", 'options = ["red", "green"]\nright = "red"')
    write_whole(root / "exercises/colour/en.md", COLOUR)
    write_roster(root, [Student(id_, name) for id_, name in NAMES.items()])
    site = Site(root)
    codes.issue(site)
    return site


def parts(site, student, number, quiz="midterm"):
    return draw.draw_questions(site.course, quiz, student)[number - 1].variant.parts


def stored(site, student, quiz="midterm"):
    """Every answer in the store, question by question."""
    attempt = exams.exam(site, Identity("student", student), quiz).attempts[-1]
    reviews = exams.review(site, TEACHER, attempt.id, "en")
    return [[each.answer for each in review.question.fields] for review in reviews]


def run_out_of_time(site, student):
    """Leaves them a millisecond of the midterm's hour."""
    with site.store.writing(student) as db:
        db.execute(grants.insert(), {"quiz": "midterm", "student": student, "minutes": 1 / 60_000 - 60})


@contextlib.contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*FLAGS.split(), "--disable-sync"])
        yield browser
        browser.close()


@dataclass
class Watch:
    """Every address that the pages asked for, and every error or blocked request that they reported."""

    urls: list = field(default_factory=list)
    faults: list = field(default_factory=list)

    def attach(self, page):
        page.set_default_timeout(PATIENCE)
        page.on("request", lambda request: self.urls.append(request.url))
        page.on("websocket", lambda socket: self.urls.append(socket.url))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text))

    @property
    def hosts(self):
        return {urlsplit(url).hostname for url in self.urls if not url.startswith(("data:", "blob:"))}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def sign_in(page, url, code):
    page.goto(url)
    page.get_by_label("Access code").fill(code)
    page.keyboard.press("Enter")
    expect(page.locator(".gb-who")).not_to_be_empty()


def settled(page):
    expect(
        page.locator('[data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]')
    ).to_be_attached()


def start(page, url, site, student, quiz="midterm"):
    sign_in(page, f"{url}/exams", codes.export(site)[student])
    page.locator(f'[data-exam="{quiz}"] button').click()
    expect(page.locator(".gb-sheet")).to_be_visible()


def go(page, number):
    page.locator(".gb-jumps button").nth(number - 1).click()


def saved(page):
    expect(page.get_by_text("✓ Saved at")).to_be_visible()
