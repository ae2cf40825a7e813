"""What a course's sandbox hides. This module is quick to import, so that the sandbox can start early."""

import os
from dataclasses import dataclass

from grader._course.folder import Course
from grader._nbgrader.gradebook import Gradebook
from grader._sandbox import Sandbox


@dataclass(frozen=True)
class SandboxSetup:
    """What a worker needs to set up its sandbox."""

    hidden: tuple[str, ...]
    confined: bool

    def sandbox(self) -> Sandbox:
        return Sandbox(hidden=self.hidden, confined=self.confined)


def sandbox_setup(course: Course, confined: bool) -> SandboxSetup:
    hidden = {course.root, course.paths.root, Gradebook(course.paths).file}
    return SandboxSetup(tuple(sorted(os.fspath(path) for path in hidden if path)), confined)


def prepared_sandbox(course: Course) -> Sandbox:
    """A sandbox that has begun to warm up. The caller closes it."""
    sandbox = sandbox_setup(course, confined=True).sandbox()
    sandbox.prepare()
    return sandbox
