"""A run as JUnit XML: one test for each student, so that a CI page lists who lost points and who needs review."""

from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader._course.files import write_whole
from grader._course.marks import Mark
from grader._grading.report import Report, notes, score


def write_junit(path: Path, report: Report) -> None:
    kinds = Counter(map(_kind, report.marks))
    totals = {"tests": len(report.marks), "failures": kinds["failure"], "errors": kinds["error"]}
    counts = {name: str(count) for name, count in (totals | {"skipped": kinds["skipped"]}).items()}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name=_text(report.assignment))
    for mark in report.marks:
        case = SubElement(suite, "testcase", classname=_text(report.assignment), name=_text(mark.student))
        properties = SubElement(case, "properties")
        for name in ("status", "points", "max_points", "penalty"):
            if (value := getattr(mark, name)) is not None:
                SubElement(properties, "property", name=name, value=str(value))
        if kind := _kind(mark):
            message = _text(f"{mark.status} {score(mark)}".rstrip() + f". {notes(mark)}".rstrip())
            SubElement(case, kind, message=message).text = "\n".join(_text(": ".join(pair)) for pair in mark.mistakes)
    indent(root)
    write_whole(path, tostring(root, encoding="utf-8", xml_declaration=True))


def _kind(mark: Mark) -> str | None:
    if mark.points is None:
        return "error" if mark.status == "needs-review" else "skipped"
    return "failure" if mark.points < mark.max_points else None


def _text(text: str) -> str:
    """XML cannot hold control characters."""
    return "".join(character if character.isprintable() else " " for character in text)
