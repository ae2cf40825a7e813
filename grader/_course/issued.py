"""What was issued: `issued/<assignment>.json` for the class, and `issued/<assignment>/<student>.json` for each."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assignments.internal.exercises import Lesson, notebook_text
from grader._course.contents import read_folder
from grader._course.files import is_there, parse_record, read_record, write_record


@dataclass(frozen=True)
class Plan:
    """An assignment as first released. Late enrolments get this, whatever has been edited since."""

    language: str
    lesson: str
    points: dict[str, float]  # by exercise, in order

    @property
    def title(self) -> str:
        return Lesson(self.lesson).title


@dataclass(frozen=True)
class Issued:
    """One student's assignment. `variants` are for `Bank.restore`; `notebook` is their handout."""

    assignment: str
    student: str
    variant_id: str
    language: str
    variants: list[dict[str, Any]]
    notebook: dict[str, Any]

    @classmethod
    def parse(cls, content: bytes) -> "Issued":
        return cls(**parse_record(content, "The record of what was issued"))


def plan_path(root: Path, assignment: str) -> Path:
    return root / "issued" / f"{assignment}.json"


def issued_path(root: Path, assignment: str, student: str) -> Path:
    return root / "issued" / assignment / f"{student}.json"


def files_folder(root: Path, assignment: str, student: str | None = None) -> Path:
    """Holds the data files that were handed to the whole class, or those made for one student."""
    folder = root / "issued" / assignment
    return folder / "files" if student is None else folder / "files-of" / student


def issued_files(root: Path, assignment: str, student: str | None = None) -> dict[str, bytes]:
    folder = files_folder(root, assignment, student)
    return read_folder(folder, (".*",)) if is_there(folder) else {}


def data_files(root: Path, assignment: str, student: str) -> dict[str, bytes]:
    """All the data files that go beside this student's notebook."""
    return issued_files(root, assignment) | issued_files(root, assignment, student)


def handout_files(root: Path, issued: Issued) -> dict[str, bytes]:
    """All that the student gets, as it was issued."""
    notebook = notebook_text(issued.notebook).encode()
    return {f"{issued.assignment}.ipynb": notebook, **data_files(root, issued.assignment, issued.student)}


def released(root: Path) -> list[str]:
    return sorted(path.stem for path in (root / "issued").glob("*.json"))


def issued_to(root: Path, assignment: str) -> list[str]:
    return sorted(path.stem for path in (root / "issued" / assignment).glob("*.json"))


def read_plan(root: Path, assignment: str) -> Plan | None:
    path = plan_path(root, assignment)
    return Plan(**read_record(path)) if is_there(path) else None


def read_issued(root: Path, assignment: str, student: str) -> Issued | None:
    path = issued_path(root, assignment, student)
    return Issued(**read_record(path)) if is_there(path) else None


def write_issued(root: Path, issued: Issued) -> None:
    write_record(issued_path(root, issued.assignment, issued.student), vars(issued))


def owners(root: Path, assignment: str) -> dict[str, str]:
    """Whose each variant id is. `assignments._notebook.cells.carried_ids` finds the ids in a notebook."""
    return {
        read_record(issued_path(root, assignment, student))["variant_id"]: student
        for student in issued_to(root, assignment)
    }
