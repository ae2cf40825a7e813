"""The LMS's gradebook (Assignment and Grade Services)."""

from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field

from grader._access.site import Site
from grader._course.site_settings import Lti, SecureUrl
from grader._lti.calls import COLUMNS_SCOPE, SCORES_SCOPE, Service, service_url
from grader._lti.launch_claims import FromLms
from grader._marks.assessment import Assessment

_MEDIA_TYPE = "application/vnd.ims.lis.{}+json"
_CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


class _LineItem(FromLms):
    id: SecureUrl
    resource_id: str = Field("", alias="resourceId")
    link_id: str = Field("", alias="resourceLinkId")


def resource_id(assessment: Assessment) -> str:
    """Names an assessment in the LMS, where its title may be edited."""
    return f"gabarito-{assessment.kind}-{assessment.name}"


def new_column(assessment: Assessment, max_points: float) -> dict[str, Any]:
    return {"label": assessment.title, "scoreMaximum": max_points, "resourceId": resource_id(assessment)}


class LmsGradebook:
    def __init__(self, site: Site, lms: Lti) -> None:
        self.site, self.lms = site, lms
        self._service = Service(site, lms, COLUMNS_SCOPE, SCORES_SCOPE)

    def find_column(self, assessment: Assessment) -> str | None:
        """The address of its line item. Of several, the first that belongs to a link in the course."""
        found = [item for item in self._line_items if item.resource_id == resource_id(assessment)]
        return min(found, key=lambda item: not item.link_id).id if found else None

    def add_column(self, assessment: Assessment, max_points: float) -> str:
        url = service_url(self.site, self.lms, "columns")
        reply = self._service.post(url, _MEDIA_TYPE.format("v2.lineitem"), new_column(assessment, max_points))
        return reply.read(_LineItem).id

    def post_score(
        self, column: str, user: str, points: float, max_points: float, at: datetime, handed_in: datetime | None
    ) -> None:
        """Always with a score, and as fully graded: anything less clears the grade, in Moodle and in Canvas."""
        score: dict[str, Any] = {
            "userId": user,
            "scoreGiven": points,
            "scoreMaximum": max_points,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            "timestamp": at.isoformat(timespec="milliseconds"),
        }
        if handed_in:  # or Canvas takes the work as handed in now, and so as late
            score["submission"] = {"submittedAt": min(handed_in, at).isoformat(timespec="milliseconds")}
        if "/api/lti/courses/" in column:  # Canvas would count each score as an attempt. Others may refuse the key.
            score[_CANVAS_SUBMISSION] = {"new_submission": False}
        parts = urlsplit(column)  # Moodle's has a query
        url = parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()
        self._service.post(url, _MEDIA_TYPE.format("v1.score"), score)

    @cached_property
    def _line_items(self) -> list[_LineItem]:
        url = service_url(self.site, self.lms, "columns")
        pages = self._service.pages(url, _MEDIA_TYPE.format("v2.lineitemcontainer"))
        return [item for page in pages for item in page.read(list[_LineItem])]
