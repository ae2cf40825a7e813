"""The key with which Gabarito signs what it sends to the LMS.

It is kept in the store, encrypted under the course secret. So no committed file holds it, and all servers share it.
"""

from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from assignments.internal import InputError
from grader._access.site import Site
from grader._lti import facts

if TYPE_CHECKING:
    from joserfc.jwk import RSAKey

ALGORITHM = "RS256"


def require_extra() -> None:
    if not all(map(find_spec, ("authlib", "httpx2", "joserfc"))):
        raise InputError("LTI needs Gabarito's `lti` extra. Install it as gabarito[lti].")


def private_key(site: Site) -> "RSAKey":
    """Made when it is first needed. A new course secret gets a new key."""
    require_extra()
    from joserfc.jwk import RSAKey

    name, password = f"key {site.course.digest('lti-key-name')[:16]}", site.course.digest("lti-key")
    if (pem := facts.recall(site, name)) is None:
        made = RSAKey.generate_key(2048).as_pem(private=True, password=password)
        pem = facts.remember_once(site, name, made.decode())
    return _decrypted(pem, password)


def public_keys(site: Site) -> dict[str, Any]:
    """As a JSON Web Key Set."""
    return {"keys": [private_key(site).as_dict(private=False)]}


def signed(site: Site, claims: dict[str, Any]) -> str:
    from joserfc import jwt

    key = private_key(site)
    return jwt.encode({"alg": ALGORITHM, "kid": key.kid}, claims, key)


@lru_cache(maxsize=4)
def _decrypted(pem: str, password: str) -> "RSAKey":
    from joserfc.jwk import RSAKey

    key = RSAKey.import_key(pem, {"alg": ALGORITHM, "use": "sig"}, password)
    key.ensure_kid()
    return key
