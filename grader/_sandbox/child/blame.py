"""Decides whether an exception is plainly the fault of the notebook's code.

Only what is recognised as an ordinary mistake counts as one. Anything else gets a cause, and a person looks at it.
This runs in the student's process, which can lie about it. A lie can ask for a review, but cannot earn a point.
"""

import ast
import difflib
import errno
import linecache
import os
import re
import traceback
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, takewhile
from types import FrameType, ModuleType

from IPython.core.error import StdinNotImplementedError, UsageError

Cause = str  # one of those in ../results.py. Empty means that the code itself is at fault
CELL_PREFIX = "<ipython-input-"  # how IPython names a cell's code

# What the system says, as libraries and shell commands repeat it in their own messages.
_SYSTEM_ERRORS: dict[Cause, tuple[int, ...]] = {
    "disk": (errno.ENOSPC, errno.EDQUOT, errno.EIO),
    "limit": (errno.ENOMEM, errno.EFBIG, errno.EMFILE, errno.EAGAIN),
    "refused": (errno.EACCES, errno.EPERM, errno.ENOSYS, errno.EROFS, errno.EXDEV),
}
_SYSTEM_WORDS = {os.strerror(number): cause for cause, numbers in _SYSTEM_ERRORS.items() for number in numbers}
_CAUSE_OF_TYPE: dict[type[BaseException], Cause] = {
    StdinNotImplementedError: "input",
    MemoryError: "limit",
    ImportError: "module",
    OSError: "refused",
    **dict.fromkeys((EOFError, SystemError, UsageError), "unknown"),
}
# What a library raises when it is given the wrong thing.
_WRONG_ARGUMENT = (
    *(AssertionError, ValueError, TypeError, LookupError, ArithmeticError, AttributeError, NameError),
    *(NotImplementedError, RecursionError, SyntaxError, StopIteration, SystemExit, Warning),
)
_WRONG_TENSOR = re.compile(r"shape|size|dimension|dtype|scalar type|grad")  # PyTorch says these in a RuntimeError
_NO_DEVICE = re.compile(r"\b(CUDA|NVIDIA|GPU|MPS)\b")
# Modules that work through what the sandbox restricts or replaces.
_NEAR_THE_SYSTEM = frozenset(
    "asyncio concurrent ctypes joblib multiprocessing queue selectors socket ssl subprocess threading".split()  # noqa: SIM905
)
_RUNS_CELLS = ("IPython.", "asyncio.", f"{__package__}.")
_MISSING = re.compile(r"No module named|: (command )?not found$|failure in name resolution", re.MULTILINE)
_OTHER_VERSION = re.compile(r"was removed|deprecated")  # as NumPy says of `np.NaN` and `np.float`
_MISTYPED = 0.85  # how alike two names are when about one letter differs
_FILE_IN_TRACEBACK = re.compile(r'^  File "(.*)", line', re.MULTILINE)
_CELL_IN_A_WORKER = (CELL_PREFIX, "<dynamic-code>")  # the second is how joblib names it
_ENDLESS = re.compile(r"\b(count|cycle|repeat|iter)\(")

Frames = list[tuple[FrameType, int]]  # each with its line, outermost first


def cause_in_text(text: str) -> Cause:
    return next((cause for words, cause in _SYSTEM_WORDS.items() if words in text), "")


def tells_of_something_missing(text: str) -> bool:
    """As a thread or a shell command does, which fails without stopping its cell."""
    return bool(_MISSING.search(text))


def may_be_the_machines(error: BaseException | None) -> bool:
    """By its type alone, which is quick enough to ask of every error that is caught."""
    return isinstance(error, tuple(_CAUSE_OF_TYPE)) and not isinstance(error, FileExistsError)


