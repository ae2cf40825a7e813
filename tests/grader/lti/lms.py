"""An LMS on loopback. lti1p3platform, which shares no code with the tool, signs its launches and checks our tokens.

Its gradebook follows Moodle's rules: a score must be newer in whole seconds, and anything but a full score clears.
"""

import json
import threading
from datetime import datetime
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.registration import Registration

from tests.grader.site.helpers import SITE_URL

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER, INSTRUCTOR = f"{ROLE}#Learner", f"{ROLE}#Instructor"
SCOPE = "https://purl.imsglobal.org/spec/lti-"
PAGE = 2


@cache
def key_pair(name):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem().decode(), key.export_to_pem(private_key=True, password=None).decode()


def member(user_id, name="", email="", number=None, roles=(LEARNER,), **more):
    return {"user_id": user_id, "name": name, "email": email, "lis_person_sourcedid": number, "roles": roles, **more}


class Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, issuer, key):
        public, private = key_pair(key)
        self._registration = (
            Registration()
            .set_iss(issuer)
            .set_client_id("client")
            .set_deployment_id("1")
            .set_launch_url(f"{SITE_URL}/lti/launch")
            .set_deeplink_launch_url(f"{SITE_URL}/lti/choose")
            .set_platform_public_key(public)
            .set_platform_private_key(private)
        )

    def get_registration_by_params(self, **_):
        return self._registration


class Message(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_):
        return launch_data


class Lms(ThreadingHTTPServer):
    def __init__(self, tool_keys):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.tool_keys = f"http://127.0.0.1:{self.server_port}", tool_keys
        self.members, self.columns, self.grades, self.scores, self.requests = [], [], {}, [], []
        self.faults = {}  # by path: a status, "hang", "lose-reply" or "garbage"
        self.refused_users, self.withheld_scope, self.next_page, self.registered = set(), "", None, None
        self.finished = threading.Event()
        self.use_key("first")

    def use_key(self, name):
        self.platform = Platform(issuer=self.url, key=name)

    def knowing_the_tool(self):
        self.platform.get_registration().set_tool_key_set(self.tool_keys())
        return self.platform

    def settings(self, course_id="7"):
        urls = "".join(f'{name}_url = "{self.url}/{name}"\n' for name in ("auth", "token", "keys"))
        ids = f'client_id = "client"\ndeployment_id = 1\ncourse_id = "{course_id}"\n'
        return f'[lti]\nsite_url = "{SITE_URL}"\nissuer = "{self.url}"\n{urls}{ids}'

    def answer(self, location, who, claims=(), choosing=False, seconds=300, key=None):
        """The form that a browser which was sent to `location` posts back."""
        assert location.startswith(f"{self.url}/auth?")
        request = SimpleNamespace(get_data=dict(parse_qsl(urlsplit(location).query)))
        message = Message(request, Platform(issuer=self.url, key=key) if key else self.platform)
        message.set_user_data(who["user_id"], list(who["roles"]), who["name"], who["email"])
        message.set_launch_context_claim("7", context_title="Neural <b>networks")
        message.set_resource_link_claim("link")
        message.set_ags(f"{self.url}/columns?type=1").set_nrps(f"{self.url}/members")
        message.set_extra_claims({f"{LTI}lis": {"person_sourcedid": who["lis_person_sourcedid"]}, **dict(claims)})
        if choosing:
            message.set_dl(f"{self.url}/chosen", extra_data="opaque")
        form = message.set_id_token_expiration(seconds).lti_launch()
        assert form.pop("launch_url") == f"{SITE_URL}/lti/launch"
        return form

    def marks(self):
        return {user: points for (_, user), (points, _) in self.grades.items()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        lms, url = self.server, urlsplit(self.path)
        self.query, self.link = dict(parse_qsl(url.query)), None
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        name = url.path.rpartition("/")[2]
        lms.requests.append(name)
        fault = lms.faults.get(name)
        if fault == "garbage":
            status, content = 200, "<html>"
        elif isinstance(fault, int):
            status, content = fault, {"error": "no"}
        elif fault != "hang":
            status, content = getattr(self, name)(lms)
        if fault == "hang":
            lms.finished.wait(10)
        if fault in ("hang", "lose-reply"):
            return
        self.send_response(status)
        if self.link:
            self.send_header("Link", f'<{lms.url}/first>; rel="first", <{self.link}>; rel="next"')
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    do_POST = do_GET

    def may(self, scope):
        token = self.headers["Authorization"].removeprefix("Bearer ")
        try:
            return self.server.platform.validate_token(token, [SCOPE + scope])
        except Exception:
            return False

    def paged(self, everything):
        start = int(self.query.get("from", 0))
        if start + PAGE < len(everything):
            self.link = self.server.next_page or f"{self.server.url}{urlsplit(self.path).path}?from={start + PAGE}"
        return everything[start : start + PAGE]

    def keys(self, lms):
        return 200, lms.platform.get_jwks()

    def token(self, lms):
        form = dict(parse_qsl(self.body))
        platform = lms.knowing_the_tool()
        claims = platform.tool_validate_and_decode(form["client_assertion"])
        assert (claims["iss"], claims["sub"], claims["aud"]) == ("client", "client", f"{lms.url}/token")
        form["scope"] = " ".join(scope for scope in form["scope"].split() if scope != lms.withheld_scope)
        return 200, platform.get_access_token(form)

    def members(self, lms):
        if not self.may("nrps/scope/contextmembership.readonly"):
            return 401, {}
        return 200, {"context": {"id": "7"}, "members": self.paged(lms.members)}

    def columns(self, lms):
        if not self.may("ags/scope/lineitem"):
            return 401, {}
        if self.command == "GET":
            return 200, self.paged(lms.columns)
        lms.columns.append({"id": f"{lms.url}/columns/{len(lms.requests)}?type=1", **json.loads(self.body)})
        return 201, lms.columns[-1]

    def scores(self, lms):
        if not self.may("ags/scope/score"):
            return 401, {}
        score, column = json.loads(self.body), lms.url + self.path.replace("/scores", "")
        if column not in [each["id"] for each in lms.columns]:
            return 404, {}
        if score["userId"] in lms.refused_users:
            return 422, {"errors": "User not found in course"}
        cell, second = (column, score["userId"]), int(datetime.fromisoformat(score["timestamp"]).timestamp())
        if cell in lms.grades and lms.grades[cell][1] >= second:
            return 409, {}
        lms.scores.append(score)
        lms.grades[cell] = (score.get("scoreGiven") if score["gradingProgress"] == "FullyGraded" else None), second
        return 200, {}

    def configuration(self, lms):
        paths = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "keys"}
        paths["registration_endpoint"] = "registration"
        return 200, {"issuer": self.query.get("issuer", lms.url), **{k: f"{lms.url}/{v}" for k, v in paths.items()}}

    def registration(self, lms):
        if self.headers["Authorization"] != "Bearer from-the-lms":
            return 401, {}
        lms.registered = json.loads(self.body)
        return 201, {"client_id": "client", f"{SCOPE}tool-configuration": {"deployment_id": "1"}}

    def log_message(self, *_):
        pass
