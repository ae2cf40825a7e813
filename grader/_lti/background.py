"""While `gabarito quiz` runs, a round each minute sends new marks to the LMS, and at times fetches its class list.

Rounds run in that command's own process, which serves no page, so a slow LMS cannot hold up an exam's saves.
"""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from assignments.internal import InputError
from grader._access.site import Site
from grader._course.folder import Course
from grader._lti.calls import LmsError

ROUND_EVERY_SECONDS = 60
ROSTER_EVERY = timedelta(minutes=15)
MAX_SHARE_OF_A_CORE = 0.05


@contextmanager
def keeping_lms_up_to_date(root: Path) -> Iterator[None]:
    """A round that is cut short by the end of the process is finished by the next start."""
    stop = threading.Event()
    threading.Thread(target=_run, args=(root, stop), name="lti", daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def one_round(site: Site) -> None:
    from grader._lti import members, passback

    lms = site.course.settings.lti
    if lms is None or not lms.is_connected:
        return
    if members.is_due(site, lms, ROSTER_EVERY):
        with suppress(LmsError):  # it is recorded for the dashboard
            members.import_members(site, lms)
    if lms.send_marks:
        passback.pass_back(site, lms, wait_after_failure=True)


def _run(root: Path, stop: threading.Event) -> None:
    if sys.platform == "linux":  # where it applies to this thread alone
        os.nice(10)
    pause = 0.0
    while not stop.wait(pause):
        began = time.thread_time()
        try:
            if _uses_lti(root):
                with Site(root) as site:
                    one_round(site)
        except Exception:
            logging.getLogger("gabarito").exception("A round with the LMS failed. It will be tried again.")
        pause = max(ROUND_EVERY_SECONDS, (time.thread_time() - began) / MAX_SHARE_OF_A_CORE)


def _uses_lti(root: Path) -> bool:
    """Asked each time, since a registration adds [lti] while the site runs."""
    try:
        return Course.open(root).settings.lti is not None
    except InputError:  # the site reports a mistake in course.toml
        return False
