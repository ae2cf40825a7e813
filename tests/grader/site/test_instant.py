"""Marks on upload, with the real workers and sandbox. The test turns the worker's loop itself."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest
from filelock import FileLock
from starlette.applications import Starlette
from starlette.testclient import TestClient

from grader._access import sessions
from grader._course.editing import set_setting
from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.issued import read_issued
from grader._course.roster import withdraw
from grader._homework import own_marks, uploads
from grader._homework.assignment import Assignment
from grader._homework.decision_log import Settle
from grader._homework.decisions import decide
from grader._homework.release import release
from grader._homework.run.grade import grade
from grader._homework.run.on_upload import UploadMarker
from grader._homework.run.sandbox_setup import sandbox_setup
from grader._homework.run.warm_workers import ClusterWorkers, LocalWorkers
from grader._homework.stoppages import is_stopped, write_stoppages
from grader._marks.assessments import assessments
from grader._review import requests
from quiz_app._handin.routes import handin_routes
from tests.grader.grading import helpers as plain
from tests.grader.sandbox.helpers import needs_sandbox
from tests.grader.site.helpers import ANA, BIA, SITE_URL, TEACHER, browser, configure, outcome

pytestmark = needs_sandbox
TABLE = '[assignments.hw]\nexercises = ["product"]\ndue = 2027-03-01T10:00:00\ninstant_feedback = 2\n'
PUBLISHED = TABLE + "publish_feedback = true\ntake_requests = true\n"


class Counting(LocalWorkers):
    def __init__(self, course):
        super().__init__(sandbox_setup(course, confined=True), 1)
        self.started = []

    def start(self, task):
        self.started += [task.job.student] if task.job.student else []
        super().start(task)


@pytest.fixture(autouse=True)
def released(site):
    configure(site, TABLE)
    release(site.course, "hw")


@pytest.fixture
def marker(site):
    with closing(Counting(site.course)) as workers:
        yield UploadMarker(workers, print)


def catch_up(site, marker):
    marker._next_look = 0
    marker.step(site.course)
    while not marker.is_idle:
        marker.step(site.course)


def key(site, who=ANA):
    return site.course.bank.restore(read_issued(site.root, "hw", who.id).variants[0]).parts[0].key


def notebook(site, code, who=ANA, added=()):
    handout = json.loads(uploads.handout(site, who, "hw").content)
    next(cell for cell in handout["cells"] if cell["id"] == "product-answer")["source"] = code
    handout["cells"] += [{"cell_type": "code", "metadata": {}, "source": each, "outputs": []} for each in added]
    return json.dumps(handout).encode()


def upload(site, code, who=ANA, added=()):
    site.now.advance(0.1)
    return uploads.hand_in(site, who, "hw", notebook(site, code, who, added))


def rows(site, who=ANA):
    return [(row.state, row.points) for row in own_marks.standing(site, who, "hw").rows]


def mark(site, who=ANA):
    return assessments(site.course, site.now(), site)[0].mark_of(who.id)


def all_that_is_shown(site, who):
    """Without the version's own receipt, which says nothing of its mark."""
    pages = [browser(site, who).get(f"/files/feedback/hw{path}").text for path in ("", "/1", "/2", "/3")]
    [assessment] = assessments(site.course, site.now(), site)
    return rows(site, who), pages, assessment.is_published(who.id), requests.own_requests(site, who, "hw", "en")


def test_each_upload_is_marked_once_and_its_page_names_its_version(site, marker):
    upload(site, f"x = {key(site) / 37.5 + 37.5}")
    assert rows(site) == [("marking", None)]
    catch_up(site, marker)
    upload(site, f"x = {key(site)}")
    stale = own_marks.feedback(site, ANA, "hw").content.decode()
    assert "You added." in stale and "version 1" in stale and "version 2 has replaced it" in stale
    catch_up(site, marker)
    assert rows(site) == [("automatic", 0), ("automatic", 1)] and mark(site).points == 1
    assert own_marks.standing(site, ANA, "hw").tries_left == 0
    assert "It is the version that counts." in own_marks.feedback(site, ANA, "hw").content.decode()
    assert browser(site, BIA).get("/files/feedback/hw/1").status_code == 404
    catch_up(site, UploadMarker(marker.workers, print))  # as after a restart
    assert marker.workers.started == ["ana", "ana"]
    assert grade(site.course, "hw").graded == 0


