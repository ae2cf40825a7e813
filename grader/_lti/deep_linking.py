"""Deep Linking: the links that an instructor can put in the LMS's course, and where each one leads."""

import secrets
from dataclasses import dataclass
from typing import Any

from grader._access.identity import Identity
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.site_settings import Lti
from grader._lti import scores, tool_key
from grader._lti.launch_claims import DEEP_LINKING, ITEM_PARAMETER, LTI, Launch
from grader._lti.lms_gradebook import new_column, resource_id
from grader._marks.assessment import Assessment
from grader._marks.assessments import assessments

CHOOSE_PATH = "/lti/choose"
CHOICE_SECONDS = 3600
MOODLE_MAX_POINTS = 100  # unless its administrator raised it
HOME = {"student": "/account", "assistant": "/marking", "instructor": "/dashboard"}
STUDENT_PAGES = {"assignment": "/assignments", "homework": "/assignments", "exam": "/exams"}


@dataclass(frozen=True)
class Choice:
    """The browser posts `token` straight to the LMS, so choosing needs no cookie and works in a frame."""

    kind: str  # an assessment's, or "site"
    title: str
    token: str


def choices(site: Site, lms: Lti, launch: Launch) -> list[Choice]:
    if launch.role(lms) != "instructor":
        raise Refused("instructors-only")
    if launch.return_url is None:
        raise Refused("lti-failed")
    course = site.course
    on_the_site = [each for each in assessments(course, site.now(), site) if each.kind in STUDENT_PAGES]
    links = [(each.kind, _link(site, lms, launch, each)) for each in on_the_site]
    links.append(("site", {"type": "ltiResourceLink", "title": course.settings.title}))
    return [Choice(kind, link["title"], _response(site, lms, launch, link)) for kind, link in links]


def destination(who: Identity, launch: Launch) -> str:
    if who.role == "student":
        for kind, page in STUDENT_PAGES.items():
            if (launch.item or "").startswith(f"gabarito-{kind}-"):
                return page
    return HOME[who.role]


def _link(site: Site, lms: Lti, launch: Launch, assessment: Assessment) -> dict[str, Any]:
    name = resource_id(assessment)
    link: dict[str, Any] = {"type": "ltiResourceLink", "title": assessment.title, "custom": {ITEM_PARAMETER: name}}
    max_points = max((mark.max_points for mark in assessment.marks.values()), default=0)
    # Once marks were sent they have a column, and a second one would count them twice in the LMS's total.
    if _link_can_hold(launch, max_points) and not scores.latest(site, lms, name):
        link["lineItem"] = new_column(assessment, max_points)
    return link


def _link_can_hold(launch: Launch, max_points: float) -> bool:
    """Moodle's form refuses a link with any other maximum. The first mark then makes a column, which may have any."""
    if launch.product == "moodle":
        return max_points % 1 == 0 and 1 <= max_points <= MOODLE_MAX_POINTS
    return max_points > 0


def _response(site: Site, lms: Lti, launch: Launch, link: dict[str, Any]) -> str:
    now = int(site.now().timestamp())
    claims = {
        "iss": lms.client_id,
        "aud": lms.issuer,
        "iat": now,
        "exp": now + CHOICE_SECONDS,
        "nonce": secrets.token_hex(16),
        f"{LTI}version": "1.3.0",
        f"{LTI}message_type": "LtiDeepLinkingResponse",
        f"{LTI}deployment_id": launch.deployment_id,
        f"{DEEP_LINKING}content_items": [link],
    }
    if launch.return_data is not None:
        claims[f"{DEEP_LINKING}data"] = launch.return_data
    return tool_key.signed(site, claims)
