"""Notices a course secret that was replaced, by the variant ids that were made with the earlier one."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from grader._course.files import read_record, write_record
from grader._course.folder import SECRET_FILE, Course
from grader._course.issued import issued_to, read_issued, released
from grader._course.marking_rule import without_rule

ACCEPTED_FILE = "accepted-secret.json"  # names a secret that the instructor changed on purpose, without revealing it


def variant_id_for(course: Course, assignment: str, student: str, variants: Sequence[Mapping[str, Any]]) -> str:
    drawn = [without_rule(variant) for variant in variants]  # a change of marking rule leaves the id as it is
    return course.digest("variant", student, assignment, json.dumps(drawn))[:16]


def secret_problem(course: Course) -> str:
    """Empty while the secret is the course's own. Raises if there is no secret."""
    if _is_own(course, _fingerprint(course)):
        return ""
    return (
        "The course secret is not the one that this course was issued with, so access codes and exam questions would "
        f"change. Restore {SECRET_FILE} or GABARITO_SECRET. If you changed it on purpose, run "
        "`gabarito release ASSIGNMENT --new-secret` once, and reset the access codes."
    )


def accept_secret(course: Course) -> None:
    write_record(course.root / ACCEPTED_FILE, {"fingerprint": _fingerprint(course)})


def _fingerprint(course: Course) -> str:
    return course.digest("fingerprint")[:16]


def _is_own(course: Course, fingerprint: str) -> bool:
    if (course.root / ACCEPTED_FILE).exists():
        return read_record(course.root / ACCEPTED_FILE).get("fingerprint") == fingerprint
    samples = [
        issued
        for name in released(course.root)
        for student in issued_to(course.root, name)[:1]
        if (issued := read_issued(course.root, name, student))
    ]
    return not samples or any(
        each.variant_id == variant_id_for(course, each.assignment, each.student, each.variants) for each in samples
    )
