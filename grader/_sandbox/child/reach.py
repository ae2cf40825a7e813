"""Which files student code may read: the system's programs and Python's libraries, less what is hidden."""

import mimetypes
import os
import site
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

PACKAGES = ("reference", "assignments", "grader", "quiz_app")
# Never a whole prefix: `python -m venv .` makes the course folder one, and containers keep projects in /usr/src.
_IN_A_PREFIX = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "pyvenv.cfg")
_SYSTEM = (
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/passwd", "/etc/group", "/etc/nsswitch.conf"),
    *("/etc/fonts", "/var/cache/fontconfig", "/etc/lsb-release", "/etc/matplotlibrc", "/etc/os-release"),
    *("/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/debian_version", "/dev/zero", "/dev/random", "/dev/urandom"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/devices/system/node"),
    # Libraries open these whenever they exist, and do not expect to be refused.
    *(f"/sys/fs/cgroup/{name}" for name in ("cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us", "memory.max")),
    *map(str, mimetypes.knownfiles),
)


@dataclass(frozen=True)
class View:
    roots: list[Path]
    hidden: list[Path]
    import_path: list[str]


def survey(hidden: Iterable[str], readable: Iterable[str], private: Iterable[str]) -> View:
    """`private` folders (home, temporary) are never readable whole, though a library may lie in them."""
    prefixes = _real(["/", "/usr", "/usr/local", sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix])
    libraries = _real(
        [
            *site.getsitepackages(),
            *([site.getusersitepackages()] if site.ENABLE_USER_SITE else []),
            *(folder for prefix in prefixes for folder in prefix.glob("lib*/python3*/*-packages")),
        ]
    )
    secret = _real(hidden)
    for folder in _real([Path(__file__).parents[3], *sys.path, *libraries]):
        if os.path.isdir(folder / "grader" / "_sandbox"):  # noqa: PTH112 (Path.is_dir raises when denied)
            # A checkout also holds the packages in its history, builds and caches.
            checkout = folder not in libraries and not any(folder.glob("gabarito-*.dist-info"))
            secret += [folder] if checkout else _real(folder / name for name in PACKAGES)

    closed = secret + _real(private)
    roots = _real([*(prefix / name for prefix in prefixes for name in _IN_A_PREFIX), *libraries, *_SYSTEM, *readable])
    roots += _real([sys.executable, os.environ.get("MPLCONFIGDIR", os.devnull)])
    import_path = []
    for entry in filter(None, sys.path):
        folder = Path(entry).resolve()
        in_library = any(folder.is_relative_to(root) for root in roots if root not in secret)
        in_secret = any(folder.is_relative_to(path) for path in secret)
        holds_course = any(path.is_relative_to(folder) and path.name not in PACKAGES for path in closed)
        if folder not in secret and (in_library or not (in_secret or holds_course)):
            import_path.append(entry)
            roots += [] if in_library else [folder]
    return View(roots, closed, import_path)


def allowed(view: View) -> Iterator[tuple[Path, bool]]:
    """Each readable path, and whether it may only be listed."""
    importable = _real(view.import_path)
    roots = dict.fromkeys(view.roots)
    for root in roots:
        # A root within another needs no rule of its own, unless a hidden folder lies between them.
        outer = [parent for parent in root.parents if parent in roots]
        if not outer or any(root.is_relative_to(path) for path in view.hidden):
            yield from _around(root, view.hidden, importable)


def _around(path: Path, hidden: list[Path], importable: list[Path]) -> Iterator[tuple[Path, bool]]:
    """Landlock can only allow, so a folder that holds something hidden is allowed entry by entry."""
    inside = [secret for secret in hidden if secret.is_relative_to(path)]
    if not inside:
        yield path, False
    elif path not in inside:
        if path in importable:
            yield path, True
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _around(entry, inside, importable)


def _real(paths: Iterable[str | Path]) -> list[Path]:
    return list(dict.fromkeys(Path(os.path.realpath(path)) for path in paths))
