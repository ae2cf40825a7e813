"""How student code is kept apart, and within what limits, in Gradescope's container."""

import os
import signal
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader._course.settings import LimitSettings
from grader._sandbox import Sandbox, SandboxFailure

# Gradescope's defaults are 10 minutes, 768 MB and half a processor. The notebook runs twice: for the practice checks
# (60 s), then for the marks (180 s). At half speed that is 8 minutes. Gabarito itself needs about 200 MB.
DEFAULT_LIMITS = {"total_seconds": 180.0, "memory_mb": 500}
PRACTICE_SHARE = 1 / 3
LEAST_WALL_SECONDS = 540
NOBODY = 65534
PRIVATE = ("source", "results", "submission", "submission_metadata.json")


class OutOfTime(BaseException):
    """Not an `Exception`, which marking would catch and go on."""


def fitted(limits: LimitSettings, chosen: LimitSettings) -> LimitSettings:
    """Lowers `limits` to fit, except for those that `course.toml` sets (`chosen`)."""
    lower = {name: most for name, most in DEFAULT_LIMITS.items() if name not in chosen.model_fields_set}
    return limits.model_copy(update=lower)


@contextmanager
def deadline(limits: LimitSettings) -> Iterator[None]:
    """Raises `OutOfTime` before Gradescope would stop us. The limits alone do not count time that we are throttled."""

    def stop(*_: object) -> None:
        raise OutOfTime

    earlier = signal.signal(signal.SIGALRM, stop)
    signal.alarm(max(LEAST_WALL_SECONDS, int(3 * limits.total_seconds)))
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, earlier)


def best_sandbox(root: Path) -> Sandbox:
    """Landlock if there is one; else a user who cannot open the bundle or the results; else nothing."""
    sandbox = Sandbox.best_available(hidden=[root])
    if sandbox.confined or sys.platform != "linux" or os.geteuid() != 0:
        return sandbox
    close_to_others(root)
    unprivileged = Sandbox(hidden=[root], confined=False, user=NOBODY)
    with suppress(SandboxFailure), unprivileged.session() as session:
        if session.run("import numpy, os\nfor module in numpy, os: open(module.__file__).close()").status == "ok":
            return unprivileged
    unprivileged.close()  # that user cannot read Python's libraries, so right answers would fail
    return sandbox


def close_to_others(root: Path) -> None:
    for path in (root / name for name in PRIVATE):
        if path.exists():
            path.chmod(stat.S_IMODE(path.stat().st_mode) & stat.S_IRWXU)
