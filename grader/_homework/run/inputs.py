"""Packs what marking needs into a job, and names it by a digest that changes whenever the marks could."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import assignments
import reference
from assignments.internal import InputError
from grader import _judge, _sandbox
from grader._course.contents import Files, digest, digest_files
from grader._course.folder import Course
from grader._course.issued import issued_files, issued_path
from grader._course.marking_rule import as_if_adopted
from grader._course.nbconfig import AUTOGRADE, EXECUTE
from grader._course.settings import LimitSettings
from grader._homework.assignment import Assignment
from grader._homework.record import StudentRecord
from grader._judge.job import Job, Master, Personal

MAX_SUPPORT_MB = 1000
MAX_SECONDS = 86400


@dataclass(frozen=True)
class ClassInputs:
    """What the whole class is marked against."""

    blank: Job  # with no student and no files
    course_root: Path | None  # None for a plain nbgrader assignment
    exercises: Files
    digest: str
    newest_rule: bool = False  # marks as if it had been adopted, for a dry run

    @classmethod
    def read(cls, assignment: Assignment, sandboxed: bool) -> "ClassInputs":
        course, name, plan = assignment.course, assignment.name, assignment.plan
        paths = course.paths
        masters = () if plan else tuple(with_release(assignment, master) for master in assignment.listing.masters)
        own = {Path(file).as_posix() for file in paths.config.get(AUTOGRADE, "exclude_overwriting", {}).get(name, ())}
        source = read_instructor_files(paths.folder("source", ".", name), (*paths.ignore, "*.ipynb"))
        support = {file: content for file, content in source.items() if file not in own}
        handed_out = issued_files(course.root, name)
        support |= handed_out
        exercises = _own_exercises(course, plan.points, handed_out) if plan else {}
        limits = _limits(course, masters)
        ignoring = paths.config.get(("IgnorePattern",), "enabled")
        ignored = paths.config.get(("IgnorePattern",), "pattern", "") if ignoring else ""
        rules = repr((sandboxed, limits, masters, ignored))
        parts = rules, digest_files(support), digest_files(exercises), own_code(plan is not None)
        blank = Job("", name, {}, masters, support=support, limits=limits, ignored_stderr=ignored)
        return cls(blank, course.root if plan else None, exercises, digest(*parts))

    def job(self, record: StudentRecord) -> Job:
        job = replace(self.blank, student=record.student, files=record.handin.files if record.handin else {})
        if record.handin and record.handin.checkpoints:
            job = replace(job, checkpoints=record.handin.checkpoints)
        if self.course_root is None:
            return job
        issued = issued_path(self.course_root, job.assignment, record.student).read_bytes()
        if self.newest_rule:
            issued = as_if_adopted(issued)
        if own_files := issued_files(self.course_root, job.assignment, record.student):
            job = replace(job, support={**job.support, **own_files})
        return replace(job, personal=Personal(issued, self.exercises), accept_foreign=record.settlement[0].accept)

    def tests(self, job: Job) -> str:
        """The digest of all that this student is marked against."""
        return digest(self.digest, job.personal.issued if job.personal else b"", str(job.accept_foreign))


def _own_exercises(course: Course, names: Collection[str], handed_out: Files) -> Files:
    """The files in the course's `exercises/`, less the folders of the exercises that this assignment does not set."""
    files = {}
    for path in sorted((course.root / "exercises").glob("[!.]*")):
        if path.is_file():
            files[path.name] = path.read_bytes()
        elif path.name in names or path.name not in course.bank:
            inside = read_instructor_files(path, ("__pycache__", ".*")) if path.name != "__pycache__" else {}
            files |= {f"{path.name}/{name}": content for name, content in inside.items()}
    for name in names if files else ():
        entry = course.bank[name]  # one that no longer loads stops the run here, before it costs any mark
        # Keys come from the data that students have, whatever has been edited since.
        files |= {f"{name}/{file}": handed_out[file] for file in entry.data_files if file in handed_out}
    return files


def read_instructor_files(folder: Path, ignore: tuple[str, ...]) -> dict[str, bytes]:
    """Follows links to files, as nbgrader does: data sets are often linked in."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not any(fnmatch(name, pattern) for pattern in ignore)]
        found += [Path(parent, name) for name in names if not any(fnmatch(name, pattern) for pattern in ignore)]
    if sum(path.stat().st_size for path in found) > MAX_SUPPORT_MB * 10**6:
        raise InputError(f"{folder} holds over {MAX_SUPPORT_MB} MB, and every submission gets a copy. Make it smaller.")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(found)}


def with_release(assignment: Assignment, master: Master) -> Master:
    path = assignment.course.paths.folder("release", ".", assignment.name) / f"{master.name}.ipynb"
    return replace(master, released=path.read_bytes()) if path.is_file() else master


def _limits(course: Course, masters: tuple[Master, ...]) -> LimitSettings:
    """`course.toml` first, then nbgrader's timeout. nbgrader has no total, so ours leaves room for every cell."""
    limits = course.settings.limits
    cell = limits.cell_seconds
    if "cell_seconds" not in limits.model_fields_set:
        timeout = course.paths.config.get(EXECUTE, "timeout", cell)
        if not isinstance(timeout, int | float | None):
            raise InputError(f"nbgrader_config.py: Execute.timeout is {timeout!r}. Write a number of seconds.")
        cell = min(MAX_SECONDS, timeout) if timeout and timeout > 0 else MAX_SECONDS
    total = limits.total_seconds
    if "total_seconds" not in limits.model_fields_set:
        cells = sum(registered.cell_type == "code" for master in masters for registered in master.cells)
        total = min(MAX_SECONDS, max(total, cell * (cells + 2)))
    return limits.model_copy(update={"cell_seconds": float(cell), "total_seconds": float(total)})


@cache
def own_code(personal: bool) -> str:
    """Gabarito's own part in a mark, so that an upgrade or a corrected reference regrades."""
    packages = (_judge, _sandbox, assignments, reference) if personal else (_judge, _sandbox)
    folders = [Path(package.__path__[0]) for package in packages]
    return digest(*(digest_files(read_instructor_files(folder, ("__pycache__", ".*"))) for folder in folders))
