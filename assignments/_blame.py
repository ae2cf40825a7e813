"""Says where in an author's files an error arose, and how to fix it."""

import difflib
import inspect
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

SOLUTION_FILE = "solution.jinja"
_TEMPLATES = ("<template>", "<unknown>")  # what Jinja calls a template in a traceback
_PLACE = "gabarito_place"  # an attribute added to an exception: (file, line, fix)


def with_place(error: Exception, path: Path | str, line: int, fix: str = "") -> Exception:
    """Gives an error a place, for when no line of the author's is in its traceback. The first place given stays."""
    vars(error).setdefault(_PLACE, (Path(path), line, fix))
    return error


@contextmanager
def written_at(function: Any) -> Iterator[None]:
    """An error about what one of the author's functions returned points at that function."""
    try:
        yield
    except Exception as error:
        if code := getattr(function, "__code__", None):
            with_place(error, code.co_filename, code.co_firstlineno)
        raise


@contextmanager
def in_template(path: Path, template: str, names: Iterable[str]) -> Iterator[None]:
    """An error in filling in a template, which is all or part of a file, points at its line. It may use `names`."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [1, *(frame.lineno for frame in frames if frame.filename in _TEMPLATES)]
        above = path.read_text("utf-8-sig").partition(template)[0].count("\n")
        fix = "Write a value as << name >> and a block as <% ... %>, and close each."
        if isinstance(error, TypeError | ValueError):
            fix = "Show one number, vector, matrix, formula or text at a time. With parts, write key.NAME."
        if undefined := re.match(r"'(\w+)' is undefined", str(error)):
            fix = (
                "Only the solution and rubric may show it."
                if undefined[1] == "key"
                else suggest_name(undefined[1], names)
            )
        with_place(error, path, above + (lines[-1] or 1), fix)
        raise


def place_of(function: Any, error: Exception | None = None) -> str:
    """In brackets, where one of the author's functions is written, or the line of its file that raised `error`."""
    code = getattr(function, "__code__", None)
    if code is None:
        return ""
    frames = traceback.extract_tb(error.__traceback__) if error else ()
    lines = [code.co_firstlineno, *(frame.lineno for frame in frames if frame.filename == code.co_filename)]
    return f"({Path(code.co_filename).name}, line {lines[-1]})"


def line_of(path: Path, pattern: str) -> int:
    """The first line that starts with the pattern, or else line 1."""
    lines = path.read_text("utf-8-sig", errors="replace").splitlines()
    return next((number for number, line in enumerate(lines, 1) if re.match(pattern, line, re.IGNORECASE)), 1)


def describe_error(error: Exception, folder: Path) -> str:
    """An exception in an author's exercise: what it was, its file and line, and the usual fix."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(Path(frame.filename), frame.lineno) for frame in reversed(frames)]
    what = str(error)
    if isinstance(error, SyntaxError):
        places.insert(0, (Path(error.filename or ""), error.lineno))
        what = error.msg
    path, line, fix = getattr(error, _PLACE, (Path("/"), 0, ""))
    places.append((path, line))
    own = [(path.name, line) for path, line in places if path.parent == folder or str(path) == SOLUTION_FILE]
    place = f" ({own[0][0]}, line {own[0][1]})" if own else ""
    return f"{type(error).__name__}: {what.rstrip('.')}{place}. {fix or _usual_fix(error)}".strip()


def suggest_name(name: str, names: Iterable[str]) -> str:
    """Advice for a name that is not among those known."""
    known = list(names)
    near = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {near[0]}?" if near else f"Use one of: {', '.join(known)}."


def _usual_fix(error: Exception) -> str:
    import assignments

    if isinstance(error, ModuleNotFoundError):
        return "Check its spelling, or install it with pip where Gabarito is installed."
    if isinstance(error, ImportError) and error.name == "assignments":
        return f"It offers: {', '.join(assignments.__all__)}."
    if isinstance(error, NameError):
        source = "import it from assignments" if error.name in assignments.__all__ else "import or define it"
        return f"Check its spelling, or {source}."
    if isinstance(error, AttributeError) and is_dataclass(error.obj):
        return suggest_name(error.name or "", [each.name for each in fields(error.obj)])
    if isinstance(error, AttributeError) and type(error.obj).__name__ == "Figure":
        return "First make axes = figure.subplots(), and draw on those."
    if isinstance(error, AttributeError | TypeError) and re.search(r"'tuple'|tuple indices", str(error)):
        return "A Vector or Matrix of the Given is a tuple. To compute with it, write np.array(g.NAME)."
    if isinstance(error, FileNotFoundError):
        return (
            "Students get a file of this folder if the prompt names it. "
            'Your own Python finds one as Path(__file__).parent / "NAME".'
        )
    if isinstance(error, SyntaxError):
        return "Correct the Python on that line, or close a bracket above it."
    if isinstance(error, ArithmeticError):
        return "If only some numbers cause this, let draw return None for them."
    if isinstance(error, TypeError) and "positional argument" in str(error):
        return (
            "solve and mistakes take the Given, and a figure's function the Given and the figure. "
            "For code, solve returns a function, and each case is a tuple: (x,). "
            "Entries that are only for check need withheld=."
        )
    setting = re.match(r"(\w+)\.__init__\(\) got an unexpected keyword argument '(\w+)'", str(error))
    if setting and setting[1] in assignments.__all__:
        return suggest_name(setting[2], list(inspect.signature(getattr(assignments, setting[1])).parameters))
    return ""
