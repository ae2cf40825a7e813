"""`results/<assignment>/<student>.json`: the record of one marking. Once it is written, the mark is safe."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader._course.files import read_record, write_whole
from grader._judge.job import Files, Outcome
from grader._nbgrader.gradebook import Cell

FORMAT = 1


def digest(*parts: bytes | str) -> str:
    total = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else part.encode(errors="backslashreplace")
        total.update(len(content).to_bytes(8))
        total.update(content)
    return total.hexdigest()[:32]


def digest_files(files: Files) -> str:
    return digest(*(part for name in sorted(files) for part in (name, files[name])))


@dataclass(frozen=True)
class Result:
    """The strings are digests: of what was marked, what it was marked against, and what was written from it."""

    submission: str
    tests: str
    outcome: Outcome
    autograded: str
    review: str = ""
    page: str = ""
    penalty: float = 0.0  # as the feedback page shows it
    outdated: Mapping[Cell, float] = field(default_factory=dict)  # manual marks that were given to an earlier answer

    @property
    def key(self) -> tuple[str, str, str]:
        """While these stay the same, marking again would give the same."""
        return self.submission, self.tests, self.autograded


def write_result(path: Path, result: Result) -> None:
    outdated = [[*cell, points] for cell, points in result.outdated.items()]
    record = {"format": FORMAT, **vars(result), "outcome": result.outcome.stored(), "outdated": outdated}
    # ASCII, since students' text may hold lone surrogates.
    write_whole(path, json.dumps(record) + "\n")


def read_result(path: Path) -> Result | None:
    """None if absent or damaged, since grading again makes it anew."""
    try:
        record = json.loads(path.read_bytes())
        if record.pop("format") == FORMAT:
            record["outdated"] = {(notebook, cell): points for notebook, cell, points in record["outdated"]}
            return Result(**{**record, "outcome": Outcome.restore(record["outcome"])})
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return None
    read_record(path, FORMAT)  # names the version that it cannot read
    return None
