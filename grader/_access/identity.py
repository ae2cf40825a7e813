"""Who is asking."""

from dataclasses import dataclass
from typing import Literal

from grader._access.refusals import Refused
from grader._access.site import Site

StaffRole = Literal["instructor", "assistant"]
STAFF: tuple[StaffRole, ...] = ("instructor", "assistant")  # the wider role first


@dataclass(frozen=True)
class Identity:
    role: Literal["guest", "student", "assistant", "instructor"]
    id: str = ""
    name: str = ""


GUEST = Identity("guest")


def student_id(site: Site, who: Identity) -> str:
    if who.role != "student" or who.id not in site.course.roster:
        raise Refused("students-only")
    return who.id


def require_instructor(who: Identity) -> None:
    if who.role != "instructor":
        raise Refused("instructors-only")


def require_staff(who: Identity) -> None:
    """For marking and for answering requests, which is all that an assistant may do."""
    if who.role not in STAFF:
        raise Refused("staff-only")


def identity_of(site: Site, role: str, person: str) -> Identity:
    """A student who has left the roster is a guest."""
    if role in STAFF:
        return Identity(role, person, person)
    student = site.course.roster.get(person)
    return Identity("student", student.id, student.name) if student else GUEST
