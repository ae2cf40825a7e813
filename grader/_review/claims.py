"""Who is marking which answer, so that no two markers are given the same one."""

from datetime import timedelta

from sqlalchemy import select

from grader._access.identity import Identity
from grader._access.site import Site
from grader._store.tables import claims

LASTS = timedelta(minutes=15)  # after a marker's last sign of activity


def claim(site: Site, who: Identity, question: str, fingerprint: str) -> str:
    """Returns who holds the answer now. A marker who gets it gives up the one that they held."""
    now = site.now()
    with site.store.writing("claims") as db:
        db.execute(claims.delete().where(claims.c.expires_at <= now))
        holder = db.scalar(select(claims.c.marker).filter_by(question=question, answer=fingerprint))
        if holder not in (None, who.id):
            return str(holder)
        db.execute(claims.delete().filter_by(marker=who.id))
        row = {"question": question, "answer": fingerprint, "marker": who.id, "expires_at": now + LASTS}
        db.execute(claims.insert(), row)
    return who.id


def renew(site: Site, who: Identity) -> None:
    with site.store.writing("claims") as db:
        db.execute(claims.update().filter_by(marker=who.id).values(expires_at=site.now() + LASTS))


def release(site: Site, who: Identity) -> None:
    with site.store.writing("claims") as db:
        db.execute(claims.delete().filter_by(marker=who.id))
