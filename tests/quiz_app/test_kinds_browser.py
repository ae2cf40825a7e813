"""Select all, ordering and short text in Chromium: an exam, its review and statistics, and practice."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.site_driver import running
from grader._access import codes
from grader._access.identity import Identity
from grader._access.site import Site
from grader._admin.create import create_course
from grader._course.files import write_whole
from grader._course.roster import Student, write_roster
from grader._quizzes import draw, exams, statistics
from tests.quiz_app.helpers import TEACHER, button, chromium, go, saved, start

pytestmark = pytest.mark.slow

EXERCISES = Path(__file__).parents[2] / "examples/course/exercises"
EXAM = """
[quizzes.ideas]
questions = ["overfitting", "model-selection", "name-the-method"]
shuffle = false
minutes = 60
results = "after-attempt"
"""
# A tick is kept in the tab once the server has answered it.
BOTH_TICKS_KEPT = """async () => {
  for (let n = 0; n < 600 && !/"[a-d], [a-d]"/.test(Object.values(sessionStorage).join()); n++)
    await new Promise((wake) => setTimeout(wake, 100));
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = create_course(tmp_path_factory.mktemp("course")).root
    write_whole(root / "course.toml", (root / "course.toml").read_text("utf-8") + EXAM)
    for name in ("overfitting", "model-selection", "name-the-method"):
        shutil.copytree(EXERCISES / name, root / "exercises" / name)
    for name, original in {"ticks": "overfitting", "steps": "model-selection"}.items():
        question = shutil.copytree(EXERCISES / original, root / "exercises" / name) / "question.toml"
        write_whole(question, f'topic = "{name}"\n{question.read_text("utf-8")}')
    write_roster(root, [Student("ana", "Ana")])
    with Site(root) as made:
        codes.issue(made)
        yield made


@pytest.fixture(scope="module")
def server(site):
    with running(site.root) as started:
        yield started


@pytest.fixture(scope="module")
def context():
    with chromium() as browser:
        yield browser.new_context(viewport={"width": 700, "height": 900}, reduced_motion="reduce")


def test_an_exam_keeps_marks_and_counts_each_kind(context, server, site):
    page = context.new_page()
    start(page, server.url, site, "ana", "ideas")
    for text in ("Collecting more", "Penalising", "Adding polynomial"):
        page.get_by_label(text).check()
    saved(page)
    page.reload()
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(3)
    go(page, 2)
    order = draw.draw_questions(site.course, "ideas", "ana")[1].variant.parts[0].order
    letters = ["abcd"[order.index(name)] for name in ("scale", "split", "tune", "test")]
    page.get_by_role("textbox").fill(" ".join(letters))
    expect(page.get_by_text(" → ".join(letters))).to_be_visible()
    go(page, 3)
    page.get_by_role("textbox").fill("LASSO")
    saved(page)
    exams.submit(site, Identity("student", "ana"), 1)

    report = statistics.exam_report(site, TEACHER, "ideas")
    assert report.progress[0].points == pytest.approx(1 / 2 + 2 / 3 + 1, abs=1e-3)
    counted = [[(option.right, option.count) for option in question.options] for question in report.questions]
    assert counted == [[(True, 1), (True, 1), (False, 1), (False, 0)], [], []]
    page.goto(f"{server.url}/exams?results=1")
    expect(page.get_by_text("More features let the model")).to_be_visible()
    expect(page.get_by_text("the test examples take part")).to_be_attached()


def test_practice_keeps_ticks_and_diagnoses_them(context, server):
    page = context.new_page()
    page.goto(f"{server.url}/topics?topic=ticks")
    for text in ("Collecting more", "Training for more"):
        page.get_by_text(text).click()
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(2)
    page.evaluate(BOTH_TICKS_KEPT)
    page.reload()
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(2)
    button(page, "Check").click()
    expect(page.get_by_text("Right answer")).to_be_visible()
    expect(page.get_by_role("checkbox", checked=True, disabled=True)).to_have_count(2)

    page.goto(f"{server.url}/topics?topic=steps")
    page.get_by_role("textbox").fill("a b")
    expect(page.get_by_text("each of these letters once")).to_be_visible()
