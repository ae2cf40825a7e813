import base64
import json
import time

import jwt
import pytest
from lxml import html

from grader._access.identity import GUEST
from grader._access.site import Site
from grader._course.roster import withdraw
from grader._lti import calls, tool_key
from tests.grader.lti.driver import ANA, TEACHER, launch, launch_form, login, signed_in
from tests.grader.lti.lms import INSTRUCTOR, LEARNER, LTI, ROLE, key_pair, member
from tests.grader.site.helpers import browser, configure, exam_table

MOODLE = {f"{LTI}tool_platform": {"product_family_code": "moodle"}}


def test_a_student_is_signed_in_as_the_one_on_the_roster(site, lms, client):
    claims = {f"{LTI}custom": {"gabarito_item": "gabarito-exam-x"}, f"{LTI}launch_presentation": {"locale": "pt-BR"}}
    response = launch(client, lms, ANA, claims=claims)
    assert (response.status_code, response.headers["location"]) == (303, "/exams?lang=pt")
    assert (signed_in(site, client).role, signed_in(site, client).id) == ("student", "ana")
    assert sorted(site.course.roster) == ["ana", "bia"]


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        ([INSTRUCTOR], "instructor"),
        (["Instructor"], "instructor"),
        ([INSTRUCTOR, f"{ROLE}/Instructor#TeachingAssistant"], "assistant"),
        ([LEARNER, "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"], "student"),
        (["http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator"], "guest"),
        ([LEARNER, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"], "guest"),
        ([f"{ROLE}#Mentor"], "guest"),
        ([], "guest"),
    ],
)
def test_only_a_role_in_the_course_counts(site, lms, client, roles, expected):
    launch(client, lms, ANA | {"roles": roles})
    assert signed_in(site, client).role == expected


def test_an_assistant_whom_the_lms_calls_a_learner(site, lms, client):
    configure(site, lms.settings() + 'assistants = ["tom"]')
    lms.members.append(tom := member("30", "Tom", "tom@example.org", ext_user_username="tom"))
    assert launch(client, lms, tom, claims={f"{LTI}ext": {"user_username": "tom"}}).status_code == 303
    assert signed_in(site, client).role == "assistant"
    launch(client, lms, ANA)
    assert sorted(site.course.roster) == ["ana", "bia"]


def test_moodles_non_editing_teacher_is_an_assistant(site, lms, client):
    """Moodle calls them Instructor in a launch, and Learner in its class list."""

    def role_of(who):
        launch(client, lms, who | {"roles": [INSTRUCTOR]}, claims=MOODLE)
        return signed_in(site, client).role

    lms.members.append(tom := member("30", "Tom", "tom@example.org", number="t30"))
    assert (role_of(tom), role_of(TEACHER)) == ("assistant", "instructor")
    launch(client, lms, ANA)  # which imports the list
    lms.faults["members"] = 500
    assert (role_of(tom), role_of(TEACHER)) == ("assistant", "instructor")
    lms.faults.clear()
    tom["roles"] = [INSTRUCTOR]  # promoted
    assert role_of(tom) == "instructor"


def test_staff_are_signed_out_when_lti_is_removed(site, lms, client):
    launch(client, lms, TEACHER)
    assert signed_in(site, client).id == "Tess Teacher (LMS 2)"
    configure(site, "")
    assert signed_in(site, client) == GUEST
    assert login(client, lms).status_code == client.get("/lti/keys").status_code == 404


def test_wrong_launches_sign_nobody_in(site, lms, client, caplog):
    wrong = [
        ({"key": "another"}, "InvalidKeyId"),
        ({"seconds": -120}, "Expired"),
        ({"claims": {"iss": "https://other.example"}}, "'iss'"),
        ({"claims": {"aud": "other"}}, "'aud'"),
        ({"claims": {"aud": ["client", "other"], "azp": "other"}}, "another client"),
        ({"claims": {"sub": ""}}, "sub"),
        ({"claims": {f"{LTI}deployment_id": "2"}}, "deployment '2'"),
        ({"claims": {f"{LTI}context": {"id": "8"}}}, "course '8'"),
        ({"claims": {f"{LTI}context": None}}, "context"),
        ({"claims": {f"{LTI}version": "1.1"}}, "version"),
        ({"claims": {f"{LTI}message_type": "LtiSubmissionReviewRequest"}}, "message_type"),
    ]
    for options, cause in wrong:
        caplog.clear()
        assert launch(client, lms, TEACHER, **options).status_code == 403, cause
        assert cause in caplog.text
        assert signed_in(site, client) == GUEST
    assert launch(client, lms, TEACHER).status_code == 303


