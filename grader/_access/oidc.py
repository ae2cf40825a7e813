"""Signing in through an OpenID Connect provider. Authlib checks state, signature, issuer, audience and nonce."""

import logging
import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from assignments.internal import InputError
from grader._access.identity import STAFF, Identity
from grader._access.refusals import Refused
from grader._course.folder import Course
from grader._course.roster import folded
from grader._course.site_settings import Oidc

SECRET_VARIABLE = "GABARITO_OIDC_SECRET"
CALLBACK = "/auth/oidc/callback"
VERIFIED_CLAIMS = ("email_verified", "xms_edov")  # the standard one, and Entra's "email domain owner verified"


async def redirect_to_provider(request: Request, settings: Oidc) -> Response:
    try:
        response: Response = await client(settings).authorize_redirect(
            request, settings.site_url.rstrip("/") + CALLBACK
        )
    except Exception as error:
        raise _failed(error) from error
    return response


async def claims_from_provider(request: Request, settings: Oidc) -> Mapping[str, Any]:
    """What the provider vouches for, once the browser is back."""
    try:
        token = await client(settings).authorize_access_token(request)
        if "id_token" not in token:
            raise InputError("the provider sent no ID token")
        claims: Mapping[str, Any] = token["userinfo"]
        if await _says_enough(settings, claims):
            return claims
        more: Mapping[str, Any] = await client(settings).userinfo(token=token)
        if more.get("sub") != claims["sub"]:
            raise InputError("/userinfo describes someone other than the ID token does")
        # Never a mixture: one source's word that an address is verified says nothing of the other's address.
        return more if settings.claim in more else claims
    except Exception as error:
        raise _failed(error) from error


async def _says_enough(settings: Oidc, claims: Mapping[str, Any]) -> bool:
    """A provider may keep claims out of the ID token. Okta's has `email`, and only /userinfo has `email_verified`."""
    if settings.claim not in claims:
        return False
    if not _must_be_verified(settings) or any(name in claims for name in VERIFIED_CLAIMS):
        return True
    return "userinfo_endpoint" not in await client(settings).load_server_metadata()


def _must_be_verified(settings: Oidc) -> bool:
    return settings.claim == "email" and not settings.trust_unverified_email


def _why_unverified(claims: Mapping[str, Any]) -> str:
    """Empty if the provider vouches for the address. It never advises trusting one that a user may have typed."""
    stated = [claims[name] for name in VERIFIED_CLAIMS if name in claims]
    if not stated:
        return (
            "the provider does not say whether this address is verified. For Microsoft Entra, add the optional claims "
            "`email` and `xms_edov` to the ID token. For others, set `claim` to one that users cannot edit"
        )
    if all(str(value).lower() in ("true", "1") for value in stated):
        return ""
    return "the provider has not verified this address. Verify it there, or give this person an access code"


def person(course: Course, settings: Oidc, claims: Mapping[str, Any]) -> Identity:
    """The one instructor, assistant or student whom the claims name."""
    value = claims.get(settings.claim)
    if not isinstance(value, str | int) or value == "":
        raise _failed(InputError(f"the provider sent no {settings.claim!r} claim; check `claim` and `scopes`"))
    if _must_be_verified(settings) and (cause := _why_unverified(claims)):
        raise _failed(InputError(cause))

    claimed = str(value)

    def is_claimed(known: str) -> bool:
        # Unlike an address, a provider's id may differ from another by its letter case alone.
        return folded(known) == folded(claimed) if "@" in known else known == claimed

    for role in STAFF:
        for name in filter(is_claimed, settings.staff(role)):
            return Identity(role, name, name)
    student = course.roster.get(course.directory.find(settings.match, claimed) or "")
    if student is None or not is_claimed(getattr(student, settings.match)):
        raise Refused("not-enrolled")
    return Identity("student", student.id, student.name)


@lru_cache(maxsize=1)
def client(settings: Oidc) -> Any:
    """Kept, since it remembers the provider's endpoints and keys."""
    try:
        from authlib.integrations.starlette_client import OAuth
    except ImportError as error:
        raise InputError("[oidc] needs Gabarito's `oidc` extra. Install it as gabarito[oidc].") from error
    scope = " ".join(dict.fromkeys(("openid", *settings.scopes)))
    return OAuth().register(
        "provider",
        client_id=settings.client_id,
        client_secret=os.environ.get(SECRET_VARIABLE),
        server_metadata_url=settings.issuer.rstrip("/") + "/.well-known/openid-configuration",
        client_kwargs={"scope": scope, "code_challenge_method": "S256", "timeout": 15},
    )


def _failed(error: Exception) -> Refused:
    """Whatever the provider does wrong, the visitor stays a guest and the cause goes to the server's log."""
    logging.getLogger("gabarito").warning("OpenID Connect sign-in failed: %r", error)
    return Refused("provider-failed")
