"""Failures that may be this machine's doing rather than a wrong answer. None of them passes in silence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from grader._judge.job import Job, Note
from grader._judge.repair.repairing import RepairedCell
from grader._judge.repair.template import Template
from grader._sandbox import CellResult

_REFUSED = ("URLError", "ConnectionError", "gaierror", "PermissionError")
_MEANINGS = {
    "timeout": "ran out of time",
    "crash": "crashed Python or passed a limit",
    "MemoryError": "ran out of memory",
    "ModuleNotFoundError": "imports a module that is not installed here",
    **dict.fromkeys(_REFUSED, "was refused a file or the network"),
}
_DOWNLOADS = re.compile(r"\b(wget|curl|gdown|git clone)\b")


def remarks(results: Mapping[RepairedCell, CellResult], calls: Iterable[tuple[str, str]] = ()) -> tuple[str, ...]:
    """`calls` pairs a function's name with how it failed. Nothing is quoted that could spell out a hidden input."""
    places: dict[str, list[str]] = defaultdict(list)
    for name, failure in calls:
        places[_MEANINGS.get(failure, "")].append(name)
    for piece, result in results.items():
        meaning = _MEANINGS.get(result.error or result.status, "")
        if (module := _missing_module(result)) and module in re.findall(r"\w+", piece.source):
            meaning = meaning.replace("a module that", f"{module}, which")
        places[meaning].append(piece.slot.id if piece.slot and piece.slot.id else "an unnamed cell")
    return tuple(f"Code {what}: {', '.join(list(dict.fromkeys(where))[:4])}." for what, where in places.items() if what)


def lacks(job: Job, template: Template, results: Mapping[RepairedCell, CellResult]) -> Iterator[Note]:
    """What the instructor's code needs and did not get here. The points lost to it are not the student's doing."""
    downloads = any(_DOWNLOADS.search(slot.source) for slot in template.slots if slot.kind == "code")
    for piece, result in results.items():
        if module := _missing_module(result):
            if _is_library(module, job, template):
                yield Note("missing-library", {"module": module})
        elif result.error and _instructors(piece, result):
            outside = result.error == "FileNotFoundError" and (downloads or "../" in result.outputs[-1]["evalue"])
            if outside or result.error in _REFUSED:
                yield Note("denied", {"error": result.error})


def _missing_module(result: CellResult) -> str:
    named = result.error == "ModuleNotFoundError" and re.search(r"'(\w{1,60})", result.outputs[-1]["evalue"])
    return named[1] if named else ""


def _is_library(module: str, job: Job, template: Template) -> bool:
    """Imported by the issued code, and not a file that the student was to write."""
    issued = "\n".join(slot.source for slot in template.slots)
    imported = re.search(rf"^[ \t]*(?:from +|import +(?:[\w. ]+, *)*){module}\b", issued, re.MULTILINE)
    own = f"{module}.py" in issued or any(re.match(rf"{module}(?:/|\.py)", name) for name in (*job.files, *job.support))
    return bool(imported) and not own and module != "google"  # Colab's, which no grader has


def _instructors(piece: RepairedCell, result: CellResult) -> bool:
    """A test's error is the instructor's only if no other cell is in its traceback."""
    if piece.slot is None or piece.slot.answer or not piece.as_issued:
        return False
    cells = set(re.findall(r"<ipython-input-[\w-]+>", "".join(result.outputs[-1]["traceback"])))
    return not piece.slot.test or len(cells) <= 1
