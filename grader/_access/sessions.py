"""Staying signed in. The cookie holds a random token and the store its hash, so any server process knows it."""

import hashlib
import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Literal

from sqlalchemy import bindparam, select

from grader._access.identity import GUEST, STAFF, Identity, identity_of
from grader._access.site import Site
from grader._store.tables import sessions

# A student's lasts a term, since one that ended mid-exam would cost them time.
LIFETIME = {"student": timedelta(days=180), "assistant": timedelta(hours=12), "instructor": timedelta(hours=12)}
MAX_SESSIONS = 20

Via = Literal["code", "oidc", "lti"]

_FIND = select(sessions).where(sessions.c.digest == bindparam("digest"))


def cookie_name(site: Site) -> str:
    """Browsers share cookies among the ports of a host, so each course has its own."""
    return f"gabarito_{site.course.digest('cookie')[:8]}"


def open_session(site: Site, who: Identity, via: Via = "code") -> str:
    token = secrets.token_urlsafe(32)
    theirs = (sessions.c.role == who.role) & (sessions.c.person == who.id)
    newest = select(sessions.c.digest).where(theirs).order_by(sessions.c.expires_at.desc()).limit(MAX_SESSIONS - 1)
    row = {"role": who.role, "person": who.id, "via": via, "expires_at": site.now() + LIFETIME[who.role]}
    with site.store.writing(who.id) as db:
        db.execute(sessions.delete().where(theirs, sessions.c.digest.not_in(newest)))
        db.execute(sessions.insert(), {"digest": _digest(token), **row})
    return token


def identify(site: Site, cookies: Mapping[str, str]) -> Identity:
    if not (token := cookies.get(cookie_name(site))):
        return GUEST
    with site.store.reading() as db:
        session = db.execute(_FIND, {"digest": _digest(token)}).first()
    if session is None or session.expires_at <= site.now():
        return GUEST
    if session.role in STAFF and session.via == "oidc":
        oidc = site.course.settings.oidc
        if oidc is None or session.person not in oidc.staff(session.role):
            return GUEST
    if session.role in STAFF and session.via == "lti" and site.course.settings.lti is None:
        return GUEST
    return identity_of(site, session.role, session.person)


def close_session(site: Site, cookies: Mapping[str, str]) -> None:
    if token := cookies.get(cookie_name(site)):
        with site.store.writing("sessions") as db:
            db.execute(sessions.delete().where(sessions.c.digest == _digest(token)))


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
