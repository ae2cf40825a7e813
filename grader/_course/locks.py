"""One writer at a time. The system frees the lock of a process that is killed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def locked(folder: Path, subject: str) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", mode=0o664)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Another gabarito is working on {subject}. Waiting for it to finish.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
