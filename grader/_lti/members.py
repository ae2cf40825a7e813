"""The LMS's class list (Names and Roles), and which student of the roster each account is.

An account is linked to its student once, by an identifier. After that only the link counts, so changing an address in
the LMS changes nothing here. In doubt, the account is left for the instructor: no second student is made.
"""

import logging
import threading
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from assignments.internal import InputError
from grader._access.refusals import Refused
from grader._access.site import Site
from grader._course.folder import Course
from grader._course.roster import Directory, Student, editing_roster, folded, id_problem, no_such_student, read_roster
from grader._course.site_settings import Lti
from grader._lms.enrol import MAX_FIELD_LENGTH, Enrolment, enrol, is_someone_else
from grader._lms.people import Person, identify
from grader._lms.text import name_words
from grader._lti import facts
from grader._lti.calls import MEMBERS_SCOPE, LmsError, Service, service_url
from grader._lti.launch_claims import FromLms, Member
from grader._lti.status import Attention, say

MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
MAX_MEMBERS = 50_000
SHORTEST_INTERVAL = timedelta(minutes=1)  # between the imports that nobody asked for

_fetching = threading.Lock()


class _Page(FromLms):
    members: tuple[Member, ...]


def lms_user(lms: Lti, student: Student) -> str:
    """The student's user id in this LMS, or "". A link names its issuer, since user 3 elsewhere is someone else."""
    issuer, _, user = student.lms_ids.get("lti", "").partition(" ")
    return user if issuer == lms.issuer else ""


def import_members(site: Site, lms: Lti, add: Collection[str] = (), dry_run: bool = False) -> Enrolment:
    """Links and adds students. `add` holds the accounts that the instructor says are new people."""
    record = _last_import(site, lms) | {"at": site.now().isoformat(), "problem": ""}
    try:
        learners = _learners(site, lms)
    except LmsError as error:
        if not dry_run:
            facts.remember(site, f"roster {lms.lms_course}", record | {"problem": str(error)})
        raise
    if unknown := set(add) - {member.user_id for member in learners}:
        raise InputError(f"The LMS lists no student with the user id {min(unknown)!r}. Nothing was imported.")
    with editing_roster(site.root) as students:
        people, doubts = _match(lms, learners, students, add)
        left_out = tuple(f"{doubt.who}: {say(doubt.reason, 'en', detail=doubt.detail)}" for doubt in doubts)
        enrolment = enrol(dict(students) if dry_run else students, people, left_out)
    if not dry_run:
        facts.remember(site, f"roster {lms.lms_course}", record | {"attention": [vars(doubt) for doubt in doubts]})
    return enrolment


def is_due(site: Site, lms: Lti, interval: timedelta = SHORTEST_INTERVAL) -> bool:
    """After a failure, the shortest interval applies."""
    last = _last_import(site, lms)
    if "at" not in last:
        return True
    return site.now() - datetime.fromisoformat(last["at"]) >= (SHORTEST_INTERVAL if last["problem"] else interval)


def _last_import(site: Site, lms: Lti) -> dict[str, Any]:
    return facts.recall(site, f"roster {lms.lms_course}") or {"attention": []}


def student_of(site: Site, lms: Lti, member: Member) -> Student:
    """For a launch. An unknown account brings in the whole list, so that a class costs one change of the roster."""
    if (found := _linked(site.course, lms, member)) is None:
        with _fetching:
            if is_due(site, lms):
                try:
                    import_members(site, lms)
                except LmsError as error:
                    logging.getLogger("gabarito").warning("The LMS's class list could not be fetched: %s", error)
        found = _linked(site.course, lms, member) or _link_by_launch(site, lms, member)
    if found is None or found.is_withdrawn:
        raise Refused("not-enrolled")
    return found


def is_listed_as_learner(site: Site, lms: Lti, member: Member) -> bool:
    """Asks the LMS, since roles change. If it gives no list, an earlier one may have linked them to a student."""
    try:
        return any(learner.user_id == member.user_id for learner in _learners(site, lms))
    except LmsError as error:
        logging.getLogger("gabarito").warning("The LMS's class list could not be fetched: %s", error)
        return _linked(site.course, lms, member) is not None


def link(course: Course, lms: Lti, student_id: str, user_id: str) -> Student:
    """The instructor says whose an account is. Any other student loses their link to it."""
    if not user_id.strip():
        raise InputError("Give the user id that `gabarito lti roster` shows.")
    with editing_roster(course.root) as students:
        student = students.get(Directory(students.values()).find("id", student_id) or student_id)
        if student is None:
            raise no_such_student(student_id)
        for other in [each for each in students.values() if lms_user(lms, each) == user_id]:
            students[other.id] = replace(other, lms_ids={k: v for k, v in other.lms_ids.items() if k != "lti"})
        students[student.id] = replace(student, lms_ids=student.lms_ids | {"lti": _link_text(lms, user_id)})
        return students[student.id]


def _link_text(lms: Lti, user_id: str) -> str:
    return f"{lms.issuer} {user_id}"


