import pytest

from benchmarks.site_driver import running
from tests.quiz_app.helpers import make_site


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with make_site(tmp_path_factory.mktemp("course")) as made:
        yield made


@pytest.fixture(scope="session")
def server(site):
    with running(site.root) as started:
        yield started
