"""What the store remembers about the LMS, for every server process."""

from typing import Any

from sqlalchemy import select

from assignments.internal import InputError
from grader._access.site import Site
from grader._course.site_settings import Lti
from grader._store.tables import lti_facts


def registered_lms(site: Site) -> Lti:
    lms = site.course.settings.lti
    if lms is None:
        raise InputError("course.toml has no [lti] table. Start with `gabarito lti register SITE_URL`.")
    return lms


def connected_lms(site: Site) -> Lti:
    lms = registered_lms(site)
    if not lms.is_connected:
        raise InputError("No course of the LMS is connected yet. Open Gabarito from that course, as its teacher.")
    return lms


def recall(site: Site, name: str) -> Any:
    """None if nothing is stored under the name."""
    with site.store.reading() as db:
        return db.scalar(select(lti_facts.c.value).where(lti_facts.c.name == name))


def remember(site: Site, name: str, value: Any) -> None:
    """Writes only if the value is new, since every write makes an exam's saves wait."""
    if recall(site, name) != value:
        with site.store.writing("lti") as db:
            db.execute(lti_facts.delete().where(lti_facts.c.name == name))
            db.execute(lti_facts.insert().values(name=name, value=value))


def remember_once(site: Site, name: str, value: Any) -> Any:
    """Returns what is stored afterwards, which is another process's value if that one was quicker."""
    with site.store.writing("lti") as db:
        if (found := db.scalar(select(lti_facts.c.value).where(lti_facts.c.name == name))) is not None:
            return found
        db.execute(lti_facts.insert().values(name=name, value=value))
    return value
