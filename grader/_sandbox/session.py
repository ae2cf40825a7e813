"""One submission's interpreter: time limits, and recovery from whatever its code does."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from grader._limits import Limits

from . import scratch
from .child.values import encode
from .compiling import compiled_cell
from .process import Process
from .replies import CellReply, Error, Reply, ValueReply
from .results import Cause, CellResult, Value

GRACE_SECONDS = 2.0  # for interrupted code to stop before it is killed
TRIES = 2  # a crash counts only if it happens again: the machine may have run out of memory
VALUE_BYTES = 6 << 20
OUTPUT_CELLS = 16  # a session keeps as much output as this many cells may write
CUT = "[…]\n"  # stands above the outputs of a cell that wrote too much
R = TypeVar("R", bound=Reply)


@dataclass(frozen=True)
class _Stop:
    status: Literal["timeout", "crash"]
    reason: str
    cause: Cause


class Session:
    """Made by `Sandbox.session`. Nothing that student code does raises here."""

    def __init__(
        self, start: Callable[[Path, Limits], Process], root: Path, files: Mapping[str, bytes], limits: Limits
    ) -> None:
        self._start, self._root, self._files, self._limits = start, root, files, limits
        self._process: Process | None = None
        self._folder: Path | None = None
        self._history: list[dict[str, Any]] = []
        self._saw_hidden_input = False
        self.lost_a_cell = False  # one that had finished crashed when it was run again, so what it defined is gone
        self._seconds_left = limits.total_seconds
        self._output_left = OUTPUT_CELLS * limits.output_kb << 10
        self._requests = self._cells = self._checkpoints = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def out_of_time(self) -> bool:
        """From now on every request answers "timeout" without running."""
        return self._seconds_left <= 0

    def run(
        self,
        source: str,
        seconds: float | None = None,
        history: bool = True,
        checkers: tuple[str, ...] | None = None,
        trusted: bool = False,
    ) -> CellResult:
        """Without `history`, the cell stays out of IPython's `In` and `_i`. Its calls of `checkers` are guarded.

        A `trusted` cell is the instructor's, and is compiled here.
        """
        self._cells += 1
        self._forget_hidden_input()
        compiled = compiled_cell(source, checkers or ()) if trusted else None
        request = {"do": "run", "source": source, "history": history, "checkers": checkers, "compiled": compiled}
        reply, stop = self._request(request, CellReply, seconds)
        brief = self._output_left <= 0
        outputs = reply.notebook_outputs(self._cells, brief) if reply else []
        self._output_left -= len(json.dumps(outputs))
        if reply and (reply.truncated or len(outputs) < len(reply.outputs)):
            outputs.insert(0, {"output_type": "stream", "name": "stdout", "text": CUT})
        if stop:
            name = "CellTimeoutError" if stop.status == "timeout" else "DeadKernelError"
            where = reply.error.traceback if reply and reply.error else []
            error = Error(ename=name, evalue=stop.reason, traceback=[]).model_dump()
            error["traceback"] = [*where, f"{name}: {stop.reason}"]
            return CellResult(stop.status, [*outputs, error], stop.reason, cause=stop.cause)
        assert reply
        # A cell that raised is replayed too: it may have defined things first.
        self._history.append(request)
        if reply.error:
            return CellResult("error", [*outputs, reply.error.model_dump()], line=reply.line, cause=reply.cause)
        return CellResult("ok", outputs, cause=reply.cause)

    def execute(self, source: str) -> bool:
        """Runs the grader's own code between cells, in a namespace that holds IPython's `shell`."""
        return self._remember({"do": "execute", "source": source})

    def guard(self, paths: Mapping[str, str]) -> None:
        """Fetches libraries' functions before any cell can replace them. The keys are the names that tests use."""
        self._remember({"do": "guard", "paths": paths})

    def pin(self, names: Sequence[str]) -> None:
        """Guards these functions of the notebook too, as they are now."""
        self._remember({"do": "pin", "names": names})

    def checkpoint(self) -> int:
        """Notes what every name now stands for, so that a later `call` is not misled by a redefinition."""
        self._checkpoints += 1
        self._remember({"do": "checkpoint", "mark": self._checkpoints})
        return self._checkpoints

    def read(self, name: str) -> Value:
        self._forget_hidden_input()
        return self._value({"do": "read", "name": name})

    def call(self, name: str, arguments: Sequence[Any] = (), at: int | None = None) -> Value:
        """Nothing printed or raised comes back, beyond the exception's builtin type and its line."""
        return self._value({"do": "call", "name": name, "arguments": encode(list(arguments)), "at": at})

    def finish(self) -> dict[str, bytes]:
        """Ends the session and returns the files in its working folder."""
        self._forget_hidden_input()
        if self._process is None and self._history:
            self._revive()
        if self._process is None or self._folder is None:
            return dict(self._files)
        self._process.stop()
        files = scratch.read(self._folder, sum(map(len, self._files.values())) + (self._limits.disk_mb << 20))
        self.close()
        return files

    def close(self) -> None:
        self._discard()
        self._history.clear()

    def _remember(self, request: dict[str, Any]) -> bool:
        self._forget_hidden_input()
        # Kept even if the process dies meanwhile, say from a thread that an earlier cell left running.
        reply, stop = self._request(request, ValueReply, None)
        self._history.append(request)
        return reply is not None and not stop and reply.status == "ok"

    def _value(self, request: dict[str, Any]) -> Value:
        reply, stop = self._request(request, ValueReply, None)
        is_call = request["do"] == "call"
        self._saw_hidden_input |= is_call
        if stop:
            return Value(stop.status, reason=stop.reason, cause=stop.cause)
        assert reply
        try:
            return reply.as_value(is_call)
        except ValueError:
            return Value("unsupported")

    def _forget_hidden_input(self) -> None:
        """A function could store its hidden inputs for a later cell to print, so that cell gets a new process."""
        if self._saw_hidden_input:
            self._discard()

    def _discard(self) -> str:
        process, folder = self._process, self._folder
        self._process, self._folder, self._saw_hidden_input = None, None, False
        try:
            return process.stop() if process else ""
        finally:
            if folder:
                scratch.remove(folder)

    def _revive(self) -> None:
        """Starts a process in a new folder if there is none, and runs the finished cells again in it."""
        while self._process is None and not self.out_of_time:
            self._discard()
            self._folder = scratch.create(self._root, self._files)
            self._process = self._start(self._folder, self._limits)
            for index, request in enumerate(self._history):
                reply, _ = self._exchange(request, Reply, self._seconds_left)
                if reply is None:
                    self.lost_a_cell = True
                    del self._history[index]
                    break

    def _request(self, request: dict[str, Any], shape: type[R], seconds: float | None) -> tuple[R | None, _Stop | None]:
        for _ in range(TRIES):
            self._revive()
            if self.out_of_time:
                return None, self._timeout(0, None)
            reply, stop = self._exchange(request, shape, self._limits.cell_seconds if seconds is None else seconds)
            if not stop or stop.status != "crash":
                break
        return reply, stop

    def _timeout(self, seconds: float, reply: Reply | None) -> _Stop:
        """Only code that answered the interrupt can show that it was in an endless loop."""
        cause = reply.cause if reply and reply.line else "slow"
        if self.out_of_time:
            return _Stop("timeout", f"the notebook used up its {self._limits.total_seconds:g} seconds", cause)
        return _Stop("timeout", f"it ran for more than {seconds:g} seconds", cause)

    def _exchange(self, request: dict[str, Any], shape: type[R], seconds: float) -> tuple[R | None, _Stop | None]:
        process = self._process
        assert process
        self._requests += 1
        most = VALUE_BYTES if shape is ValueReply else (self._limits.output_kb + 128) << 10
        began = process.clock()
        allowed = min(seconds, self._seconds_left)
        reply, late, garbled = None, False, False
        try:
            process.send(json.dumps({"id": self._requests, **request}).encode(), allowed + GRACE_SECONDS)
            try:
                line = process.receive(began + allowed, most)
            except TimeoutError:
                late = True
                process.interrupt()
                line = process.receive(process.clock() + GRACE_SECONDS, most)
            reply = shape.model_validate_json(line)
            if reply.id != self._requests:
                reply, garbled = None, True
        except TimeoutError:
            late = True
        except ValueError:
            garbled = True
        except (EOFError, OSError):
            pass
        self._seconds_left -= max(process.clock() - began, allowed if late else 0)
        reason = self._discard() if reply is None else ""
        if late:
            return reply, self._timeout(seconds, reply)
        if reply is None:
            return None, _Stop("crash", "it garbled its connection to the grader" if garbled else reason, "crash")
        return reply, None
