"""The instructor's workflows. GitHub's and GitLab's run the same script."""

from pathlib import Path

from grader._ci.templating import render
from grader._course.files import write_whole

FILES = {
    ".ci/grade.sh": "grade.sh",
    ".github/workflows/grade.yml": "grade.github.yml",
    ".gitlab-ci.yml": "grade.gitlab.yml",
}
# An instructor's decision holds for a submission's exact bytes, so git must not change their line endings.
ATTRIBUTES = b"* -text\n"


def write_instructor_workflows(root: Path) -> None:
    """A file that is already there stays as it is."""
    for name, template in FILES.items():
        if not (root / name).exists():
            write_whole(root / name, render(template))
    attributes = root / ".gitattributes"
    theirs = attributes.read_bytes() if attributes.exists() else b""
    if ATTRIBUTES not in theirs:
        before = theirs.rstrip(b"\n") + b"\n" if theirs else b""
        write_whole(attributes, before + ATTRIBUTES)