def cause_of(error: BaseException, work_folder: str) -> Cause:
    """`work_folder` holds the notebook's own modules. An error that this one replaced counts too."""
    try:
        causes = (_cause(link, work_folder, last=link is error) for link in _chain(error))
        return next(filter(None, causes), "")
    except Exception:
        return "unknown"


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(20):  # a chain can be a circle
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _cause(error: BaseException, work_folder: str, last: bool) -> Cause:
    message = ""
    with suppress(Exception):
        message = str(error)[:10_000]
    if cause := cause_in_text(message):
        return cause
    for kind, cause in _CAUSE_OF_TYPE.items():
        if isinstance(error, kind):
            return cause
    frames = _from_the_first_cell(list(traceback.walk_tb(error.__traceback__)))
    own = [(frame, line) for frame, line in frames if is_own(frame, work_folder)]
    library = [frame for frame, _ in frames if not is_own(frame, work_folder)]
    if isinstance(error, KeyboardInterrupt):  # the time limit
        looping = any(_in_open_ended_loop(frame, line) for frame, line in own)
        return "" if looping and not any(map(_near_the_system, library)) else "slow"
    if isinstance(error, _WRONG_ARGUMENT) and _raised_by_a_cell_in_a_worker(error):
        return ""
    # A pool that only called the notebook's function had no part in that function's mistake.
    called = list(takewhile(lambda frame: not is_own(frame, work_folder), (frame for frame, _ in reversed(frames))))
    if any(map(_near_the_system, called)) or (library and _NO_DEVICE.search(message)):
        return "unknown"
    if isinstance(error, AttributeError) and _may_be_in_another_version(error, work_folder):
        return "unknown"
    if frames and module_of(frames[-1][0]).startswith(f"{__package__}.") and not isinstance(error, SystemExit):
        return "unknown"  # raised by our own code
    raised_by_own_code = not frames or is_own(frames[-1][0], work_folder)
    wrong_argument = isinstance(error, _WRONG_ARGUMENT) or _WRONG_TENSOR.search(message)
    if type(error) is RuntimeError and "event loop" in message:  # raised from C, so it has no frame of asyncio
        return "unknown"
    return "" if raised_by_own_code or wrong_argument or not last else "unknown"


def _may_be_in_another_version(error: AttributeError, work_folder: str) -> bool:
    """Any name that a library's module lacks, as `np.trapz`, unless it is a slip of the keyboard, as `np.tahn`."""
    if _OTHER_VERSION.search(str(error)):
        return True
    if not isinstance(error.obj, ModuleType) or str(vars(error.obj).get("__file__")).startswith(work_folder):
        return False
    return not difflib.get_close_matches(error.name or "", dir(error.obj), cutoff=_MISTYPED)


def _raised_by_a_cell_in_a_worker(error: BaseException) -> bool:
    """Process pools raise the error again, with the worker's traceback as the text of its cause.

    A NameError is left out: the name may exist in the notebook, and not in a worker that was started earlier.
    """
    if "RemoteTraceback" not in type(error.__cause__).__name__:
        return False
    files = _FILE_IN_TRACEBACK.findall(str(error.__cause__))
    return bool(files) and files[-1].startswith(_CELL_IN_A_WORKER) and not isinstance(error, NameError)


def _from_the_first_cell(frames: Frames) -> Frames:
    """Drops IPython's frames and ours, which stand above every cell."""
    return list(dropwhile(lambda pair: module_of(pair[0]).startswith(_RUNS_CELLS), frames))


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", ""))


def is_own(frame: FrameType, work_folder: str) -> bool:
    return module_of(frame) == "__main__" or frame.f_code.co_filename.startswith((CELL_PREFIX, work_folder))


def _near_the_system(frame: FrameType) -> bool:
    """Also true of a library that is still being imported, and of our own replacements."""
    package = module_of(frame).partition(".")[0]
    importing = frame.f_code.co_name == "<module>"
    return importing or package in _NEAR_THE_SYSTEM or module_of(frame) == f"{__package__}.parallel"


def _in_open_ended_loop(frame: FrameType, line: int) -> bool:
    """A `while`, or a `for` over an endless iterator. Any other code would end, so it is only slow on this machine."""
    loops = []
    for node in ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))):
        if isinstance(node, ast.While) or (isinstance(node, ast.For) and _ENDLESS.search(ast.unparse(node.iter))):
            loops.append(range(node.lineno, (node.end_lineno or line) + 1))
    return any(line in lines for lines in loops)
