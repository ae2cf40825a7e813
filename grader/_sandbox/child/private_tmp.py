"""Gives a session a /tmp of its own, where the system lets a process have its own mounts.

Landlock still decides what may be opened. This only changes which folder the name /tmp leads to.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from .kernel import call

TMP = Path("/tmp")
# The real /tmp may hold libraries and the session's own folder, so it stays reachable here, through links.
# It must not be mounted below the new /tmp: Landlock would extend the right to write there to all of it.
REAL_TMP = Path("/dev/shm")
CLONE_NEWNS, CLONE_NEWUSER = 0x20000, 0x10000000
MS_BIND, MS_REC, MS_PRIVATE = 0x1000, 0x4000, 0x40000


def mount(folder: Path, needed: Iterable[Path]) -> Path | None:
    """Returns the folder that is now /tmp, or None if the system does not allow this. `needed` paths stay valid."""
    paths = [folder, *needed]
    if any(path.is_relative_to(REAL_TMP) for path in paths) or not _allowed():
        return None
    own = folder / "tmp"
    own.mkdir()
    for name in {path.parts[2] for path in paths if TMP in path.parents}:
        (own / name).symlink_to(REAL_TMP / name)
    _replace_tmp(own)
    return TMP


def _allowed() -> bool:
    """Tried in a child, since a refusal halfway cannot be undone. Most containers and Ubuntu 24.04 refuse."""
    if not (child := os.fork()):
        try:
            _replace_tmp(TMP)
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


def _replace_tmp(source: Path) -> None:
    user, group = os.geteuid(), os.getegid()
    call("unshare", CLONE_NEWNS | (CLONE_NEWUSER if user else 0))
    if user:
        for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
            Path("/proc/self", name).write_text(text)
    call("mount", None, b"/", None, MS_REC | MS_PRIVATE, None)  # so that no other process sees the next two
    call("mount", bytes(TMP), bytes(REAL_TMP), None, MS_BIND | MS_REC, None)
    call("mount", bytes(source), bytes(TMP), None, MS_BIND, None)
