"""The state of the link with the LMS, as the last round stored it. Reading it makes no request to the LMS."""

from dataclasses import dataclass, field
from datetime import datetime

from assignments.internal import Messages
from grader._access.identity import Identity, require_instructor
from grader._access.site import Site
from grader._lti import facts

say = Messages(__file__)


@dataclass(frozen=True)
class Attention:
    """Someone whom an instructor should look at."""

    who: str
    reason: str  # a key of messages.toml
    detail: str = ""
    key: str = ""  # the account's user id, or the assessment's name


@dataclass(frozen=True)
class Round:
    """The last import of the class list, or the last passback."""

    at: datetime | None = None
    problem: str = ""
    attention: tuple[Attention, ...] = ()
    counts: dict[str, dict[str, int]] = field(default_factory=dict)  # students by assessment and state


@dataclass(frozen=True)
class LinkStatus:
    roster: Round = field(default_factory=Round)
    passback: Round = field(default_factory=Round)

    @property
    def needs_attention(self) -> bool:
        return any(each.problem or each.attention for each in (self.roster, self.passback))


def status(site: Site, who: Identity) -> LinkStatus:
    require_instructor(who)
    lms = site.course.settings.lti
    if lms is None:
        return LinkStatus()
    return LinkStatus(*(_round(site, f"{job} {lms.lms_course}") for job in ("roster", "passback")))


def _round(site: Site, name: str) -> Round:
    if (found := facts.recall(site, name)) is None:
        return Round()
    attention = tuple(Attention(**each) for each in found["attention"])
    return Round(datetime.fromisoformat(found["at"]), found["problem"], attention, found.get("counts", {}))
