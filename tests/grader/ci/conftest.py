import pytest

from tests.grader.ci.helpers import make_course


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """Shared, so tests that change a course copy it first."""
    return make_course(tmp_path_factory.mktemp("ci") / "course")
