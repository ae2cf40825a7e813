"""Where a course keeps its students' folders and its gradebook, as `nbgrader_config.py` says."""

import glob
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from assignments.internal import InputError
from grader._course.nbconfig import AUTOGRADE, COURSE, Config, read_config

Step = Literal["source", "release", "submitted", "autograded", "feedback"]
IGNORED = (".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback")
_STUDENT = "\0"  # stands for any student's id in a path, since no real path can hold it


@dataclass(frozen=True)
class Paths:
    root: Path
    config: Config

    @classmethod
    def read(cls, course_root: Path) -> "Paths":
        config = read_config(course_root)
        root = config.get(COURSE, "root") or config.get(COURSE, "course_directory", "")
        return cls((course_root / root).resolve(), config)

    @cached_property
    def structure(self) -> str:
        structure = str(self.config.get(COURSE, "directory_structure", "{nbgrader_step}/{student_id}/{assignment_id}"))
        if set(re.findall(r"\{(.*?)\}", structure)) != {"nbgrader_step", "student_id", "assignment_id"}:
            raise InputError(
                "nbgrader_config.py: CourseDirectory.directory_structure must hold {nbgrader_step}, {student_id} and "
                "{assignment_id}, and no other field."
            )
        return structure

    def folder(self, step: Step, student: str, assignment: str) -> Path:
        """`source` and `release` belong to no student: pass "." for one."""
        name = self.config.get(COURSE, f"{step}_directory", step)
        return self.root / self.structure.format(nbgrader_step=name, student_id=student, assignment_id=assignment)

    def submitters(self, assignment: str) -> set[str]:
        """The students who have a folder for it in `submitted/`, or whose own folder there cannot be opened."""
        pattern = self.folder("submitted", _STUDENT, assignment)
        own_folder = next(path for path in reversed([pattern, *pattern.parents]) if _STUDENT in path.name)
        closed = {id for id, path in _matching(own_folder).items() if path.is_dir() and not os.access(path, os.X_OK)}
        return {*_matching(pattern), *closed}

    def is_linked(self, student: str, assignment: str) -> bool:
        """Whether the way to a submission passes a link inside the student's own folder."""
        parts = self.folder("submitted", _STUDENT, assignment).parts
        own = next(index for index, part in enumerate(parts) if _STUDENT in part)
        folder = self.folder("submitted", student, assignment)
        return any(path.is_symlink() for path in [folder, *folder.parents][: max(1, len(parts) - own - 1)])

    def results(self, assignment: str) -> Path:
        return self.root / "results" / assignment

    def result(self, student: str, assignment: str) -> Path:
        return self.results(assignment) / f"{student}.json"

    @property
    def db_url(self) -> str:
        return str(self.config.get(COURSE, "db_url") or "sqlite:///gradebook.db")

    @cached_property
    def ignore(self) -> tuple[str, ...]:
        return tuple(self.config.get(COURSE, "ignore", list(IGNORED)))

    @cached_property
    def file_mode(self) -> int | None:
        """The permissions that the course asks for on files written for it, if it asks."""
        digits = self.config.get(AUTOGRADE, "permissions", 664 if self.group_shared else None)
        return None if digits is None else int(str(digits), 8)

    @property
    def group_shared(self) -> bool:
        return bool(self.config.get(COURSE, "groupshared"))


def _matching(pattern: Path) -> dict[str, Path]:
    """The paths that fit the pattern, by the student's id in them."""
    pieces = str(pattern).split(_STUDENT)
    reader = re.compile("(.+)".join(map(re.escape, pieces)))
    found = glob.glob("*".join(map(glob.escape, pieces)))  # noqa: PTH207 (it may be absolute)
    return {match[1]: Path(path) for path in found if (match := reader.fullmatch(path))}
