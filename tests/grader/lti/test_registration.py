import shlex

import pytest
from lxml import html

from grader._access.identity import GUEST
from grader._lti import registration
from grader.cli import main
from tests.grader.lti.driver import ANA, TEACHER, launch, signed_in
from tests.grader.site.helpers import SITE_URL, configure


@pytest.fixture
def asking(site, lms):
    configure(site, "# A comment of the instructor's\n")
    return {"openid_configuration": f"{lms.url}/configuration", "registration_token": "from-the-lms"}


def test_from_one_address_to_a_launch(site, lms, client, asking, monkeypatch):
    url = registration.invite(site, SITE_URL + "/")
    assert "org.imsglobal.lti.close" in client.get(url, params=asking).text
    assert client.get(lms.registered["jwks_uri"]).json()["keys"]
    assert "# A comment" in (site.root / "course.toml").read_text()

    # Nobody gets in until the instructor has said which course it is.
    assert launch(client, lms, ANA).status_code == 403
    command = html.fromstring(launch(client, lms, TEACHER).text).findtext(".//pre")
    assert signed_in(site, client) == GUEST
    monkeypatch.chdir(site.root)
    with pytest.raises(SystemExit, match="0"):
        main(shlex.split(command)[1:])
    launch(client, lms, ANA)
    assert signed_in(site, client).id == "ana"

    configure(site, "")
    assert client.get(url, params=asking).status_code == 403


def test_without_the_instructors_address_nothing_is_fetched(site, lms, client, asking, clock):
    assert client.get("/lti/register/guess", params=asking).status_code == 403
    replaced, url = registration.invite(site, SITE_URL), registration.invite(site, SITE_URL)
    assert client.get(replaced, params=asking).status_code == 403
    clock.advance(8 * 24 * 60)
    assert client.get(url, params=asking).status_code == 403
    assert not lms.requests
    assert site.course.settings.lti is None


def test_a_failed_registration_changes_nothing_and_can_be_repeated(site, lms, client, asking):
    url = registration.invite(site, SITE_URL)
    faults = [
        ({"registration_token": "wrong"}, "401"),
        ({"openid_configuration": ""}, "no https address"),
        ({"openid_configuration": f"{lms.url}/configuration?issuer=https://other.example"}, "another LMS"),
    ]
    for fault, cause in faults:
        assert cause in client.get(url, params=asking | fault).text
        assert site.course.settings.lti is None
    assert client.get(url, params=asking).status_code == 200