def _linked(course: Course, lms: Lti, member: Member) -> Student | None:
    student = course.everyone.get(course.directory.find("lti", _link_text(lms, member.user_id)) or "")
    # The directory ignores letter case, and two user ids may differ by that alone.
    return student if student and lms_user(lms, student) == member.user_id else None


def _link_by_launch(site: Site, lms: Lti, member: Member) -> Student | None:
    """For an LMS that gives no class list. It adds nobody, and settles nothing that the list left in doubt."""
    if any(doubt["key"] == member.user_id for doubt in _last_import(site, lms)["attention"]):
        return None
    with editing_roster(site.root) as students:
        people, _ = _match(lms, [member], students, add=())
        known = {id_: person for id_, person in people.items() if id_ in students}
        enrol(students, known, ())
    return read_roster(site.root)[min(known)] if known else None


def _learners(site: Site, lms: Lti) -> list[Member]:
    found: dict[str, Member] = {}
    for reply in Service(site, lms, MEMBERS_SCOPE).pages(service_url(site, lms, "members"), MEDIA_TYPE):
        found |= {member.user_id: member for member in reply.read(_Page).members}
        if len(found) > MAX_MEMBERS:
            raise LmsError(f"The LMS lists over {MAX_MEMBERS:,} people. Nothing was imported.")
    return [member for member in found.values() if member.status == "Active" and member.role(lms) == "student"]


def _match(
    lms: Lti, learners: Sequence[Member], students: dict[str, Student], add: Collection[str]
) -> tuple[dict[str, Person], list[Attention]]:
    """By student id, the people who are recognised or certainly new; and those who are left for the instructor."""
    directory = Directory(students.values())
    linked = {lms_user(lms, student): student.id for student in students.values()}
    emails = Counter(folded(member.email) for member in learners)
    people = {member.user_id: _person(lms, member, emails[folded(member.email)] > 1) for member in learners}
    owners = {user: _owners(directory, person) for user, person in people.items() if user not in linked}
    claimed = Counter(id_ for user, ids in owners.items() for id_ in ids or [folded(_new_id(people[user]))])
    unlinked = [student for student in students.values() if not lms_user(lms, student) and student.id not in claimed]
    same_numbers = any(directory.first(("id", each.number), ("number", each.number)) for each in people.values())

    def doubt_about(user: str, person: Person) -> tuple[str, str] | None:
        if ids := owners[user]:
            student = students[min(ids)]
            is_taken = claimed[student.id] > 1 or lms_user(lms, student)
            if len(ids) > 1 or is_taken or is_someone_else(student, person):
                return "conflict", ", ".join(sorted(ids))
        elif id_problem(_new_id(person)) or claimed[folded(_new_id(person))] > 1:
            return "no-identifier", ""
        elif user not in add and (twin := next((s for s in unlinked if _may_be(s, person, same_numbers)), None)):
            return "may-be", twin.id
        return None

    matched, doubts = {}, []
    for user, person in people.items():
        if user in linked:
            matched[linked[user]] = replace(person, name="", number="", login="", email="")
        elif doubt := doubt_about(user, person):
            doubts.append(Attention(f"{person.name} (LMS {user})".strip(), *doubt, key=user))
        elif owners[user]:
            matched[min(owners[user])] = _only_what_is_new(students[min(owners[user])], person)
        else:
            matched[_new_id(person)] = person
    return matched, doubts


def _person(lms: Lti, member: Member, shares_an_email: bool) -> Person:
    texts = member.full_name, member.number or "", member.login or "", "" if shares_an_email else member.email
    name, number, login, email = (text.strip()[:MAX_FIELD_LENGTH] for text in texts)
    account = _link_text(lms, member.user_id)
    return Person(0, name, number, login, email, canvas="", participant="", section="", lti=account)


def _new_id(person: Person) -> str:
    return person.number or person.login or person.email


def _owners(directory: Directory, person: Person) -> set[str]:
    """The students whom the identifiers name, each taken alone. Two mean that they disagree."""
    blank = replace(person, number="", login="", email="")
    alone = replace(blank, number=person.number), replace(blank, login=person.login), replace(blank, email=person.email)
    return {id_ for each in alone if (id_ := identify(directory, each))}


def _may_be(student: Student, person: Person, same_numbers: bool) -> bool:
    """Whether a student with no account could be this person. `same_numbers`: the roster uses the LMS's numbers."""
    ours, theirs = name_words(student.name), name_words(person.name)
    if ours and theirs and (ours <= theirs or theirs <= ours):
        return True
    if same_numbers and person.number:
        return person.number.lstrip("0") == student.id.lstrip("0")  # a spreadsheet drops leading zeros
    return not (student.email and person.email) or folded(student.email) == folded(person.email)


def _only_what_is_new(student: Student, person: Person) -> Person:
    """What the instructor imported stays, since sign-in and files are matched by it."""
    return replace(
        person,
        name="" if student.name != student.id else person.name,
        email="" if student.email else person.email,
        number="" if "number" in student.lms_ids else person.number,
        login="" if "login" in student.lms_ids else person.login,
    )
