"""`settled.json`: an instructor's decisions on single submissions. It is part of the course, and belongs in git."""

import json
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from assignments.internal import invalid
from grader._course.files import read_record, write_whole

FILE = "settled.json"


class Decision(BaseModel):
    """Holds for the submission with this digest: a later hand-in is judged afresh."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    submission: str
    points: float | None = Field(None, ge=0, allow_inf_nan=False)
    accept: bool = False
    note: str = ""


def read_decisions(root: Path) -> dict[str, dict[str, Decision]]:
    """By assignment and student."""
    if not (root / FILE).exists():
        return {}
    try:
        return TypeAdapter(dict[str, dict[str, Decision]]).validate_python(read_record(root / FILE).get("assignments"))
    except ValidationError as error:
        raise invalid(root / FILE, error) from error


def write_decisions(root: Path, decisions: dict[str, dict[str, Decision]]) -> None:
    record = {"format": 1, "assignments": decisions}
    write_whole(root / FILE, json.dumps(record, indent=1, ensure_ascii=False, default=Decision.model_dump) + "\n")
