"""`Sandbox`: starts the sessions in which student code runs."""

import functools
import os
import re
import shutil
import site
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from grader._limits import Limits

from . import scratch
from .forked import Warm
from .plain import Plain
from .process import Process
from .results import SandboxFailure, SandboxUnavailable
from .session import Session

# Nothing else of the grader's environment reaches student code.
_INHERITED = (
    "PATH",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "PYTHONHOME",
    "TZ",
    "USER",
    "SYSTEMROOT",
    "COMSPEC",
    "PATHEXT",
)
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "BLIS")


def unavailable() -> str | None:
    """Why this system offers no sandbox, if it offers none."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    from .child.kernel import missing_feature

    return missing_feature()


def uses_plots(sources: Iterable[str]) -> bool:
    return any(re.search(r"(import|from|%)\s*(matplotlib|pylab|seaborn)\b", source) for source in sources)


class Sandbox:
    """Starts sessions, from any thread. They can read only libraries, and never the `hidden` folders.

    A sandbox that is not `confined` has no such protection. Root may then name a `user` id for sessions to run as.
    """

    def __init__(
        self,
        limits: Limits | None = None,
        hidden: Iterable[Path | str] = (),
        confined: bool = True,
        readable: Iterable[Path | str] = (),
        user: int | None = None,
    ) -> None:
        self.user = user
        self.limits, self.confined = limits or Limits(), confined
        self._hidden = [os.path.realpath(path) for path in hidden]
        self._readable = [os.path.realpath(path) for path in readable]
        self._warm: dict[bool, Warm] = {}
        self._roots: dict[bool, Path] = {}
        self._makers: dict[bool, int] = {}  # the process that made each root, and its warm interpreter
        self._lock = threading.Lock()

    @classmethod
    def best_available(cls, limits: Limits | None = None, hidden: Sequence[Path] = (), plots: bool = False) -> Self:
        """Confined wherever that works, for the commands that must also run where it does not."""
        sandbox = cls(limits, hidden)
        try:
            sandbox.start(plots)
        except SandboxUnavailable:
            sandbox.close()
            return cls(limits, hidden, confined=False)
        return sandbox

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def isolation(self) -> str:
        if self.user is not None:
            return "an unprivileged user (no Landlock)"
        return "sandbox (Landlock, seccomp and resource limits)" if self.confined else "none (plain subprocesses)"

    def prepare(self) -> None:
        """Begins to warm up, and returns at once."""
        if self.confined and not unavailable():
            with self._lock:
                self._launch(plots=False)

    def start(self, plots: bool = False) -> None:
        """Warms up ahead of the first session, or raises `SandboxUnavailable`."""
        with self._lock:
            self._launch(plots)
            if self.confined and not self._warm[plots].ready:
                try:
                    self._try_out(plots)
                except BaseException:
                    self._drop(plots)
                    raise

    def session(
        self,
        files: Mapping[str, bytes] | None = None,
        plots: bool = False,
        limits: Limits | None = None,
        tmp: bool = False,
    ) -> Session:
        """`plots` saves time by starting with pyplot imported. `tmp` asks for a /tmp of the session's own."""
        self.start(plots)
        return Session(
            functools.partial(self._process, plots, tmp), self._roots[plots], files or {}, limits or self.limits
        )

    def session_for(self, sources: Sequence[str], files: Mapping[str, bytes], limits: Limits | None = None) -> Session:
        """A session with what these cells need. The others are spared the time that it takes to set up."""
        scripts = (content for name, content in files.items() if name.endswith((".py", ".sh")))
        tmp = any("/tmp" in source for source in sources) or any(b"/tmp" in script for script in scripts)
        return self.session(files, uses_plots(sources), limits, tmp)

    def close(self) -> None:
        with self._lock:
            for plots in list(self._roots):
                self._drop(plots)

    def _launch(self, plots: bool) -> None:
        if plots in self._warm and not self._warm[plots].alive:
            self._drop(plots)
        if self.confined and plots not in self._warm and (why := unavailable()):
            raise SandboxUnavailable(why)
        if plots not in self._roots or not self._roots[plots].exists():
            self._roots[plots], self._makers[plots] = Path(tempfile.mkdtemp(prefix="gabarito-")).resolve(), os.getpid()
            if self.user is not None:
                self._roots[plots].chmod(0o711)
        if self.confined and plots not in self._warm:
            from .child.kernel import landlock_version

            root, settings = self._roots[plots], {**self._settings(), "plots": plots, "landlock": landlock_version()}
            self._warm[plots] = Warm(settings, _environment(root), root)

    def _drop(self, plots: bool) -> None:
        """A forked worker leaves what it inherited to the process that made it."""
        warm, root = self._warm.pop(plots, None), self._roots.pop(plots)
        if self._makers.pop(plots) == os.getpid():
            if warm:
                warm.close()
            scratch.remove(root)

    def _process(self, plots: bool, tmp: bool, folder: Path, limits: Limits) -> Process:
        if self.confined:
            return self._warm[plots].fork(folder, limits, tmp)
        environment = _environment(folder / "home")
        if self.user is not None:  # who cannot write to our cache of fonts, and so gets a copy
            cache, environment["MPLCONFIGDIR"] = environment["MPLCONFIGDIR"], str(folder / "home" / "fonts")
            with suppress(OSError):
                shutil.copytree(cache, environment["MPLCONFIGDIR"])
        return Plain({**self._settings(), "user": self.user}, environment, folder, limits)

    def _try_out(self, plots: bool) -> None:
        """A system which forbids part of the confinement is refused before anyone is marked."""
        warm = self._warm[plots]
        warm.wait_until_ready()
        try:
            with Session(warm.fork, self._roots[plots], {}, Limits()) as session:
                trial = session.run("import numpy, os\nfor module in numpy, os: open(module.__file__).close()")
            if trial.status != "ok":
                raise SandboxFailure(f"Python's own libraries are out of its reach ({trial.outputs[-1]['evalue']})")
        except SandboxFailure as error:
            raise SandboxUnavailable(str(error).rstrip(".")) from error

    def _settings(self) -> dict[str, object]:
        shared = [os.path.realpath(tempfile.gettempdir()), os.path.realpath(os.path.expanduser("~"))]  # noqa: PTH111
        return {"hidden": self._hidden, "readable": self._readable, "private": shared}


def _environment(home: Path) -> dict[str, str]:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment |= {f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home))
    folders = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    return environment | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]),
        "PYTHONPATH": os.pathsep.join(os.path.realpath(folder) for folder in folders if folder),
        **({"PYTHONUSERBASE": site.getuserbase()} if site.ENABLE_USER_SITE else {"PYTHONNOUSERSITE": "1"}),
        "PYTHONHASHSEED": "0",  # the order of a set must not change a mark between runs
        "NBGRADER_EXECUTION": "autograde",
        "PYTHONUTF8": "1",
        "LANG": "C.UTF-8",
        "VECLIB_MAXIMUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "2",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(_font_cache(home)),
        "PIP_NO_INDEX": "1",  # `!pip install` fails at once instead of retrying
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }


def _font_cache(home: Path) -> Path:
    """Matplotlib takes seconds to list the system's fonts, so the list is kept. Sessions may only read it."""
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "gabarito" / "matplotlib"
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    return home / "matplotlib"
