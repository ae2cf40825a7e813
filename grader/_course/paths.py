"""Where an nbgrader course keeps its folders and its gradebook."""

import glob
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from assignments.internal import InputError
from grader._course.folder import Course
from grader._course.nbconfig import AUTOGRADE, COURSE, Config, read_config

Step = Literal["source", "release", "submitted", "autograded", "feedback"]
IGNORED = (".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback")


@dataclass(frozen=True)
class Layout:
    root: Path
    config: Config

    @classmethod
    def of(cls, course: Course) -> "Layout":
        config = read_config(course.root)
        root = config.get(COURSE, "root") or config.get(COURSE, "course_directory", "")
        return cls((course.root / root).resolve(), config)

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
        pattern = str(self.folder("submitted", "\0", assignment))
        reader = re.compile("(.+)".join(map(re.escape, pattern.split("\0"))))
        found = glob.glob("*".join(map(glob.escape, pattern.split("\0"))))  # noqa: PTH207 (it may be absolute)
        return {match[1] for path in found if (match := reader.fullmatch(path))}

    def is_linked(self, student: str, assignment: str) -> bool:
        """Whether the way to a submission passes a link inside the student's own folder."""
        parts = self.folder("submitted", "\0", assignment).parts
        own = next(index for index, part in enumerate(parts) if "\0" in part)
        folder = self.folder("submitted", student, assignment)
        return any(path.is_symlink() for path in [folder, *folder.parents][: max(1, len(parts) - own - 1)])

    def results(self, assignment: str) -> Path:
        return self.root / "results" / assignment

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
