import shutil

import pytest

from grader._access.site import Site
from grader._sandbox import unavailable
from tests.grader.review.helpers import make_course
from tests.grader.site.conftest import clock, either_database, new_database  # noqa: F401


@pytest.fixture(scope="session")
def class_template(tmp_path_factory):
    if why := unavailable():
        pytest.skip(why)
    return make_course(tmp_path_factory.mktemp("class") / "course")


@pytest.fixture
def site(class_template, tmp_path, clock):  # noqa: F811
    with Site(shutil.copytree(class_template, tmp_path / "course"), clock) as opened:
        yield opened