@pytest.mark.parametrize("table", [TABLE, PUBLISHED], ids=["unpublished", "published"])
def test_past_the_limit_right_wrong_and_held_look_the_same(site, marker, table):
    configure(site, table)
    for code in ("x = 1", "x = 2"):
        upload(site, code)
        catch_up(site, marker)
    shown, marks = [], []
    for code, added in ((f"x = {key(site)}", ()), ("x = 3", ()), ("x = 4", [f"x = {key(site)}", "x = 5"])):
        upload(site, code, added=added)
        catch_up(site, marker)
        listed, pages, published, asking = all_that_is_shown(site, ANA)
        pages = [re.sub(r"version \d has", "", page) for page in pages]
        shown.append(([row for row in listed if row[0] != "none"], pages, published, asking))
        marks.append((mark(site).status, mark(site).points))
    assert marks == [("graded", 1), ("graded", 0), ("needs-review", None)]
    assert shown[0] == shown[1] == shown[2]
    assert shown[0][0] == [("automatic", 0), ("automatic", 0), ("hidden", None)] and not shown[0][2]


def test_publishing_shows_the_last_mark_after_the_deadline_and_gives_no_more_tries(site, clock):
    configure(site, PUBLISHED.replace("= 2\n", "= 1\n"))
    upload(site, "x = 1")
    grade(site.course, "hw")  # the command counts tries as the worker does
    assert rows(site) == [("final", 0)]
    clock.advance(120)
    upload(site, f"x = {key(site)}")
    assert outcome(upload, site, "x = 3") == "last-try-used"
    grade(site.course, "hw")
    assert rows(site) == [("automatic", 0), ("final", 1)]
    assert assessments(site.course, site.now(), site)[0].is_published("ana")


def test_a_page_on_upload_shows_no_key_no_decision_and_no_right_guess(site, marker):
    configure(site, TABLE.replace("2027", "2020") + "publish_solutions = true")
    upload(site, "x = 1", added=["x = 2", f"x = {key(site)}", "x = 3"])
    catch_up(site, marker)
    assert re.search(r"cell \d+ of", mark(site).reason)
    seen = Assignment.open(site.course, "hw").record("ana").version()
    decide(site.course, "hw", "ana", Settle(0.5), who="Lima", why="A private note", seen=seen)
    grade(site.course, "hw")
    assert b"The working gives" in site.course.feedback("ana", "hw").read_bytes()
    page = own_marks.feedback(site, ANA, "hw").content.decode()
    assert "may not have been read" in page and not re.search(r"cell \d+ of|The working gives|A private note", page)
    assert rows(site) == [("held", None)]


def test_the_lock_is_free_while_code_runs_and_a_replaced_version_uses_no_try(site, marker):
    upload(site, "import time; time.sleep(0.5); x = 1")
    while not marker.workers.started:
        marker.step(site.course)
    with FileLock(site.root / "results/hw/.lock", timeout=0):
        upload(site, f"x = {key(site)}")
    catch_up(site, marker)
    assert rows(site)[-1] == ("automatic", 1) and mark(site).points == 1
    assert own_marks.standing(site, ANA, "hw").tries_left == 2 - [state for state, _ in rows(site)].count("automatic")


def test_a_hand_in_that_keeps_failing_waits_longer_each_time_and_holds_back_nobody(site, marker):
    upload(site, "x = 1")
    upload(site, "x = 1", BIA)
    write_whole(site.root / "history/ana/hw/marks.json", "damaged")
    catch_up(site, marker)
    assert rows(site, BIA) == [("automatic", 0)] and "damaged" in marker.failures["hw", "ana"].why
    write_stoppages(site.course, marker.stoppages)
    upload(site, "x = 2", BIA)
    assert rows(site, BIA)[-1] == ("marking", None) and is_stopped(site.course, "hw", "ana")
    first = marker.failures["hw", "ana"]
    marker.failures["hw", "ana"] = type(first)(first.why, first.pause, until=0)
    catch_up(site, marker)
    assert marker.failures["hw", "ana"].pause >= 2 * first.pause
    (site.root / "history/ana/hw/marks.json").unlink()
    marker.failures["hw", "ana"] = type(first)(first.why, first.pause, until=0)
    catch_up(site, marker)
    assert rows(site) == [("automatic", 0)] and not marker.failures


def test_a_version_is_being_marked_until_its_result_is_stored(site, marker):
    configure(site, PUBLISHED)
    upload(site, "x = 1")
    catch_up(site, marker)
    result, page = site.root / "results/hw/ana.json", site.course.feedback("ana", "hw")
    earlier = {path: path.read_bytes() for path in (result, page)}
    upload(site, f"x = {key(site)}")
    catch_up(site, marker)
    for path, content in earlier.items():  # as just after the version's points are written
        path.write_bytes(content)
    assert rows(site)[-1] == ("marking", None)
    catch_up(site, UploadMarker(marker.workers, print))
    assert rows(site) == [("automatic", 0), ("final", 1)]


