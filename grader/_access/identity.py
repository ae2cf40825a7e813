"""Who is asking."""

from dataclasses import dataclass
from typing import Literal

from grader._access.refusals import Refused
from grader._access.site import Site


@dataclass(frozen=True)
class Identity:
    role: Literal["guest", "student", "instructor"]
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


def identity_of(site: Site, role: str, person: str) -> Identity:
    """A student who has left the roster is a guest."""
    if role == "instructor":
        return Identity("instructor", person, person)
    student = site.course.roster.get(person)
    return Identity("student", student.id, student.name) if student else GUEST
