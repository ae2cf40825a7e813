"""Answers the grader's requests: run a cell, read a variable, call a function."""

# mypy: allow-untyped-calls

import binascii
import builtins
import getpass
import json
import marshal
import os
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import numpy.random
from IPython.core.error import StdinNotImplementedError

from . import values
from .blame import CELL_PREFIX, cause_in_text, cause_of, tells_of_something_missing
from .caught import Caught
from .guard import Guard
from .outputs import Stream
from .reach import PACKAGES
from .shell import describe, new_shell, outputs

# What most notebooks would otherwise load, or have IPython load, once for every student.
_WARM_UP = (
    "import numpy.linalg, numpy.random, numpy.testing, numpy as np, collections, dataclasses, itertools, math, random",
    "np.testing.assert_allclose(np.eye(2) @ np.ones(2), 1); print(np.eye(2).round(2)); np.eye(2), np.float64(1)",
    "np.testing.assert_allclose(np.eye(2), 2)",
    "def f(x):\n    raise NotImplementedError()\nf(1)",
    "%time x = 1",
)
FULL_DISK_BYTES = 1 << 20
CORES = 2  # as told to student code: a pool sized for a large machine would pass the limit on processes
_WARM_UP_PLOTS = ("import matplotlib.pyplot as plt", "plt.semilogy([1, 2], label='$x$'); plt.legend(); plt.show()")


