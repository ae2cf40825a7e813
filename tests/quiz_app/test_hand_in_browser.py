"""Handing in, in Chromium, against `gabarito quiz` and the worker that it starts."""

import json
import os
import subprocess
import sys
import time
from datetime import UTC, datetime

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.site_driver import running
from grader._access import codes
from grader._access.site import Site
from grader._admin.simulation import simulated_notebook
from grader._course.editing import set_setting
from grader._course.handins import store_handin, versions
from grader._course.issued import read_issued
from grader._homework import own_marks
from grader._homework.release import release
from grader._homework.stoppages import read_stoppages
from tests.grader.sandbox.helpers import needs_sandbox
from tests.grader.site.helpers import ANA, make_course
from tests.quiz_app.helpers import Watch, button, chromium, sign_in

pytestmark = [pytest.mark.slow, needs_sandbox]


@pytest.fixture
def site(tmp_path):
    table = '[assignments.hw]\ntitle = "First"\nexercises = ["product", "f1"]\ninstant_feedback = 2\n'
    with Site(make_course(tmp_path / "course", table)) as opened:
        release(opened.course, "hw")
        codes.issue(opened)
        yield opened


def notebook(site, effort, ending=""):
    return (json.dumps(simulated_notebook(site.course, read_issued(site.root, "hw", "ana"), effort)) + ending).encode()


def worker_of(server):
    children = psutil.Process(server.command.pid).children()
    return next(child for child in children if "grader._admin.worker" in child.cmdline())


def test_a_student_always_knows_what_counts(site):
    with running(site.root) as server, chromium() as browser:
        page, watch = browser.new_page(viewport={"width": 375, "height": 800}), Watch()
        watch.attach(page)
        sign_in(page, f"{server.url}/assignments", codes.export(site)["ana"])
        counted, outcome = page.locator(".gb-counts"), page.locator(".gb-outcome")

        def choose(name, content):
            page.locator("input[type=file]").set_input_files(
                {"name": name, "mimeType": "text/plain", "buffer": content}
            )

        expect(page.get_by_text("2 of 2 left")).to_be_visible()
        choose("unsaved.ipynb", notebook(site, "blank"))
        expect(outcome).to_contain_text("It would use up one of your tries")
        button(page, "Do not hand it in").click()
        choose("<b>first.ipynb", notebook(site, "partly right"))
        expect(outcome).to_contain_text("<b>first.ipynb Received: version 1")
        expect(counted).to_contain_text("1 / 2")

        choose("large.ipynb", notebook(site, "right", " " * 22_000_000))
        expect(outcome).to_contain_text("large.ipynb was NOT handed in. This file is over 20 MB")
        page.context.set_offline(True)
        choose("cut.ipynb", notebook(site, "right"))
        expect(outcome).to_contain_text("cut.ipynb was NOT confirmed")
        expect(page.locator(".gb-good")).to_have_count(0)
        page.context.set_offline(False)
        choose("handout.ipynb", notebook(site, "blank"))
        button(page, "Do not hand it in").click()
        assert len(versions(site.course, "ana", "hw")) == 1

        worker_of(server).kill()
        choose("cut.ipynb", notebook(site, "right"))
        expect(counted).to_contain_text("Version 2")
        expect(counted).to_contain_text("2 / 2")
        choose("handout.ipynb", notebook(site, "blank"))
        button(page, "Hand it in anyway").click()
        expect(counted).to_contain_text("your tries are used up")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.get_by_role("link", name="Read my feedback").click()
        expect(page.locator("#version")).to_contain_text("version 3 has replaced it")
        assert not watch.faults
        family = [worker_of(server), *worker_of(server).children(recursive=True)]
    _, alive = psutil.wait_procs(family, timeout=60)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_a_student_is_told_before_handing_in_that_it_would_be_late(site):
    with running(site.root) as server, chromium() as browser:
        page = browser.new_page()
        sign_in(page, f"{server.url}/assignments", codes.export(site)["ana"])
        expect(page.get_by_text("2 of 2 left")).to_be_visible()
        expect(page.get_by_text("The deadline has passed")).to_have_count(0)
        set_setting(site.course, ("assignments", "hw"), "due", datetime(2020, 3, 1, 12, tzinfo=UTC))
        page.reload()
        expect(page.get_by_text("The deadline has passed")).to_be_visible()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_of_two_workers_one_marks_and_the_other_takes_over(site, tmp_path):
    logs = [tmp_path / "first.log", tmp_path / "second.log"]

    def start(log):
        with log.open("w") as errors:
            command = [sys.executable, "-m", "grader._admin.worker", site.root]
            return subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors)

    def marked(effort, points):
        store_handin(site.course, "ana", "hw", {"hw.ipynb": notebook(site, effort)}, site.now(), "collected")
        wait_until(lambda: own_marks.standing(site, ANA, "hw").rows[-1].points == points)

    with start(logs[0]) as first:
        wait_until(lambda: "are marked" in logs[0].read_text())
        with start(logs[1]):
            marked("partly right", 1)
            assert logs[1].read_text() == ""
            first.kill()
            marked("right", 2)


def test_without_a_sandbox_it_says_so_and_runs_nothing(site, tmp_path):
    """In a process whose kernel answers that it has no Landlock."""
    without_landlock = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execv(sys.executable, [sys.executable, "-m", "grader._admin.worker", sys.argv[1]])
"""
    store_handin(site.course, "ana", "hw", {"hw.ipynb": notebook(site, "right")}, site.now(), "site")
    with subprocess.Popen([sys.executable, "-c", without_landlock, os.fspath(site.root)], stdin=subprocess.PIPE):
        wait_until(lambda: read_stoppages(site.course))
    assert "no sandbox" in read_stoppages(site.course)[0].why
    standing = own_marks.standing(site, ANA, "hw")
    assert standing.stopped and standing.rows[-1].state == "waiting"
    assert not list(site.root.glob("results/hw/*.json"))
