"""In Chromium, a course without the built-in unit shows its figures in practice, exams, marking and feedback."""

import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.site_driver import running
from grader._access import codes
from grader._access.identity import Identity
from grader._access.site import Site
from grader._admin.create import create_course
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.roster import Student, write_roster
from grader._homework.release import release
from grader._homework.run.grade import grade
from grader._quizzes import exams
from tests.grader.sandbox.helpers import needs_sandbox
from tests.quiz_app.helpers import chromium, saved, sign_in, start
from tests.test_example_course import EXAMPLE

pytestmark = [pytest.mark.slow, needs_sandbox]

SETTINGS = """
[assignments.data]
exercises = ["reading-a-u-matrix", "best-shop", "explain"]
[quizzes.final]
questions = ["explain"]
results = "after-attempt"
"""
EXPLAIN = """from assignments import Exercise, Written
exercise = Exercise(answer=Written(), figures={"bars": lambda _, figure: figure.subplots().bar(["a", "b"], [1, 2])})
"""
WORDS = "# Bars\n## prompt\nExplain.\n\n![Two bars](bars)\n## solution\nOne is taller.\n## rubric\n1 point for that.\n"


@pytest.fixture
def site(tmp_path):
    root = create_course(tmp_path / "course", empty=True).root
    write_whole(root / "course.toml", (root / "course.toml").read_text("utf-8") + SETTINGS)
    for name in ("k-means-step", "best-shop"):
        shutil.copytree(EXAMPLE / "exercises" / name, root / "exercises" / name)
    write_whole(root / "exercises/explain/exercise.py", EXPLAIN)
    write_whole(root / "exercises/explain/en.md", WORDS)
    write_roster(root, [Student("ana", "Ana")])
    course = Course.open(root)
    release(course, "data")
    answered = course.solution("ana", "data").read_text("utf-8").replace("n_clusters = ", "n_clusters = 1 + ")
    write_whole(course.submitted("ana", "data") / "data.ipynb", answered.replace("explain -->", "explain --> Taller."))
    grade(course, "data")
    with Site(root) as made:
        yield made


def shows_figure(page, alt):
    figure = page.get_by_alt_text(alt).first
    expect(figure).to_be_visible()
    width, box = figure.evaluate("image => image.decode().then(() => image.naturalWidth)"), figure.bounding_box()
    assert width > 400 and box["width"] > 250 and box["x"] + box["width"] <= page.viewport_size["width"]


def test_each_page_shows_the_figure_on_a_phone(site):
    with running(site.root) as server, chromium() as browser:
        context = browser.new_context(viewport={"width": 390, "height": 844}, reduced_motion="reduce")
        page, url = context.new_page(), server.url.rstrip("/")
        page.goto(url)
        expect(page.get_by_role("heading", name="clustering")).to_be_visible()
        expect(page.locator(".st-key-menu a")).to_have_count(3)  # topics, the guide, and signing in
        page.get_by_role("button", name="Practise").click()
        shows_figure(page, "Dots at")

        codes.issue(site)
        start(page, server.url, site, "ana", "final")
        shows_figure(page, "Two bars")
        page.get_by_role("textbox").fill("One is taller.")
        saved(page)
        ana = Identity("student", "ana")
        exams.submit(site, ana, exams.start(site, ana, "final").id)

        page.goto(f"{url}/assignments")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download my notebook").click()
        assert sorted(zipfile.ZipFile(download.value.path()).namelist()) == ["data.ipynb", "prices.csv", "sales.csv"]

        context.clear_cookies()
        sign_in(page, f"{url}/marking", codes.instructor(site, "Lima"))
        for place in range(2):  # the assignment's question, and the exam's
            page.goto(f"{url}/marking")
            page.get_by_role("link", name="Bars").nth(place).click()
            expect(page.get_by_alt_text("Two bars")).to_be_attached()
            page.locator("details").evaluate_all("all => all.forEach(each => { each.open = true })")
            shows_figure(page, "Two bars")

        page.goto(site.course.feedback("ana", "data").as_uri())
        shows_figure(page, "A light grid")
