import pytest

from grader._access.site import Site
from tests.grader.site import postgres
from tests.grader.site.helpers import Clock, make_course


@pytest.fixture(scope="session")
def new_database():
    with postgres.server() as make:
        yield make


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, monkeypatch):
    """A test that asks for this before `site` runs once on each database."""
    if request.param == "postgresql":
        monkeypatch.setenv("GABARITO_DATABASE_URL", request.getfixturevalue("new_database")())


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def site(tmp_path, clock):
    with Site(make_course(tmp_path / "course"), clock) as opened:
        yield opened
