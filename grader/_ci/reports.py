"""The visible checks' results, for a terminal, a CI job's page and Classroom 50."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from assignments.internal import InputError
from grader._ci.check import Check, Checked, say
from grader._ci.junit import Case, junit_xml

# Each field of result.json that names the submission, and the variables of Classroom 50's runner that hold it.
_IDENTITY = {
    "classroom": ("CLASSROOM",),
    "assignment": ("ASSIGNMENT",),
    "owner": ("OWNER", "USERNAME"),
    "submission": ("SUBMISSION_TAG",),
    "commit": ("COMMIT_URL",),
    "release": ("RELEASE_URL",),
    "review": ("REVIEW_URL", "COMMIT_URL"),
}


def as_json(checked: Checked) -> dict[str, Any]:
    return {**asdict(checked), "passed": checked.passed, "failed": len(checked.checks) - checked.passed}


def as_text(checked: Checked) -> str:
    # The bar keeps a line from starting with `::`, which GitHub's runner would take for a command.
    blocks = [f"{_heading(check)}\n{textwrap.indent(check.message, '  | ')}".rstrip() for check in checked.checks]
    return "\n".join([*blocks, "", *checked.notes, checked.verdict, say("practice", checked.language)])


def as_markdown(checked: Checked) -> str:
    blocks = [f"## {_escaped(checked.notebook)}", f"**{checked.verdict}** {say('practice', checked.language)}"]
    for check in checked.checks:
        blocks += [f"### {_escaped(_heading(check))}", textwrap.indent(check.message, "    ")]
    return "\n\n".join(filter(None, [*blocks, *checked.notes])) + "\n"


def as_junit(checked: Checked) -> bytes:
    cases = [
        Case(check.name, None if check.passed else "failure", check.message.rpartition("\n")[2], check.message)
        for check in checked.checks
    ]
    return junit_xml(checked.notebook, cases)


def classroom50_identity(environment: Mapping[str, str]) -> dict[str, str]:
    found = {field: next(filter(None, map(environment.get, names)), "") for field, names in _IDENTITY.items()}
    if missing := dict.fromkeys(_IDENTITY[field][0] for field, value in found.items() if not value):
        raise InputError(f"--classroom50 is for Classroom 50's runner, which sets {', '.join(missing)}. Run it there.")
    return {**found, "assignment_type": environment.get("ASSIGNMENT_TYPE") or "individual"}


def as_classroom50(checked: Checked, identity: Mapping[str, str]) -> dict[str, Any]:
    """One point a check: its scores must be whole, and these are not the exercises' marks."""
    return {
        "schema": "classroom50/result/v1",
        **identity,
        "datetime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "score": checked.passed,
        "max-score": len(checked.checks),
        "tests": [
            {
                "test-name": one.name,
                "passed": one.passed,
                "score": int(one.passed),
                "max-score": 1,
                "output": one.message,
            }
            for one in checked.checks
        ],
    }


def _heading(check: Check) -> str:
    return f"{'✓' if check.passed else '✗'} {''.join(filter(str.isprintable, check.name))}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&#|~$:@!]", r"\\\g<0>", "".join(filter(str.isprintable, text)))
