"""JUnit XML, as GitLab and GitHub's test reporters read it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring


@dataclass(frozen=True)
class Case:
    name: str
    kind: Literal["failure", "error", "skipped"] | None = None  # None is a pass
    message: str = ""
    details: str = ""
    properties: Mapping[str, str] = field(default_factory=dict)


def junit_xml(suite_name: str, cases: Sequence[Case]) -> bytes:
    kinds = Counter(case.kind for case in cases)
    totals = {"tests": len(cases), "failures": kinds["failure"], "errors": kinds["error"], "skipped": kinds["skipped"]}
    counts = {name: str(count) for name, count in totals.items()}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name=_text(suite_name))
    for case in cases:
        element = SubElement(suite, "testcase", classname=_text(suite_name), name=_text(case.name))
        if case.properties:
            properties = SubElement(element, "properties")
            for name, value in case.properties.items():
                SubElement(properties, "property", name=name, value=_text(value))
        if case.kind:
            SubElement(element, case.kind, message=_text(case.message)).text = _text(case.details)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _text(text: str) -> str:
    """XML cannot hold control characters."""
    return "".join(character if character.isprintable() or character == "\n" else " " for character in text)