def test_altered_tokens_sign_nobody_in(site, lms, client):
    form = launch_form(client, lms, ANA)
    header, _, signature = form["id_token"].split(".")
    claims = jwt.decode(form["id_token"], options={"verify_signature": False})
    kid = {"kid": jwt.get_unverified_header(form["id_token"])["kid"]}
    promoted = base64.urlsafe_b64encode(json.dumps(claims | {f"{LTI}roles": [INSTRUCTOR]}).encode()).rstrip(b"=")

    def resigned(claims, key="first"):
        return jwt.encode(claims, key_pair(key)[1], "RS256", kid)

    tokens = [
        f"{header}.{promoted.decode()}.{signature}",
        jwt.encode(claims, None, "none", kid),
        jwt.encode(claims, "a shared secret of at least 32 bytes", "HS256", kid),
        resigned(claims, "another"),
        resigned(claims | {"iat": int(time.time()) + 3600}),
        *(resigned({k: v for k, v in claims.items() if k != name}) for name in ("exp", "nonce", "aud", "iss")),
        launch_form(client, lms, ANA)["id_token"],  # it answers another login, so has another nonce
        *("", "a.b.c", "é", "W10.W10.W10"),
    ]
    for token in tokens:
        assert client.post("/lti/launch", data=form | {"id_token": token}).status_code == 403, token
    for state in ("", "é", "1-2-3", "9" + form["state"]):
        assert client.post("/lti/launch", data=form | {"state": state}).status_code == 403
    assert signed_in(site, client) == GUEST
    assert client.post("/lti/launch", data=form | {"id_token": resigned(claims)}).status_code == 303


def test_a_launch_works_once_even_at_another_server(site, lms, client, clock, caplog):
    form = launch_form(client, lms, ANA)
    cookies = dict(client.cookies)
    assert client.post("/lti/launch", data=form).status_code == 303
    with Site(site.root, clock) as second:
        again = browser(second)
        again.cookies.update(cookies)
        assert again.post("/lti/launch", data=form).status_code == 403
        assert "already used" in caplog.text


def test_a_launch_belongs_to_its_browser_and_its_minutes(site, lms, client, clock):
    other = browser(site)
    assert "cookie" in other.post("/lti/launch", data=launch_form(client, lms, ANA)).text
    form = launch_form(client, lms, ANA, seconds=3600)
    clock.advance(11)
    assert client.post("/lti/launch", data=form).status_code == 403
    assert signed_in(site, client) == signed_in(site, other) == GUEST


def test_a_login_from_another_platform_goes_nowhere(lms, client):
    for fields in ({"iss": "https://other.example"}, {"client_id": "other"}, {"login_hint": ""}):
        assert login(client, lms, **fields).status_code == 403
    assert login(client, lms, login_hint="x" * 300_000).status_code == 413


def test_in_a_frame_it_offers_a_new_window(site, lms, client):
    fields = {"iss": lms.url, "login_hint": '"><b>', "lti_message_hint": '{"a":1}'}
    framed = client.get("/lti/login", params=fields, headers={"Sec-Fetch-Dest": "iframe"})
    assert "frame-ancestors" not in framed.headers["content-security-policy"]
    [form] = html.fromstring(framed.text).forms
    assert form.get("target") == "_blank"
    assert dict(form.fields).items() > fields.items()
    opened = client.post(form.action, data=dict(form.fields))
    client.post("/lti/launch", data=lms.answer(opened.headers["location"], ANA))
    assert signed_in(site, client).id == "ana"