class _NoGabarito:
    """Makes importing Gabarito raise ModuleNotFoundError, as on a student's machine. Landlock is the real guard."""

    @staticmethod
    def find_spec(name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name in PACKAGES:
            spec = PathFinder.find_spec(name)
            places = [spec.origin or "", *(spec.submodule_search_locations or [])] if spec else []
            if any(Path(place).with_name("grader").joinpath("_sandbox").exists() for place in places[1:]):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return None


def _no_input(*_: object, **__: object) -> NoReturn:
    raise StdinNotImplementedError("input() was called, but nobody can type while a notebook is checked or graded.")


class Interpreter:
    def __init__(self) -> None:
        self._shell = new_shell()
        self._store = self._shell.db  # `%cd` and `%store` write there
        self._busy = False
        self._work_folder = str(Path.cwd())
        self._caught = Caught(self._work_folder)
        self._private = {"shell": self._shell}
        self._guard: Guard | None = None
        self._checkpoints: dict[int, dict[str, Any]] = {}
        sys.stdout, sys.stderr = Stream(outputs, "stdout"), Stream(outputs, "stderr")
        builtins.input = getpass.getpass = _no_input
        os.cpu_count = lambda: CORES
        if hasattr(os, "process_cpu_count"):  # pools ask this from Python 3.13 on
            os.process_cpu_count = os.cpu_count
        sys.meta_path.insert(0, _NoGabarito)
        warnings.filterwarnings("ignore", message="To exit: use")
        for name in ("SIGINT", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._interrupt)

    def _interrupt(self, *_: object) -> None:
        if self._busy:
            raise KeyboardInterrupt

    def warm_up(self, plots: bool) -> None:
        for source in _WARM_UP + (_WARM_UP_PLOTS if plots else ()):
            self._answer({"do": "run", "source": source, "history": True, "checkers": None, "compiled": None})
        self._shell.reset()
        self._shell.user_ns.update(__spec__=None, __package__=None, __loader__=None, __doc__=None)  # `reset` drops them
        for name, module in sys.modules.items():
            if name.startswith(f"{__package__}."):
                del module.__file__  # out of reach from now on, and `%autoreload` would complain of that

    def move_in(self, folder: Path, output_kb: int) -> None:
        os.chdir(folder / "work")
        self._work_folder = self._caught.work_folder = str(Path.cwd())
        tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = str(folder / "home")
        self._store.root = folder / "home" / ".ipython"
        # As in Jupyter, a file beside the notebook comes after the standard library and before installed packages.
        sys.path.insert(next((n for n, entry in enumerate(sys.path) if entry.endswith("-packages")), 0), "")
        sys.dont_write_bytecode = True
        numpy.random.seed(int.from_bytes(os.urandom(4)))  # or every fork would draw the same "random" numbers
        outputs.attach(int(output_kb) << 10)

    def serve(self, requests: Iterable[bytes], replies: BinaryIO) -> None:
        pid, dumps, loads = os.getpid(), json.dumps, json.loads
        replies.write(b"\n")
        replies.flush()
        for line in requests:
            request = loads(line)
            reply = self._answer(request)
            if os.getpid() != pid:  # the cell forked, and both copies came back
                os._exit(0)
            replies.write(dumps({"id": request["id"], **reply}, ensure_ascii=False).encode(errors="replace") + b"\n")
            replies.flush()

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        outputs.reset()
        self._caught.cause = ""
        error: BaseException | None = None
        reply = {}
        try:
            try:
                self._busy = True
                if request["do"] == "run":
                    error = self._run(request)
                else:
                    reply = self._shell.call(lambda: self._quietly(request))
            finally:
                self._busy = False
        except BaseException as raised:
            error = raised
        outputs.drain()
        cause = self._cause(error)
        if request["do"] != "run":
            return {**(reply if error is None else _failure(error)), "cause": cause}
        reply = {"outputs": outputs.items, "truncated": outputs.truncated, "error": None, "cause": cause}
        return reply if error is None else {**reply, "error": describe(error), "line": _line(error, innermost=False)}

    def _cause(self, error: BaseException | None) -> str:
        """What went wrong other than the code. A thread, a shell command or an `except` may only have printed it."""
        with suppress(OSError):
            if shutil.disk_usage(self._work_folder).free < FULL_DISK_BYTES:
                return "disk"
        cause = "" if error is None else cause_of(error, self._work_folder)
        printed = "".join(item.get("text", "") for item in outputs.items)
        went_on = self._caught.cause or ("caught" if tells_of_something_missing(printed) else "")
        return cause or cause_in_text(printed) or went_on

    def _run(self, request: dict[str, Any]) -> BaseException | None:
        source, checkers = request["source"], request["checkers"]
        if self._guard:
            with suppress(Exception):
                self._guard.disarm()
                if checkers is not None:
                    self._guard.arm(checkers)
        if "async" in source or "await" in source:  # other notebooks are spared the loop's cost
            self._shell.start_event_loop()
        self._shell.error, self._shell.source = None, source
        if request["compiled"] and self._compiles_as_the_grader_did(checkers or []):
            self._shell.compile.ready = marshal.loads(binascii.a2b_base64(request["compiled"]))
        try:
            result = self._shell.run_cell(source, store_history=request["history"])
        finally:
            self._shell.compile.ready = None
        errors = (result.error_before_exec, result.error_in_exec, self._shell.error)
        return next((error for error in errors if error is not None), None)

    def _compiles_as_the_grader_did(self, checkers: list[str]) -> bool:
        guard = self._guard
        transformers: Sequence[object] = self._shell.ast_transformers
        guarded = guard.names if guard and guard in transformers else []
        return guarded == checkers and all(each is guard for each in transformers) and self._shell.compiles_as_usual()

    def _quietly(self, request: dict[str, Any]) -> dict[str, Any]:
        names = self._shell.user_ns
        if request["do"] == "execute":
            exec(request["source"], self._private)
        elif request["do"] == "guard":
            self._guard = Guard(self._shell, request["paths"])
        elif request["do"] == "pin":
            if self._guard:
                self._guard.pin(request["names"])
        elif request["do"] == "checkpoint":
            self._checkpoints[request["mark"]] = dict(names)
        elif request.get("at") in self._checkpoints:
            latest = dict(names)
            names.clear()
            names.update(self._checkpoints[request["at"]])
            try:
                return self._value(request["name"], request["arguments"])
            finally:
                names.clear()
                names.update(latest)
        else:
            return self._value(request["name"], request.get("arguments"))
        return {"status": "ok"}

    def _value(self, name: str, arguments: Any) -> dict[str, Any]:
        if name not in self._shell.user_ns:
            return {"status": "missing"}
        value = self._shell.user_ns[name]
        if arguments is not None:
            if not callable(value):
                return {"status": "unsupported"}
            with self._shell.builtin_trap:
                value = value(*values.decode(arguments))
        try:
            return {"status": "ok", "value": values.encode(value)}
        except Exception:
            return {"status": "unsupported", "error": type(value).__name__[:200]}


def _line(error: BaseException, innermost: bool) -> int | None:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename.startswith(CELL_PREFIX)]
    line = lines[-1 if innermost else 0] if lines else getattr(error, "lineno", None)
    return line if isinstance(line, int) and 0 < line < 10_000 else None


def _failure(error: BaseException) -> dict[str, Any]:
    kind = next(kind for kind in type(error).__mro__ if getattr(builtins, kind.__name__, None) is kind)
    return {"status": "error", "error": kind.__name__, "line": _line(error, innermost=True)}
