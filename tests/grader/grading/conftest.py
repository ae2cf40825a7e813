import pytest

from grader._course.folder import open_course
from grader._homework.run.grade import Options, grade
from grader._sandbox import unavailable
from tests.grader.grading.helpers import copy, make_course


@pytest.fixture(scope="session")
def ungraded_template(tmp_path_factory):
    if why := unavailable():
        pytest.skip(why)
    root = tmp_path_factory.mktemp("ungraded")
    make_course(root)
    return root


@pytest.fixture(scope="session")
def graded_template(ungraded_template, tmp_path_factory):
    root = copy(ungraded_template, tmp_path_factory.mktemp("graded") / "course")
    grade(open_course(root), "hw", Options(jobs=1))
    return root


@pytest.fixture
def ungraded(ungraded_template, tmp_path):
    return copy(ungraded_template, tmp_path / "course")


@pytest.fixture
def graded(graded_template, tmp_path):
    return copy(graded_template, tmp_path / "course")


@pytest.fixture
def run(gabarito, tmp_path):
    """`gabarito grade hw --json` in the test's course."""

    def grade_hw(*arguments):
        return gabarito("grade", "hw", "--json", "--jobs", "1", *arguments, cwd=tmp_path / "course").json

    return grade_hw
