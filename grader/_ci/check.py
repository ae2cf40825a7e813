"""Runs a notebook's visible checks. It needs no course: all that it knows is in the notebook."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from assignments.internal import LANGUAGES, InputError, Messages, marked_ids, only_illustrates
from assignments.internal.exercises import notebook_words
from grader._course.contents import Files, read_folder
from grader._judge.repair.reading import MAX_NOTEBOOK_MB, Cell, Notebook, Unreadable, read_notebook, rows, table
from grader._judge.scoring import TooManyPoints, points_of, reports_on_stderr
from grader._sandbox import CellResult, Limits, Sandbox, Session, uses_plots

say = Messages(__file__)
MOST_CHARACTERS = 2_000  # of one cell's output, in a report


@dataclass(frozen=True)
class Check:
    name: str  # the exercise, or the test cell of a plain nbgrader notebook
    passed: bool
    message: str


@dataclass(frozen=True)
class Checked:
    notebook: str
    language: str
    checks: tuple[Check, ...]
    isolation: str
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> int:
        return sum(check.passed for check in self.checks)

    @property
    def verdict(self) -> str:
        return say("verdict", self.language, passed=self.passed, total=len(self.checks))


def open_notebook(path: Path) -> Notebook:
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give the notebook, as in `gabarito check rnn.ipynb`.")
    try:
        with path.open("rb") as file:
            return read_notebook(file.read(MAX_NOTEBOOK_MB * 10**6 + 1), str(path))
    except Unreadable as error:
        raise InputError(error.note.text()) from None


def check_file(path: Path, limits: Limits | None = None) -> Checked:
    notebook = open_notebook(path)
    lang = language_of(notebook)
    if not check_names(notebook):
        raise InputError(say("no-checks", lang, file=path))
    kernel = table(notebook.metadata.get("kernelspec")).get("language", "python")
    if "gabarito" not in notebook.metadata and not str(kernel).lower().startswith("python"):
        raise InputError(say("other-language", lang, file=path, kernel=ascii(kernel)))
    folder = path.resolve().parent
    courses = [parent for parent in (folder, *folder.parents) if (parent / "course.toml").exists()]
    files: Files = {}
    notes: tuple[str, ...] = ()
    try:
        if folder not in courses:  # where an instructor may be checking a student's notebook
            files = read_folder(folder, (".*", "venv", "node_modules"))
    except (InputError, OSError):
        notes = (say("alone", lang),)
    with Sandbox.best_available(limits, courses, _plots(notebook)) as sandbox:
        return Checked(path.name, lang, run_checks(notebook, files, sandbox), sandbox.isolation, notes)


def language_of(notebook: Notebook) -> str:
    """Editors drop metadata, but the setup cell's first comment stays."""
    stated = table(notebook.metadata.get("gabarito")).get("language")
    for lang in LANGUAGES:
        if stated == lang or any(notebook_words("run-first", lang) in cell.source for cell in notebook.cells):
            return lang
    return "en"


def check_names(notebook: Notebook) -> list[str]:
    """In order. An answer whose check cell was deleted is listed too, so that it fails."""
    names = [name for cell in notebook.cells for name in (*_named(cell, "-answer"), *_checks_in(cell))]
    return list(dict.fromkeys(names))


def run_checks(notebook: Notebook, files: Files, sandbox: Sandbox, limits: Limits | None = None) -> tuple[Check, ...]:
    lang = language_of(notebook)
    found = {name: Check(name, False, say("check-missing", lang)) for name in check_names(notebook)}
    cells = [cell for cell in notebook.cells if _runs(cell)]
    with sandbox.session_for([cell.source for cell in cells], files, limits) as session:
        found |= {check.name: check for check in _run(cells, session, lang)}
    return tuple(found.values())


def _run(cells: list[Cell], session: Session, lang: str) -> Iterator[Check]:
    stderr_fails = reports_on_stderr(cell.source for cell in cells if cell.flags.get("grade"))
    earlier_errors: list[str] = []
    for cell in cells:
        result = session.run(cell.source)
        if names := _checks_in(cell):
            passed = result.status == "ok" and _full_marks(cell, result, stderr_fails)
            causes = [] if passed else earlier_errors[-3:]
            message = "\n".join([*causes, _printed(result), _error_text(result, lang)])
            yield from (Check(name, passed, _readable(message)) for name in names)
            earlier_errors = []
        elif result.status != "ok":
            earlier_errors.append(say("cell-failed", lang, trouble=_error_text(result, lang)))


def _plots(notebook: Notebook) -> bool:
    return uses_plots(cell.source for cell in notebook.cells if _runs(cell))


def _named(cell: Cell, role: str) -> list[str]:
    ids = marked_ids(cell.source) if cell.kind == "code" else []
    return [found.removesuffix(role) for found in ids if found.endswith(role)]


def _checks_in(cell: Cell) -> list[str]:
    is_test = cell.kind == "code" and cell.flags.get("grade") and not cell.flags.get("solution") and cell.grade_id
    return _named(cell, "-check") or ([cell.grade_id.removesuffix("-check")] if is_test else [])


def _runs(cell: Cell) -> bool:
    skipped = "skip-execution" in rows(table(cell.raw.get("metadata")).get("tags"))
    return bool(_checks_in(cell)) or (cell.kind == "code" and not skipped and not only_illustrates(cell.grade_id))


def _full_marks(cell: Cell, result: CellResult, stderr_fails: bool) -> bool:
    points = cell.flags.get("points")
    if _named(cell, "-check") or not isinstance(points, int | float):
        return True
    try:
        return points_of(result.outputs, points, stderr_fails=stderr_fails) == points
    except TooManyPoints:
        return False


def _printed(result: CellResult) -> str:
    return "".join(output.get("text", "") for output in result.outputs)[-MOST_CHARACTERS:]


def _error_text(result: CellResult, lang: str) -> str:
    if result.status != "error":
        return "" if result.status == "ok" else say(result.status, lang)
    error = result.outputs[-1]
    text = error["evalue"] if error["ename"] == "NotYet" else f"{error['ename']}: {error['evalue']}"
    where = say("line", lang, line=result.line) if result.line and error["ename"] != "NotYet" else ""
    return f"{text[:MOST_CHARACTERS].removesuffix(': ')}{where}"


def _readable(text: str) -> str:
    """No control characters reach a terminal or a CI log."""
    lines = ("".join(c if c.isprintable() else " " for c in line).rstrip() for line in text.splitlines())
    return "\n".join(filter(None, lines))
