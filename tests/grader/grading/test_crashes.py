import json
import os
import signal
import subprocess
import time

import pytest

from grader._homework.run import feedback, outputs, task
from grader._homework.run import grade as running
from grader._nbgrader import posting
from tests.grader.grading.helpers import GABARITO, HALF_RIGHT, RIGHT, hand_in, marks, page, points, sql, stock_totals


def start(root):
    command = [*GABARITO, "grade", "hw", "--json", "--jobs", "1"]
    return subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_a_killed_run_keeps_its_marks_and_two_runs_at_once_complete_the_rest(ungraded):
    expected = {"ana": 8, "bo": 2, "cy": 8}
    for number in range(8):
        hand_in(ungraded, f"s{number}", f"import time; time.sleep(0.2)\n{RIGHT}")
        expected[f"s{number}"] = 8
    with start(ungraded) as killed:
        while not (ungraded / "feedback/cy/hw/p1.html").exists():
            assert killed.poll() is None, killed.stderr.read()
            time.sleep(0.01)
        killed.kill()
    kept = points(ungraded)
    assert (kept["ana"], kept["bo"], kept["s7"]) == (8, 2, "unmarked")
    reports = [json.loads(process.communicate(timeout=300)[0]) for process in [start(ungraded), start(ungraded)]]
    first, second = sorted(report["graded"] for report in reports)
    assert first == 0 and 1 <= second <= 8
    assert stock_totals(ungraded) == expected
    assert sql(ungraded, "select count(*) from grade") == [(3 * 11,)]


@pytest.mark.parametrize(
    ("module", "step"), [(running, "write_autograded"), (outputs, "write_whole"), (feedback, "write_feedback")]
)
def test_stopping_between_any_two_writes_is_made_good(graded, run, gabarito, monkeypatch, module, step):
    def full_disk(*_):
        raise OSError("No space left on device")

    hand_in(graded, "ana", HALF_RIGHT)
    with monkeypatch.context() as patch:
        patch.setattr(module, step, full_disk)
        assert "No space" in gabarito("grade", "hw", "--jobs", "1", cwd=graded, expect=2).err
    assert points(graded)["ana"] == 2
    run()
    assert stock_totals(graded)["ana"] == 2
    assert "return 4" in (graded / "autograded/ana/hw/p1.ipynb").read_text() and "return 4" in page(graded, "ana")


def test_a_dying_worker_costs_one_retry_and_never_the_class(ungraded, run, monkeypatch, tmp_path):
    mark_submission = task.mark_submission

    def deadly(job, sandbox):
        if job.student == "ana" or not (tmp_path / "died once").exists():
            if job.student == "bo":
                (tmp_path / "died once").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return mark_submission(job, sandbox)

    monkeypatch.setattr(posting, "BATCH", 1)
    with monkeypatch.context() as patch:
        patch.setattr(task, "mark_submission", deadly)
        run()
        assert points(ungraded) == {"ana": "needs-review", "bo": 2, "cy": "unmarked", "di": "missing"}
        assert "died" in marks(ungraded)["ana"].reason
    assert run()["graded"] == 1
    with monkeypatch.context() as patch:
        patch.setattr(task, "mark_submission", deadly)
        assert "keeps the earlier mark" in run("--force", "--student", "ana")["warnings"][0]
    assert points(ungraded)["ana"] == stock_totals(ungraded)["ana"] == 8


def test_a_page_that_cannot_be_drawn_costs_no_mark(graded, run, monkeypatch):
    (graded / "course.toml").write_text('language = "pt"')
    with monkeypatch.context() as patch:
        patch.setattr(task, "feedback_page", lambda *_: 1 / 0)
        assert "no feedback page" in run()["warnings"][0]
    assert points(graded)["ana"] == 8 and not (graded / "feedback/ana/hw/p1.html").exists()
    assert run()["graded"] == 0 and (graded / "feedback/ana/hw/p1.html").exists()
