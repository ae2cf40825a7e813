"""`results/<assignment>/<student>.json`: the record of one marking. Once it is written, the mark is safe."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader._course.files import read_record, write_whole
from grader._judge.job import Outcome
from grader._nbgrader.gradebook import CellKey

FORMAT = 2  # format 1 lacks `gradebook` and `by_hand`


@dataclass(frozen=True)
class Result:
    """The strings are digests: of what was marked, what it was marked against, and what was written from it."""

    submission: str
    tests: str
    outcome: Outcome
    autograded: str
    review: str = ""
    page: str = ""
    penalty: float = 0.0  # as `grade` last gave it out
    outdated: Mapping[CellKey, float] = field(default_factory=dict)  # manual marks that were given to an earlier answer
    gradebook: str = ""  # the assignment's id in the gradebook that holds this student's manual marks
    by_hand: Mapping[CellKey, float] = field(default_factory=dict)  # those marks as last seen, to tell if they are lost

    @property
    def key(self) -> tuple[str, str, str]:
        """While these stay the same, marking again would give the same."""
        return self.submission, self.tests, self.autograded


_BY_CELL = ("outdated", "by_hand")


def write_result(path: Path, result: Result) -> None:
    record = {"format": FORMAT, **vars(result), "outcome": result.outcome.stored()}
    for name in _BY_CELL:
        record[name] = [[*cell, points] for cell, points in getattr(result, name).items()]
    # ASCII, since students' text may hold lone surrogates.
    write_whole(path, json.dumps(record) + "\n")


def read_result(path: Path) -> Result | None:
    """None if absent or damaged, since grading again makes it anew."""
    try:
        record = json.loads(path.read_bytes())
        if record.pop("format") in (1, FORMAT):
            for name in _BY_CELL:
                record[name] = {(notebook, cell): points for notebook, cell, points in record.get(name, ())}
            return Result(**{**record, "outcome": Outcome.restore(record["outcome"])})
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return None
    read_record(path, FORMAT)  # names the version that it cannot read
    return None
