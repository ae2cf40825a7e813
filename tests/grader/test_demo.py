import re

import pytest

from grader._admin.demo import ASSIGNMENTS, CLASS
from grader._course.folder import Course
from grader._course.issued import read_plan
from grader._homework.assignment import Assignment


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


@pytest.mark.parametrize("existing", ["notes.txt", "course.toml"])
def test_the_demo_leaves_another_folder_alone(gabarito, tmp_path, existing):
    (tmp_path / existing).write_text("")
    assert "already holds other files" in gabarito("demo", ".", "--no-serve", expect=2).err
    assert [path.name for path in tmp_path.iterdir()] == [existing]
