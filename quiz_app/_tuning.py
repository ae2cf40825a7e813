"""Process-wide settings that let one server keep up with a class. None changes what a page does."""

import gc
import sys
from contextlib import suppress

MAX_OPEN_FILES = 65536


def tune() -> None:
    allow_many_connections()
    gc.freeze()  # collections need not walk the imported libraries again and again
    gc.set_threshold(20_000)
    # Saving an answer gives up the interpreter at each call to the store. While a page is being drawn, it would wait
    # Python's usual 5 ms every time to get it back.
    sys.setswitchinterval(0.0005)


def allow_many_connections() -> None:
    """Each student holds two or more, and a process usually starts with a limit of 1,024 open files."""
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit; macOS may refuse
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MAX_OPEN_FILES)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
