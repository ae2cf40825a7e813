"""The record of the marks that went to the LMS. Each is written down before it is sent, and confirmed afterwards."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import select

from grader._access.site import Site
from grader._course.site_settings import Lti
from grader._store.tables import lti_scores

LONGEST_WAIT_MINUTES = 60


@dataclass(frozen=True)
class LmsScore:
    """One that is not `confirmed` may still have arrived, since its reply may have been lost."""

    lms_course: str
    assessment: str  # as `lms_gradebook.resource_id` names it
    student: str
    lms_user: str
    line_item: str
    points: float
    max_points: float
    confirmed: bool = False
    tries: int = 0
    tried_at: datetime | None = None
    error: str = ""
    id: int | None = None

    def is_due(self, now: datetime) -> bool:
        """After a failure it waits 1 minute, then 2, 4, and so on up to an hour."""
        if self.tried_at is None:
            return True
        return now - self.tried_at >= timedelta(minutes=min(2 ** (self.tries - 1), LONGEST_WAIT_MINUTES))


def history(site: Site, lms: Lti, assessment: str | None = None) -> list[LmsScore]:
    """Oldest first."""
    query = select(lti_scores).where(lti_scores.c.lms_course == lms.lms_course).order_by(lti_scores.c.id)
    if assessment is not None:
        query = query.where(lti_scores.c.assessment == assessment)
    with site.store.reading() as db:
        return [LmsScore(**row) for row in db.execute(query).mappings()]


def latest(site: Site, lms: Lti, assessment: str) -> dict[str, LmsScore]:
    """By student."""
    return {score.student: score for score in history(site, lms, assessment)}


def add(site: Site, new: Sequence[LmsScore]) -> None:
    rows = [{name: value for name, value in asdict(score).items() if name != "id"} for score in new]
    if rows:
        with site.store.writing("lti") as db:
            db.execute(lti_scores.insert(), rows)


def note_try(site: Site, score: LmsScore, at: datetime, error: str) -> LmsScore:
    tried = replace(score, confirmed=not error, tries=score.tries + 1, tried_at=at, error=error)
    with site.store.writing("lti") as db:
        db.execute(lti_scores.update().where(lti_scores.c.id == score.id), asdict(tried))
    return tried
