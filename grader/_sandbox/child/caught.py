"""Notices a failure that the notebook or its own modules hide, such as a missing module or a refused file.

What a library hides is left alone: libraries try optional modules, files and programs all the time.
"""

import ast
import contextlib
import subprocess
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType
from typing import Any

from .blame import Cause, is_own, may_be_the_machines, module_of
from .rewriting import report_in_handlers

_STARTS_PROGRAMS = ("subprocess", "os", "IPython.")


class Caught:
    """`cause` tells of such a failure since it was last emptied."""

    def __init__(self, work_folder: str) -> None:
        self.cause: Cause = ""
        self.work_folder = work_folder
        vars(sys)["_note_caught"] = lambda: self._note_error(sys.exception(), sys._getframe(1))
        self._watch_suppress()
        self._watch_programs()
        self._watch_own_modules()

    def _note_error(self, error: BaseException | None, frame: FrameType) -> None:
        if may_be_the_machines(error):
            self._note(frame)

    def _note(self, frame: FrameType) -> None:
        if is_own(frame, self.work_folder):
            self.cause = self.cause or ("caught" if module_of(frame) == "__main__" else "caught-in-module")

    def _watch_suppress(self) -> None:
        leave = contextlib.suppress.__exit__

        def noting(manager: Any, kind: Any, error: BaseException | None, trace: Any) -> bool:
            self._note_error(error, sys._getframe(1))
            return leave(manager, kind, error, trace)

        contextlib.suppress.__exit__ = noting  # type: ignore[method-assign]

    def _watch_programs(self) -> None:
        """A program's output may be captured, so its exit code is all that tells of its failure."""
        wait = subprocess.Popen.wait

        def noting(process: Any, timeout: float | None = None) -> int:
            if code := wait(process, timeout):
                frame = sys._getframe(1)
                while frame.f_back and module_of(frame).startswith(_STARTS_PROGRAMS):
                    frame = frame.f_back
                self._note(frame)
            return code

        subprocess.Popen.wait = noting  # type: ignore[assignment]

    def _watch_own_modules(self) -> None:
        to_code = SourceFileLoader.source_to_code

        def reporting(loader: Any, source: Any, path: Any, *arguments: Any, **options: Any) -> CodeType:
            if isinstance(source, bytes) and str(path).startswith(self.work_folder):
                source = ast.parse(source, path)
                report_in_handlers(source)
            return to_code(loader, source, path, *arguments, **options)

        SourceFileLoader.source_to_code = reporting  # type: ignore[assignment]