def test_an_untouched_handout_uses_a_try_only_once_confirmed(site):
    handout = uploads.handout(site, ANA, "hw").content
    assert outcome(uploads.hand_in, site, ANA, "hw", handout) == "untouched-uses-a-try" and rows(site) == []
    assert uploads.hand_in(site, ANA, "hw", handout, confirmed=True).version == 1


def test_a_hand_in_whose_run_was_killed_is_marked_after_the_restart_and_uses_one_try(site, marker):
    upload(site, f"import time; time.sleep(0.5); x = {key(site)}")
    with closing(Counting(site.course)) as workers:
        killed = UploadMarker(workers, print)
        while not workers.started:
            killed.step(site.course)
    assert rows(site) == [("marking", None)]
    catch_up(site, marker)
    assert rows(site) == [("automatic", 1)] and own_marks.standing(site, ANA, "hw").tries_left == 1


@pytest.mark.slow
def test_a_plain_nbgrader_hand_in_is_marked_as_it_arrives(tmp_path):
    plain.make_course(root := tmp_path / "plain")
    write_whole(root / "course.toml", "[assignments.hw]\ninstant_feedback = 1\n")
    plain.hand_in(root, "di", plain.RIGHT)
    with closing(Counting(course := Course.open(root))) as workers:
        catch_up(SimpleNamespace(course=course), UploadMarker(workers, print))
    assert plain.points(root)["di"] == 8 and grade(course, "hw").graded == 0


def test_without_instant_feedback_marks_are_listed_once_published(site):
    table = TABLE.replace("instant_feedback = 2\n", "")
    configure(site, table)
    for code in (f"x = {key(site)}", "x = 1"):
        upload(site, code)
        grade(site.course, "hw")
    assert rows(site) == [("none", None), ("waiting", None)]
    configure(site, table + "publish_feedback = true")
    upload(site, "x = 2")
    assert rows(site) == [("automatic", 1), ("automatic", 0), ("waiting", None)]
    page = own_marks.feedback(site, ANA, "hw").content.decode()
    assert "on version 2" in page and "version 3 has replaced it" in page


def test_the_upload_route_takes_only_a_students_own_file_from_this_site(either_database, site):
    def client(who):
        cookies = {sessions.cookie_name(site): sessions.open_session(site, who)} if who else None
        return TestClient(Starlette(routes=handin_routes(site)), SITE_URL, cookies=cookies)

    def post(who, content, name="hw", origin=SITE_URL):
        return client(who).post(f"/api/assignments/{name}", content=content, headers={"Origin": origin})

    own = notebook(site, "x = 1")
    assert [post(who, own).status_code for who in (None, TEACHER, BIA)] == [403, 403, 422]
    assert post(ANA, own, origin="https://other.test").status_code == 403
    assert post(ANA, own, name="other").json()["reason"] == "no-assignment"
    assert post(ANA, own + b" " * uploads.MAX_BYTES).json()["reason"] == "file-too-large"
    assert not (site.root / "submitted").exists()
    assert "version 1" in post(ANA, own).json()["message"]
    assert [client(who).get("/api/assignments/hw").json().get("marking") for who in (ANA, BIA, None)] == [
        True,
        False,
        None,
    ]


@pytest.mark.slow
def test_a_cluster_marks_uploads(site):
    from distributed import LocalCluster

    with (
        LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        closing(ClusterWorkers(sandbox_setup(site.course, confined=True), cluster.scheduler_address)) as workers,
    ):
        upload(site, f"x = {key(site)}")
        catch_up(site, UploadMarker(workers, print))
    assert rows(site) == [("automatic", 1)]


def test_the_instructor_is_warned_of_a_question_that_an_exam_shares_and_of_no_deadline(site):
    listed = '["product", "f1", "explain-weight-sharing"]'  # nobody is told at once whether an essay is right
    table = f"[assignments.two]\nexercises = {listed}\ninstant_feedback = 1\npublish_feedback = true\n"
    configure(site, f"{table}[quizzes.exam]\nquestions = {listed}")
    release(site.course, "two")
    shared, undated = grade(site.course, "two").warnings
    assert "answer to f1 is right, and the exam exam" in shared and "no `due` date" in undated


@pytest.mark.slow
def test_the_settings_and_the_roster_can_be_changed_while_the_worker_runs(site):
    def change_both():
        set_setting(site.course, ("assignments", "hw"), "publish_feedback", True)
        withdraw(site.root, [BIA.id], undo=False, who="Lima", why="")

    command = [sys.executable, "-m", "grader._admin.worker", str(site.root)]
    with (
        ThreadPoolExecutor() as pool,
        subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as worker,
    ):
        assert worker.stderr.readline() == "Uploads are marked as they arrive.\n"
        pool.submit(change_both).result(timeout=20)
    course = Course.open(site.root)
    assert course.settings.assignment("hw").publish_feedback and BIA.id not in course.roster