def test_the_platform_rotates_its_keys(lms, client, clock):
    assert launch(client, lms, TEACHER).status_code == launch(client, lms, TEACHER).status_code == 303
    assert lms.requests.count("keys") == 1
    lms.use_key("another")
    clock.advance(0.5)
    assert launch(client, lms, TEACHER).status_code == 303
    for _ in range(3):
        assert launch(client, lms, TEACHER, key="first").status_code == 403
    assert lms.requests.count("keys") == 2


@pytest.mark.parametrize("fault", [500, "hang", "garbage"])
def test_the_platform_gives_no_keys(lms, client, clock, monkeypatch, fault):
    lms.faults["keys"] = fault
    with monkeypatch.context() as patch:
        patch.setattr(calls, "TIMEOUT_SECONDS", 0.2)
        assert launch(client, lms, TEACHER).status_code == 403
    lms.faults.clear()
    clock.advance(0.5)
    assert launch(client, lms, TEACHER).status_code == 303


def test_a_withdrawn_student_stays_out(site, lms, client):
    withdraw(site.root, ["ana"], undo=False, who="tess", why="")
    assert "not on this course" in launch(client, lms, ANA).text
    assert signed_in(site, client) == GUEST
    assert (sorted(site.course.everyone), list(site.course.roster)) == (["ana", "bia"], ["bia"])


def test_the_private_key_is_readable_in_no_file(site, lms, client, clock):
    published = client.get("/lti/keys").json()
    assert set(published["keys"][0]) == {"kty", "n", "e", "kid", "alg", "use"}
    with Site(site.root, clock) as restarted:
        assert tool_key.public_keys(restarted) == published
    holders = [path for path in site.root.rglob("*") if path.is_file() and b"PRIVATE KEY" in path.read_bytes()]
    assert holders
    for path in holders:
        assert path.name.startswith("gabarito.db")
        assert path.read_bytes().count(b"PRIVATE KEY") == path.read_bytes().count(b"ENCRYPTED PRIVATE KEY")


def test_an_instructor_picks_an_exam_with_no_cookie(site, lms, client):
    configure(site, lms.settings() + exam_table('title = "Mid <b>term"'))
    picker = launch(client, lms, TEACHER, choosing=True)
    assert not client.cookies
    exam, whole_site = html.fromstring(picker.text).forms
    assert (exam.action, exam.findtext("button")) == (f"{lms.url}/chosen", "Mid <b>term")
    platform = lms.knowing_the_tool()
    [link] = platform.validate_deeplinking_resp(dict(exam.fields))
    assert link["lineItem"] == {"label": "Mid <b>term", "scoreMaximum": 2, "resourceId": "gabarito-exam-exam"}
    claims = platform.tool_validate_and_decode(exam.fields["JWT"])
    assert (claims["aud"], claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"]) == (lms.url, "opaque")
    assert "lineItem" not in platform.validate_deeplinking_resp(dict(whole_site.fields))[0]
    followed = launch(client, lms, ANA, claims={f"{LTI}custom": link["custom"]})
    assert followed.headers["location"].startswith("/exams")
    assert launch(client, lms, ANA, choosing=True).status_code == 403
    assert launch(client, lms, TEACHER, choosing=True, claims={f"{LTI}context": {"id": "8"}}).status_code == 403


@pytest.mark.parametrize(
    ("claims", "points", "has_column"),
    [(MOODLE, 100, True), (MOODLE, 2.5, False), (MOODLE, 101, False), ({}, 2.5, True)],
)
def test_moodle_gets_no_link_that_its_form_would_refuse(site, lms, client, claims, points, has_column):
    exam = f'[quizzes.exam]\npools = [{{ questions = ["som-update"], points = {points} }}]\n'
    configure(site, lms.settings() + exam)
    form = html.fromstring(launch(client, lms, TEACHER, choosing=True, claims=claims).text).forms[0]
    [link] = lms.knowing_the_tool().validate_deeplinking_resp(dict(form.fields))
    assert ("lineItem" in link) == has_column
