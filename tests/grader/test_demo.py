import re

import pytest

from grader._access.identity import Identity
from grader._access.site import Site
from grader._admin.demo import ASSIGNMENTS, CLASS
from grader._admin.demo_scenes import ASSISTANT, COPYING
from grader._course.folder import Course
from grader._course.issued import read_plan
from grader._homework import own_marks
from grader._homework.assignment import Assignment
from grader._marks.assessments import assessments
from grader._review import requests


@pytest.mark.slow
def test_the_demo_really_grades_its_class(gabarito, tmp_path):
    out = gabarito("demo", "class", "--no-serve").out
    course = Course.open(tmp_path / "class")
    assert len(course.roster) == 30
    for name in ASSIGNMENTS:
        points = read_plan(course.root, name).points
        autograded = sum(points[exercise] for exercise in points if course.bank[exercise].kind != "written")
        for mark in Assignment.open(course, name).marks():
            earned = {"right": mark.points == autograded, "partly right": 0 < mark.points < autograded}
            assert earned.get(CLASS[mark.student], mark.points == 0), mark
            assert course.feedback(mark.student, name).is_file()
            assert re.search(rf"{mark.student} .* {round(mark.points, 2):g}\b", out)
    assert str(course.feedback("sim02", "rnn")) in out

    gabarito("demo", "class", "--no-serve")  # reopening it plays nothing twice
    with Site(course.root) as site:
        counts = {each.name: each.counts for each in assessments(course, site=site)}
        assert counts["warm-up"] == {"missing": 5, "needs-review": 1, "unmarked": 24}
        assert counts["midterm"] == {"graded": 30}
        assert len(requests.received(site, ASSISTANT, "en")) == 1
        assert own_marks.standing(site, Identity("student", "sim02"), "warm-up").tries_left == 2
    assert "(assistant)" in out
    for name in ("warm-up", "midterm"):
        pairs = gabarito("similarity", name, "--json", cwd=course.root).json["pairs"]
        assert [tuple(pair["students"]) for pair in pairs] == [COPYING]


@pytest.mark.parametrize("existing", ["notes.txt", "course.toml"])
def test_the_demo_leaves_another_folder_alone(gabarito, tmp_path, existing):
    (tmp_path / existing).write_text("")
    assert "already holds other files" in gabarito("demo", ".", "--no-serve", expect=2).err
    assert [path.name for path in tmp_path.iterdir()] == [existing]
