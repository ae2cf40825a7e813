import threading
from datetime import UTC, datetime

import pytest

from grader._access.site import Site
from grader._course.roster import Student, write_roster
from grader._lti import tool_key
from tests.grader.lti.driver import ANA, BIA, TEACHER, launch
from tests.grader.lti.lms import Lms
from tests.grader.site.helpers import Clock, browser, configure, make_course


@pytest.fixture
def clock():
    """It starts at the real time, by which the platform's library signs."""
    clock = Clock()
    clock.now = datetime.now(UTC).replace(microsecond=0)
    return clock


@pytest.fixture
def site(tmp_path, clock):
    root = make_course(tmp_path / "course")
    write_roster(root, [Student("ana", "Ana Souza", "ana@example.org"), Student("bia", "Bia")])
    with Site(root, clock) as opened:
        yield opened


@pytest.fixture
def lms(site):
    with Lms(lambda: tool_key.public_keys(site)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.members = [TEACHER, ANA, BIA]
        configure(site, server.settings())
        yield server
        server.finished.set()
        server.shutdown()


@pytest.fixture
def client(site):
    return browser(site)


@pytest.fixture
def connected(site, lms):
    """After a teacher's first launch, which tells the addresses of the services."""
    assert launch(browser(site), lms, TEACHER).status_code == 303
    return site.course.settings.lti
