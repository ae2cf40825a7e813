"""HTTP requests to the LMS, bounded in time and size."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urljoin, urlsplit

from pydantic import TypeAdapter, ValidationError

from assignments.internal import InputError
from grader._access.site import Site
from grader._course.site_settings import Lti
from grader._lti import facts, tool_key

if TYPE_CHECKING:
    import httpx2

TIMEOUT_SECONDS = 15.0
MAX_REPLY_BYTES = 20_000_000
MAX_PAGES = 1000

MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
SCORES_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"

Shape = TypeVar("Shape")


class LmsError(InputError):
    """The LMS refused a request, or gave a reply that cannot be used. `status` is None if it gave none."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class LmsReply:
    url: str
    body: bytes
    next_page: str | None

    def read(self, shape: type[Shape]) -> Shape:
        try:
            return TypeAdapter(shape).validate_json(self.body)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "the reply"
            raise LmsError(f"{self.url} sent something unexpected ({place}: {first['msg']}).") from None


def call(method: str, url: str, **options: Any) -> LmsReply:
    """Redirects are not followed, so a token goes only where it was meant to."""
    tool_key.require_extra()
    import httpx2

    give_up_at, body = time.monotonic() + TIMEOUT_SECONDS, bytearray()
    try:
        with _client().stream(method, url, timeout=TIMEOUT_SECONDS, **options) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES or time.monotonic() > give_up_at:
                    raise LmsError(f"The reply from {url} is too long or too slow.")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise LmsError(f"No reply from {url} ({type(error).__name__}).") from error
    if not response.is_success:
        said = " ".join(f"{response.reason_phrase} {body[:200].decode(errors='replace')}".split())
        printable = "".join(filter(str.isprintable, said))
        raise LmsError(f"{url} answered {response.status_code} {printable[:200]}", response.status_code)
    following = response.links.get("next", {}).get("url")
    return LmsReply(url, bytes(body), urljoin(url, following) if following else None)


@cache
def _client() -> "httpx2.Client":
    import httpx2

    return httpx2.Client(headers={"User-Agent": "Gabarito"})


def service_url(site: Site, lms: Lti, service: str) -> str:
    """The address of `members` or `columns`. Only a launch tells them."""
    if url := facts.recall(site, f"{service} {lms.lms_course}"):
        return str(url)
    label = "Names and Roles" if service == "members" else "Assignment and Grade Services"
    raise LmsError(f"The LMS has not offered {label}. Turn that on for the tool, then open Gabarito from the course.")


class Service:
    """Calls to one of the LMS's services, with an access token that is fetched when it is needed."""

    def __init__(self, site: Site, lms: Lti, *scopes: str) -> None:
        self.site, self.lms, self.scopes = site, lms, scopes
        self._token = ""

    def pages(self, url: str, media_type: str) -> Iterator[LmsReply]:
        seen: set[str] = set()
        following: str | None = url
        while following:
            if following in seen or len(seen) >= MAX_PAGES:
                raise LmsError(f"The pages of {url} do not end.")
            if urlsplit(following)[:2] != urlsplit(url)[:2]:
                raise LmsError(f"The next page of {url} is on another host, so it was not fetched.")
            seen.add(following)
            reply = self._call("GET", following, {"Accept": media_type})
            yield reply
            following = reply.next_page

    def post(self, url: str, media_type: str, content: dict[str, Any]) -> LmsReply:
        return self._call("POST", url, {"Content-Type": media_type}, json.dumps(content))

    def _call(self, method: str, url: str, headers: dict[str, str], content: str | None = None) -> LmsReply:
        def attempt() -> LmsReply:
            return call(method, url, headers={**headers, "Authorization": f"Bearer {self._token}"}, content=content)

        if self._token:
            try:
                return attempt()
            except LmsError as error:
                if error.status != 401:  # which means that the token has run out
                    raise
        self._token = self._new_token()
        return attempt()

    def _new_token(self) -> str:
        key, lms = tool_key.private_key(self.site), self.lms
        from authlib.oauth2.rfc7523 import private_key_jwt_sign

        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": private_key_jwt_sign(
                key, lms.client_id, lms.token_audience or lms.token_url, expires_in=300
            ),
            "scope": " ".join(self.scopes),
        }
        granted = call("POST", lms.token_url, data=form).read(_Token)
        # Moodle leaves out, with no error, the scopes that it does not grant.
        if granted.scope and (lacking := set(self.scopes) - set(granted.scope.split())):
            raise LmsError(f"The LMS does not grant {', '.join(sorted(lacking))}. Allow that in the tool's settings.")
        return granted.access_token


@dataclass(frozen=True)
class _Token:
    access_token: str
    scope: str = ""
