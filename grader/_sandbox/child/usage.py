"""Measures and clears away what a session leaves on the machine."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path


def walk(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    """Everything below a folder that may be changing meanwhile. Follows no link."""
    pending = [str(folder)]
    while pending:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    yield entry.path, status
                    if stat.S_ISDIR(status.st_mode):
                        pending.append(entry.path)


def remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if sys.platform != "win32" and folder.exists():
        # Folders nested too deep for Python, or made without the right to list them.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, str(folder)], stderr=subprocess.DEVNULL, check=False)


def deleted_bytes(tasks: Iterable[int]) -> int:
    """Disk held by files that are open but have no name."""
    sizes = {}
    for task in tasks:
        with suppress(OSError):
            for descriptor in Path(f"/proc/{task}/fd").iterdir():
                with suppress(OSError):
                    status = descriptor.stat()
                    if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                        sizes[status.st_ino] = status.st_size
    return sum(sizes.values())


def exceeds_memory(tasks: Iterable[int], most_kb: int) -> bool:
    """Resident memory is cheap to read but counts shared pages many times, so it only decides when to look closer."""
    processes = {_field(task, "status", b"Tgid"): task for task in tasks}.values()
    return all(
        sum(_field(task, file, name) for task in processes) > most_kb
        for file, name in (("status", b"VmRSS"), ("smaps_rollup", b"Pss"))
    )


def _field(task: int, file: str, name: bytes) -> int:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{task}/{file}").read_bytes().split(b"\n" + name + b":")[1].split()[0])
    return 0


def describe_exit(code: int) -> str:
    if code >= 0:
        return "Python exited"  # without the code, which a function could set to part of a hidden input
    return f"Python was ended by a signal ({signal.strsignal(-code)})"
