import pytest

from grader._access import codes, sessions
from grader._access.identity import GUEST, Identity
from grader._access.refusals import sign_in_text
from tests.grader.site import provider as mock
from tests.grader.site.helpers import ANA, BIA, SITE_URL, browser, configure

OWN = {"Origin": SITE_URL}
HERS = {"email": "Ana@Example.org", "email_verified": True}


def visitor(site, client):
    return sessions.identify(site, dict(client.cookies))


def test_signing_in_and_out(site):
    client, code = browser(site), codes.issue(site)["ana"]
    reply = client.post("/auth/sign-in", data={"code": code, "next": "/exams?lang=pt&refused=x"}, headers=OWN)
    assert (reply.status_code, reply.headers["location"]) == (303, "/exams?lang=pt")
    assert {"httponly", "secure", "samesite=lax"} <= set(reply.headers["set-cookie"].lower().split("; "))
    kept = dict(client.cookies)
    assert sessions.identify(site, kept) == ANA
    assert client.get("/auth/sign-out").status_code == 405
    client.post("/auth/sign-out", headers={"Sec-Fetch-Site": "same-origin"})
    assert (dict(client.cookies), sessions.identify(site, kept)) == ({}, GUEST)


def test_a_wrong_code_comes_back_with_its_reason(site):
    reply = browser(site).post("/auth/sign-in", data={"code": "nope", "next": "/?lang=zh"}, headers=OWN)
    assert (reply.headers["location"], reply.headers.get("set-cookie")) == ("/?lang=zh&refused=wrong-code", None)
    assert sign_in_text("wrong-code", "zh") and not sign_in_text("<b>", "zh")


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "https://other.test"},
        {"Origin": f"{SITE_URL}:8443"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", **OWN},
    ],
)
def test_forms_from_other_sites_are_refused(site, headers):
    client = browser(site, BIA)
    assert client.post("/auth/sign-in", data={"code": codes.issue(site)["ana"]}, headers=headers).status_code == 403
    assert client.post("/auth/sign-out", headers=headers).status_code == 403
    assert visitor(site, client) == BIA


def test_next_never_leaves_the_site_and_forms_are_bounded(site):
    client = browser(site)
    for path in ("https://other.test", "//other.test", "/\\other.test", "/\t/other.test", "/\r\nX: y", "other"):
        assert client.post("/auth/sign-out", data={"next": path}, headers=OWN).headers["location"] == "/"
    assert client.post("/auth/sign-in", data={"code": "x" * 10_000}, headers=OWN).status_code == 413
    assert client.get("/auth/oidc").status_code == 404


def oidc_table(provider, extra=""):
    return f'[oidc]\nissuer = "{provider.issuer}"\nclient_id = "{mock.CLIENT}"\nsite_url = "{SITE_URL}"\n{extra}'


@pytest.fixture
def provider(site, monkeypatch):
    monkeypatch.setenv("GABARITO_OIDC_SECRET", mock.SECRET)
    with mock.running() as running:
        configure(site, oidc_table(running, 'instructors = ["prof@example.org"]'))
        yield running


def round_trip(site, provider):
    client = browser(site)
    reply = client.get(provider.authorize(client.get("/auth/oidc?next=/exams").headers["location"]))
    return client, reply.headers["location"]


def test_openid_connect_signs_in_a_student(site, provider):
    provider.claims = HERS
    client, location = round_trip(site, provider)
    assert (visitor(site, client), location) == (ANA, "/exams")


def test_claims_may_come_from_userinfo_and_name_the_id(site, provider):
    configure(site, oidc_table(provider, 'claim = "matricula"\nmatch = "id"'))
    provider.userinfo = {"matricula": "bia"}
    assert visitor(site, round_trip(site, provider)[0]) == BIA


@pytest.mark.parametrize(
    ("token", "userinfo", "who"),
    [
        ({}, HERS, ANA),  # Okta
        ({}, HERS | {"email_verified": False}, GUEST),
        ({}, HERS | {"sub": "2"}, GUEST),
        ({}, {"email_verified": True}, GUEST),
        ({}, {"email": "own@example.org", "email_verified": True}, GUEST),
        ({"email_verified": False}, HERS, GUEST),
        ({"xms_edov": True}, {}, ANA),  # Entra
        ({"xms_edov": "1"}, {}, ANA),
        ({"xms_edov": False}, HERS, GUEST),
        ({}, {"email": HERS["email"]}, GUEST),
    ],
)
def test_an_address_counts_only_if_the_provider_vouches_for_it(site, provider, caplog, token, userinfo, who):
    provider.claims, provider.userinfo = {"email": HERS["email"], **token}, userinfo
    assert visitor(site, round_trip(site, provider)[0]) == who
    assert "trust_unverified_email" not in caplog.text


@pytest.mark.parametrize("role", ["instructor", "assistant"])
def test_staff_have_their_role_only_while_listed(site, provider, role):
    configure(site, oidc_table(provider, f'{role}s = ["prof@example.org"]'))
    provider.claims = HERS | {"email": "prof@example.org"}
    client, _ = round_trip(site, provider)
    assert visitor(site, client) == Identity(role, "prof@example.org", "prof@example.org")
    configure(site, oidc_table(provider))
    assert visitor(site, client) == GUEST


@pytest.mark.parametrize(
    ("claims", "key", "reason"),
    [
        ({"email": "stranger@example.org"}, mock.KEY, "not-enrolled"),
        ({"email": ""}, mock.KEY, "provider-failed"),  # some students have no address on the roster
        ({"email_verified": False}, mock.KEY, "provider-failed"),
        ({"nonce": "replayed"}, mock.KEY, "provider-failed"),
        ({"aud": "another-client"}, mock.KEY, "provider-failed"),
        ({"iss": "https://other.test"}, mock.KEY, "provider-failed"),
        ({"exp": 1}, mock.KEY, "provider-failed"),
        ({}, mock.OTHER_KEY, "provider-failed"),
        ({}, None, "provider-failed"),
    ],
)
def test_a_token_that_proves_nothing_is_refused(site, provider, claims, key, reason):
    provider.claims, provider.key = HERS | claims, key
    client, location = round_trip(site, provider)
    assert (visitor(site, client), location) == (GUEST, f"/exams?refused={reason}")


def test_only_the_browser_that_began_a_sign_in_can_end_it(site, provider):
    provider.claims = HERS
    first, second = browser(site), browser(site)
    callback = provider.authorize(first.get("/auth/oidc").headers["location"])
    assert second.get(callback).headers["location"] == "/?refused=provider-failed"
    assert visitor(site, second) == GUEST
    other_server = browser(site)
    other_server.cookies = first.cookies
    other_server.get(callback)
    assert visitor(site, other_server) == ANA
