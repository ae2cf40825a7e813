"""Registering Gabarito in an LMS by one address (Dynamic Registration), and connecting one of its courses."""

import secrets
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from pydantic import AliasPath, Field, TypeAdapter, ValidationError

from assignments.internal import InputError
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.editing import set_settings
from grader._course.locks import locked
from grader._course.site_settings import Lti, SecureUrl, SiteUrl
from grader._lti import facts, tool_key
from grader._lti.calls import COLUMNS_SCOPE, MEMBERS_SCOPE, SCORES_SCOPE, LmsError, call
from grader._lti.deep_linking import CHOOSE_PATH
from grader._lti.launch_claims import FromLms, Id
from grader._lti.launches import LAUNCH_PATH

LOGIN_PATH, KEYS_PATH, REGISTER_PATH = "/lti/login", "/lti/keys", "/lti/register"
INVITATION_DAYS = 7  # it is often passed on to the LMS's administrator
_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


class _Platform(FromLms):
    issuer: SecureUrl
    authorization_endpoint: SecureUrl
    token_endpoint: SecureUrl
    jwks_uri: SecureUrl
    registration_endpoint: SecureUrl
    authorization_server: str = ""


class _Registered(FromLms):
    client_id: Id
    deployment_id: str | None = Field(None, validation_alias=AliasPath(_TOOL, "deployment_id"))


def checked_site_url(typed: str) -> str:
    try:
        url: str = TypeAdapter(SiteUrl).validate_python(typed.strip())
    except ValidationError:
        raise InputError(f"{typed!r} is not the site's address. Write it like https://course.example.edu") from None
    return url


def invite(site: Site, site_url: str) -> str:
    """The address to give to the LMS. It works once, and ends any earlier one. Without it nobody can register."""
    if site.course.settings.lti:
        raise InputError("course.toml already has an [lti] table. To register again, delete that table first.")
    site_url, token = checked_site_url(site_url), secrets.token_urlsafe(24)
    tool_key.private_key(site)
    digest, expires_at = site.course.digest("lti-invitation", token), site.now() + timedelta(days=INVITATION_DAYS)
    facts.remember(site, "invitation", {"digest": digest, "site_url": site_url, "expires_at": expires_at.isoformat()})
    return f"{site_url}{REGISTER_PATH}/{token}"


def is_invited(site: Site) -> bool:
    invitation = facts.recall(site, "invitation")
    return bool(invitation) and site.now() < datetime.fromisoformat(invitation["expires_at"])


def register(site: Site, token: str, configuration_url: str, registration_token: str) -> None:
    """Adds [lti] to course.toml. If the LMS refuses, nothing changes and the invitation still works."""
    _invited_url(site, token)  # before the lock, which a stranger must not be able to hold
    with locked(site.root / ".lti", "the registration"):
        site_url = _invited_url(site, token)
        platform = _platform(configuration_url)
        headers = {"Authorization": f"Bearer {registration_token}"} if registration_token else {}
        tool = _description(site_url, site.course.settings.title)
        registered = call("POST", platform.registration_endpoint, json=tool, headers=headers).read(_Registered)
        lms = Lti(
            site_url=site_url,
            issuer=platform.issuer,
            client_id=registered.client_id,
            auth_url=platform.authorization_endpoint,
            token_url=platform.token_endpoint,
            keys_url=platform.jwks_uri,
            token_audience=platform.authorization_server,
            deployment_id=registered.deployment_id or "",
        )
        set_settings(site.course, ["lti"], lms.model_dump(exclude_defaults=True))
        facts.remember(site, "invitation", {})


def connect(site: Site, deployment_id: str, course_id: str) -> None:
    facts.registered_lms(site)  # raises if there is none
    if not (deployment_id.strip() and course_id.strip()):
        raise InputError("Give both ids, as the page in the LMS shows them.")
    set_settings(site.course, ["lti"], {"deployment_id": deployment_id, "course_id": course_id})


def _invited_url(site: Site, token: str) -> str:
    invitation = facts.recall(site, "invitation")
    is_open = is_invited(site) and site.course.settings.lti is None
    if not is_open or not secrets.compare_digest(invitation["digest"], site.course.digest("lti-invitation", token)):
        raise Refused("lti-not-invited")
    return str(invitation["site_url"])


def _platform(configuration_url: str) -> _Platform:
    try:
        TypeAdapter(SecureUrl).validate_python(configuration_url)
    except ValidationError:
        raise LmsError("The LMS sent no https address of its configuration. Paste this address into the LMS.") from None
    platform = call("GET", configuration_url).read(_Platform)
    # Hosted Canvas has one issuer, and serves its configuration from each school's own host.
    is_canvas = (urlsplit(platform.issuer).hostname or "").endswith(".instructure.com")
    if not is_canvas and urlsplit(platform.issuer)[:2] != urlsplit(configuration_url)[:2]:
        raise LmsError(f"{configuration_url} describes another LMS, {platform.issuer}.")
    return platform


def _description(site_url: str, title: str) -> dict[str, Any]:
    choosing = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": site_url + CHOOSE_PATH,
        "placements": ["ContentArea", "assignment_selection", "link_selection"],
    }
    return {
        "application_type": "web",
        "client_name": title,
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": site_url + LOGIN_PATH,
        "redirect_uris": [site_url + LAUNCH_PATH],
        "jwks_uri": site_url + KEYS_PATH,
        "scope": " ".join((MEMBERS_SCOPE, COLUMNS_SCOPE, SCORES_SCOPE)),
        _TOOL: {
            "domain": urlsplit(site_url).netloc,
            "target_link_uri": site_url + LAUNCH_PATH,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [choosing],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }
