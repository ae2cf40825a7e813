"""The marking rule that an assignment was issued under. Each variant records it, so every grader finds the same one."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from assignments.internal.exercises import FIRST_RULE, NEWEST_RULE
from grader._course.issued import Issued, issued_to, read_issued, write_issued


def rule_of(issued: Issued) -> int:
    return int(min((variant.get("rule", FIRST_RULE) for variant in issued.variants), default=NEWEST_RULE))


def class_rule(root: Path, assignment: str) -> int:
    """What a student who enrols late is marked by: the same rule as the class."""
    first = next((read_issued(root, assignment, student) for student in issued_to(root, assignment)), None)
    return rule_of(first) if first else NEWEST_RULE


def without_rule(variant: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in variant.items() if key != "rule"}


def as_if_adopted(content: bytes) -> bytes:
    """The file of what was issued, as `adopt_newest_rule` would leave it."""
    record = json.loads(content)
    return json.dumps({**record, "variants": _under_newest_rule(record["variants"])}).encode()


def adopt_newest_rule(root: Path, assignment: str) -> None:
    for student in issued_to(root, assignment):
        if (issued := read_issued(root, assignment, student)) and rule_of(issued) < NEWEST_RULE:
            write_issued(root, replace(issued, variants=_under_newest_rule(issued.variants)))


def _under_newest_rule(variants: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{**variant, "rule": NEWEST_RULE} for variant in variants]
