"""Packs what marking needs into a job, and names it by a digest that changes whenever the marks could."""

import os
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import assignments
import reference
from assignments.internal import InputError
from grader import _judge, _sandbox
from grader._course.issued import issued_path, read_plan
from grader._course.nbconfig import AUTOGRADE, EXECUTE
from grader._course.settings import Limits
from grader._homework.ledger import Case, Ledger
from grader._homework.results import digest, digest_files
from grader._judge.job import Files, Job, Master, Personal

MAX_SUPPORT_MB = 1000
MAX_SECONDS = 86400


@dataclass(frozen=True)
class Paper:
    """What the whole class is marked against."""

    blank: Job  # with no student and no files
    issuer: Path | None  # the course folder, if it issued personal variants
    exercises: Files
    digest: str

    @classmethod
    def read(cls, ledger: Ledger, sandboxed: bool) -> "Paper":
        layout, name = ledger.layout, ledger.name
        root = ledger.course.root
        plan = read_plan(root, name)
        personal = plan is not None
        masters = () if personal else tuple(_with_release(ledger, master) for master in ledger.listing.masters)
        own = {Path(file).as_posix() for file in layout.config.get(AUTOGRADE, "exclude_overwriting", {}).get(name, ())}
        source = read_instructor_files(layout.folder("source", ".", name), (*layout.ignore, "*.ipynb"))
        support = {file: content for file, content in source.items() if file not in own}
        exercises = read_instructor_files(root / "exercises", ("__pycache__", ".*")) if personal else {}
        for exercise in plan.points if plan and exercises else ():
            ledger.course.bank[exercise]  # one that no longer loads stops the run here, before it costs any mark
        limits = _limits(ledger, masters)
        ignoring = layout.config.get(("IgnorePattern",), "enabled")
        ignored = layout.config.get(("IgnorePattern",), "pattern", "") if ignoring else ""
        rules = repr((sandboxed, limits, masters, ignored))
        parts = rules, digest_files(support), digest_files(exercises)
        blank = Job("", name, {}, masters, support=support, limits=limits, ignored_stderr=ignored)
        return cls(blank, root if personal else None, exercises, digest(*parts, own_code(personal)))

    def job(self, case: Case, files: Files) -> Job:
        job = replace(self.blank, student=case.student, files=files)
        if self.issuer is None:
            return job
        record = issued_path(self.issuer, job.assignment, case.student)
        accept = bool(case.decision and case.decision.accept)
        return replace(job, personal=Personal(record.read_bytes(), self.exercises), accept_foreign=accept)

    def tests(self, job: Job) -> str:
        return digest(self.digest, job.personal.issued if job.personal else b"", str(job.accept_foreign))

    @property
    def pages(self) -> list[str]:
        """nbgrader's exchange looks for feedback under each notebook's name."""
        return [f"{name}.html" for name in [master.name for master in self.blank.masters] or [self.blank.assignment]]


def read_instructor_files(folder: Path, ignore: tuple[str, ...]) -> dict[str, bytes]:
    """Follows links to files, as nbgrader does: data sets are often linked in."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not any(fnmatch(name, pattern) for pattern in ignore)]
        found += [Path(parent, name) for name in names if not any(fnmatch(name, pattern) for pattern in ignore)]
    if sum(path.stat().st_size for path in found) > MAX_SUPPORT_MB * 10**6:
        raise InputError(f"{folder} holds over {MAX_SUPPORT_MB} MB, and every submission gets a copy. Make it smaller.")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(found)}


def _with_release(ledger: Ledger, master: Master) -> Master:
    path = ledger.layout.folder("release", ".", ledger.name) / f"{master.name}.ipynb"
    return replace(master, released=path.read_bytes()) if path.is_file() else master


def _limits(ledger: Ledger, masters: tuple[Master, ...]) -> Limits:
    """`course.toml` first, then nbgrader's timeout. nbgrader has no total, so ours leaves room for every cell."""
    limits = ledger.course.settings.limits
    cell = limits.cell_seconds
    if "cell_seconds" not in limits.model_fields_set:
        timeout = ledger.layout.config.get(EXECUTE, "timeout", cell)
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
