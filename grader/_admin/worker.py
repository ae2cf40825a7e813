"""The process that marks uploads, which `gabarito quiz` starts: `python -m grader._admin.worker COURSE [SCHEDULER]`."""

import os
import signal
import sys
import threading
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

from assignments.internal import InputError
from grader._access.site import Site
from grader._course.folder import Course
from grader._homework.run.on_upload import UploadMarker
from grader._homework.run.sandbox_setup import sandbox_setup
from grader._homework.run.warm_workers import ClusterWorkers, LocalWorkers, Workers
from grader._homework.run.workers import cores
from grader._homework.stoppages import Stoppage, write_stoppages
from grader._sandbox import SandboxUnavailable

FEWEST_WORKERS, MOST_WORKERS = 2, 8  # with two, one endless loop does not stop the class
NICENESS = 10  # an exam's answers come first
RETRY_SECONDS = 30


def run(site: Site, scheduler: str | None) -> None:
    """Of two sites on one course, one marks. The other takes over when that one stops."""
    # A lock of its own: the one in results/ is needed for every change to course.toml and to the roster.
    folder = site.root / "results" / ".worker"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock", mode=0o664):
        while True:
            try:
                with closing(_workers(site.course, scheduler)) as workers:
                    _mark(site, workers)
            except InputError as error:
                tell(f"Uploads are kept, but not marked. {error}")
                write_stoppages(site.course, [Stoppage(name, str(error)) for name in site.course.settings.assignments])
                time.sleep(RETRY_SECONDS)


def _workers(course: Course, scheduler: str | None) -> Workers:
    setup = sandbox_setup(course, confined=True)
    if scheduler:
        return ClusterWorkers(setup, scheduler)
    try:
        with setup.sandbox() as trial:
            trial.start()
    except SandboxUnavailable as error:
        raise InputError(
            f"There is no sandbox here ({error.args[0]}), so the site runs no student code. "
            "Serve on Linux 5.13 or later, give --scheduler, or run `gabarito grade` yourself."
        ) from None
    return LocalWorkers(setup, min(max(FEWEST_WORKERS, cores()), MOST_WORKERS))


def _mark(site: Site, workers: Workers) -> None:
    marker = UploadMarker(workers, tell)
    written: list[Stoppage] | None = None
    print("Uploads are marked as they arrive.", file=sys.stderr, flush=True)
    while True:
        marker.step(site.course)
        if (stoppages := marker.stoppages) != written:
            write_stoppages(site.course, stoppages)
            written = stoppages


@cache
def tell(message: str) -> None:
    """Each message once, since every run repeats its warnings."""
    print(f"Warning: {message}", file=sys.stderr, flush=True)


def _stop_with_parent() -> None:
    """The parent holds the other end of standard input, so this works even if it is killed."""
    while os.read(0, 1024):
        pass
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    root, *scheduler = sys.argv[1:]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    if sys.platform != "win32":
        os.nice(NICENESS)
    try:
        with suppress(KeyboardInterrupt), Site(Path(root)) as site:
            run(site, scheduler[0] if scheduler else None)
    except InputError as error:
        sys.exit(f"Error: uploads are not marked. {error}")


if __name__ == "__main__":
    main()
