"""A launch: sending the browser to the LMS, checking the token that it brings back, and saying who it is."""

import logging
import secrets
import threading
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from pydantic import ValidationError
from sqlalchemy import select

from assignments.internal import InputError
from grader._access.codes import MAX_NAME
from grader._access.identity import Identity
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.site_settings import Lti
from grader._lti import facts, members, tool_key
from grader._lti.calls import LmsError, call
from grader._lti.launch_claims import Launch
from grader._store.tables import lti_nonces

LAUNCH_PATH = "/lti/launch"
STATE_LIFETIME = timedelta(minutes=10)
CLOCK_LEEWAY_SECONDS = 60
KEYS_KEPT_FOR = timedelta(minutes=10)
KEYS_ASKED_EVERY = timedelta(seconds=5)  # at most, however many bad launches arrive


def begin(site: Site, lms: Lti, login: Mapping[str, str]) -> tuple[str, str]:
    """Where to send the browser, and the state that it will bring back. Anyone can call this, so it stores nothing."""
    if login.get("iss") != lms.issuer or login.get("client_id", lms.client_id) != lms.client_id:
        raise _failed(f"the issuer {login.get('iss')!r} or client {login.get('client_id')!r} is not that of [lti]")
    if not login.get("login_hint"):
        raise _failed("the LMS sent no login_hint")
    stamp = f"{int(site.now().timestamp())}-{secrets.token_hex(16)}"
    state = f"{stamp}-{site.course.digest('lti-state', stamp)}"
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": lms.client_id,
        "redirect_uri": lms.site_url + LAUNCH_PATH,
        "state": state,
        "nonce": _nonce(site, state),
        **{name: login[name] for name in ("login_hint", "lti_message_hint") if name in login},
    }
    return f"{lms.auth_url}{'&' if '?' in lms.auth_url else '?'}{urlencode(query)}", state


def verified(site: Site, lms: Lti, keys: "PlatformKeys", form: Mapping[str, str]) -> Launch:
    """The launch, if this LMS signed it for this tool, in answer to a recent `begin`, and it was never used."""
    tool_key.require_extra()
    from joserfc import jwt
    from joserfc.errors import JoseError

    if "id_token" not in form:
        raise _failed(f"the LMS sent no token, but {form.get('error')!r}: {form.get('error_description')!r}")
    state = form.get("state", "")
    expires_at = _expiry(site, state)
    nonce = _nonce(site, state)
    rules = jwt.JWTClaimsRegistry(
        now=int(site.now().timestamp()),
        leeway=CLOCK_LEEWAY_SECONDS,
        iss={"essential": True, "value": lms.issuer},
        aud={"essential": True, "value": lms.client_id},
        nonce={"essential": True, "value": nonce},
        sub={"essential": True},
        exp={"essential": True},
        iat={"essential": True},
    )
    try:
        claims = keys.claims_of(form["id_token"], lms.keys_url, site.now())
        rules.validate(claims)
        launch = Launch.model_validate(claims)
    except ValidationError as error:
        first = error.errors()[0]
        raise _failed(f"{first['loc']}: {first['msg']}") from error
    except (JoseError, LmsError, ValueError, TypeError, KeyError, RecursionError) as error:
        raise _failed(repr(error)) from error
    has_other_audiences = claims["aud"] not in (lms.client_id, [lms.client_id])
    if (has_other_audiences or "azp" in claims) and claims.get("azp") != lms.client_id:
        raise _failed("the token was issued to another client")
    _use_up_nonce(site, nonce, expires_at)
    return launch


def accept_course(site: Site, lms: Lti, launch: Launch) -> None:
    """Any teacher in the LMS can add the tool to a course of their own, so only the connected course is let in."""
    if (launch.deployment_id, launch.course_id) != (lms.deployment_id, lms.course_id):
        _log(f"it came from deployment {launch.deployment_id!r}, course {launch.course_id!r}, which is not connected")
        raise Refused("lti-other-course")
    for service, url in (("members", launch.members_url), ("columns", launch.columns_url)):
        if url:
            facts.remember(site, f"{service} {lms.lms_course}", url)


def person(site: Site, lms: Lti, launch: Launch) -> Identity:
    role = launch.role(lms)
    if role is None:
        raise Refused("lti-no-role")
    if role == "student":
        student = members.student_of(site, lms, launch)
        return Identity("student", student.id, student.name)
    # Moodle launches a non-editing teacher as Instructor. Only its class list, which says Learner, tells them apart.
    if role == "instructor" and launch.product == "moodle" and members.is_listed_as_learner(site, lms, launch):
        role = "assistant"
    # This signs what they change. The id tells apart two people of one name.
    name = f"{''.join(filter(str.isprintable, launch.full_name))[:MAX_NAME]} (LMS {launch.user_id})".strip()
    return Identity(role, name, name)


class PlatformKeys:
    """The LMS's public keys. They are fetched again when they are old, or when a token does not fit them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._fetched: dict[str, tuple[datetime, Any]] = {}
        self._asked_at: datetime | None = None

    def claims_of(self, token: str, url: str, now: datetime) -> dict[str, Any]:
        from joserfc.errors import BadSignatureError, InvalidKeyIdError

        try:
            return self._decode(token, url, now)
        except (BadSignatureError, InvalidKeyIdError, LmsError):
            self._fetch(url, now)
            return self._decode(token, url, now)

    def _decode(self, token: str, url: str, now: datetime) -> dict[str, Any]:
        from joserfc import jwt

        if url not in self._fetched or now - self._fetched[url][0] > KEYS_KEPT_FOR:
            raise LmsError(f"The keys at {url} could not be fetched a moment ago.")
        return jwt.decode(token, self._fetched[url][1], algorithms=[tool_key.ALGORITHM]).claims

    def _fetch(self, url: str, now: datetime) -> None:
        from joserfc.jwk import KeySet

        with self._lock:
            if self._asked_at is None or now - self._asked_at >= KEYS_ASKED_EVERY:
                self._asked_at = now
                published: Any = call("GET", url).read(dict)
                self._fetched[url] = now, KeySet.import_key_set(published)


def _expiry(site: Site, state: str) -> datetime:
    stamp, _, proof = state.rpartition("-")
    if not state.isascii() or not secrets.compare_digest(proof, site.course.digest("lti-state", stamp)):
        raise _failed("the state was not made by this site")
    now = site.now()
    expires_at = datetime.fromtimestamp(int(stamp.partition("-")[0]), now.tzinfo) + STATE_LIFETIME
    if expires_at <= now:
        raise _failed("the launch took too long")
    return expires_at


def _nonce(site: Site, state: str) -> str:
    return site.course.digest("lti-nonce", state)


def _use_up_nonce(site: Site, nonce: str, expires_at: datetime) -> None:
    with site.store.writing(nonce) as db:
        if db.scalar(select(lti_nonces.c.nonce).where(lti_nonces.c.nonce == nonce)):
            raise _failed("this launch was already used")
        # Kept well past their expiry, in case the clocks of two servers differ.
        db.execute(lti_nonces.delete().where(lti_nonces.c.expires_at < site.now() - STATE_LIFETIME))
        db.execute(lti_nonces.insert().values(nonce=nonce, expires_at=expires_at))


def _log(cause: str) -> None:
    logging.getLogger("gabarito").warning("An LTI launch was refused: %.500s", cause)


def _failed(cause: str) -> InputError:
    """The visitor is told to try again, and the cause goes to the server's log."""
    _log(cause)
    return Refused("lti-failed")
