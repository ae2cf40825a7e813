"""What one part of the course does to another: requests, new hand-ins, fixed exercises, deadlines and backups."""

import shutil
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from grader._access.identity import Identity
from grader._admin.backup import back_up, restore
from grader._course.editing import set_setting
from grader._course.folder import Course
from grader._course.locks import locked
from grader._homework import own_marks
from grader._homework.assignment import Assignment
from grader._homework.run.grade import Options, grade
from grader._review import requests
from grader._review.marking import MarkingForm
from quiz_app._handin.versions import versions_html
from quiz_app._visit import Visit
from tests.grader.grading.helpers import points
from tests.grader.review.helpers import COUNT, LATE, SAME, TEACHER, give, hand_in, pile, regrade
from tests.grader.review.test_reviews import ANA, DANI, asked, review

pytestmark = pytest.mark.slow


def grant_request(site, extra):
    handle = asked(site, ANA, COUNT)
    seen = requests.received_one(site, TEACHER, handle).opened().version
    requests.answer(site, TEACHER, handle, "Half is fair.", MarkingForm(extra=extra), seen)


def test_points_given_on_request_are_confirmed_on_the_site_after_a_new_hand_in(site):
    hand_in(site.course, "ana", SAME, effort="blank")
    regrade(site)
    give(pile(site), "ana", MarkingForm(extra=2))
    grant_request(site, 0.5)
    hand_in(site.course, "ana", SAME, when=LATE)
    regrade(site)
    assert points(site.root)["ana"] == "unmarked"

    tab = review(site, "ana")
    assert "The grader gave 1 / 1." in tab.text
    tab.send("question", points="1")
    assert points(site.root)["ana"] == (1 + 2) / 2


def test_a_fixed_exercise_does_not_leave_a_student_with_less_for_having_asked(site):
    folder = site.course.bank.folder("rnn-parameter-count")
    faulty = shutil.copytree(folder, site.root / "exercises" / folder.name)
    code = faulty / "rnn_parameter_count.py"
    code.write_text(code.read_text().replace("solve=count", "solve=lambda g: 1000 * count(g)"))
    grade(Course.open(site.root), "hw", Options(jobs=1))
    give(pile(site), "ana", MarkingForm(extra=2))
    grant_request(site, 0.5)
    assert points(site.root)["ana"] == 2.5

    shutil.rmtree(faulty)
    grade(Course.open(site.root), "hw", Options(jobs=1))
    assert (points(site.root)["ana"], points(site.root)["bia"]) == ("unmarked", 3)
    review(site, "ana").send("question", points="1")
    assert points(site.root)["ana"] == 3


def test_the_published_page_follows_a_moved_deadline(site):
    give(pile(site), "dani", MarkingForm(extra=2))
    set_setting(site.course, ("assignments", "hw"), "publish_feedback", True)
    assert b"Late penalty" in own_marks.feedback(site, DANI, "hw").content
    set_setting(site.course, ("assignments", "hw"), "due", "2020-03-02")
    assert b"Late penalty" not in own_marks.feedback(site, DANI, "hw").content


def test_a_run_that_waited_for_an_extension_does_not_bring_the_penalty_back(site):
    read_before = site.course
    review(site, "dani").send("extend", until="2020-03-08")
    grade(read_before, "hw", Options(jobs=1))
    assert Assignment.open(site.course, "hw").record("dani").rows.penalty == 0
    assert b"Late penalty" not in site.course.feedback("dani", "hw").read_bytes()


def test_a_backup_waits_for_marks_that_are_being_stored(site, tmp_path, capsys):
    """Or it could hold a new hand-in's result, with a gradebook that still vouches for the old answer's mark."""
    course = site.course
    with ThreadPoolExecutor() as pool, locked(course.paths.results("hw"), "hw"):
        backing_up = pool.submit(back_up, course, tmp_path / "backup.zip")
        while "Waiting" not in capsys.readouterr().err:
            assert not wait([backing_up], timeout=0.05).done
    backing_up.result()
    restore(tmp_path / "backup.zip", tmp_path / "restored")
    assert points(tmp_path / "restored") == points(site.root)


def test_a_mark_settled_without_a_hand_in_is_shown_once_published(site):
    absent = Identity("student", "absent")

    def shown():
        return versions_html(Visit(site, absent, "en"), "hw", own_marks.standing(site, absent, "hw"))

    review(site, "absent").send("settle", points="2.5", why="Done on paper")
    assert "2.5" not in shown() and "on paper" not in shown()
    set_setting(site.course, ("assignments", "hw"), "publish_feedback", True)
    assert "2.5" in shown() and "Done on paper" in shown() and "this mark is removed" in shown()


def test_students_keep_their_pages_while_the_gradebook_is_lost(site):
    set_setting(site.course, ("assignments", "hw"), "publish_feedback", True)
    (site.root / "gradebook.db").unlink()
    assert b"Late penalty" in own_marks.feedback(site, DANI, "hw").content
    assert own_marks.standing(site, Identity("student", "absent"), "hw").rows == ()
