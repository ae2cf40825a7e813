"""Which submitted file is which issued notebook: by name, and failing that by content."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader._course.folders import CLUTTER, Files
from grader._judge.job import Note
from grader._judge.repair.locating import Located, locate
from grader._judge.repair.reading import Notebook, Unreadable, looks_like_json, read_notebook, table
from grader._judge.repair.template import Template

RECOGNISED = 0.5  # the share of the issued cells that a file under another name must have
MAX_NOTEBOOKS = 100


@dataclass(frozen=True)
class Candidate:
    file: str
    notebook: Notebook
    found: Located


@dataclass(frozen=True)
class Identified:
    """With neither a candidate nor a reason, the notebook was simply not handed in."""

    template: Template
    candidate: Candidate | None
    repairs: tuple[Note, ...] = ()
    reasons: tuple[Note, ...] = ()


def identify(files: Files, templates: Sequence[Template]) -> list[Identified]:
    named = {f"{template.name}.ipynb": template for template in templates}
    names = [name for name, content in files.items() if _may_be_notebook(name, content)]
    if len(names) > MAX_NOTEBOOKS:
        note = Note("too-many-notebooks", {"limit": str(MAX_NOTEBOOKS)})
        return [Identified(template, None, reasons=(note,)) for template in templates]
    candidates: dict[str, list[Candidate]] = {template.name: [] for template in templates}
    strays: dict[str, Note] = {}
    for name in names:
        try:
            best = _best_fit(name, read_notebook(files[name], name), templates, named.get(name))
            candidates[best.found.template.name].append(best)
        except Unreadable as error:
            strays[name] = error.note
    if not any(candidates.values()) and not strays:
        strays[""] = Note("no-notebook", {"files": ", ".join(list(files)[:5]) or "-"})
    return [
        _pick(
            template,
            candidates[template.name],
            {n: note for n, note in strays.items() if named.get(n, template) is template},
        )
        for template in templates
    ]


def _may_be_notebook(name: str, content: bytes) -> bool:
    path = PurePosixPath(name)
    if path.name.startswith("._") or any(part in CLUTTER for part in path.parts):
        return False
    return path.suffix.lower() == ".ipynb" or (looks_like_json(content) and b'"cell_type"' in content[:100_000])


def _best_fit(name: str, notebook: Notebook, templates: Sequence[Template], named: Template | None) -> Candidate:
    own = locate(named, notebook.cells) if named else None
    if own and own.likeness == 1:
        return Candidate(name, notebook, own)
    fits = [own] if own else []
    fits += [locate(template, notebook.cells) for template in templates if template is not named]
    best = max(fits, key=lambda found: found.likeness)
    if best.likeness >= RECOGNISED and (own is None or own.likeness < RECOGNISED):
        return Candidate(name, notebook, best)
    if own and any(cell.source.strip() for cell in notebook.cells):
        return Candidate(name, notebook, own)
    raise Unreadable("not-recognised" if notebook.cells else "empty-file", file=name)


def _pick(template: Template, candidates: list[Candidate], strays: dict[str, Note]) -> Identified:
    """The file with the issued name counts, unless it is untouched and another has been worked on."""
    expected = f"{template.name}.ipynb"
    if not candidates:
        return Identified(template, None, reasons=tuple(strays.values()))
    worked = candidates if len(candidates) == 1 else [one for one in candidates if one.found.answers()] or candidates
    chosen = next((one for one in worked if one.file == expected), worked[0])
    repairs = list(_oddities(template, chosen.notebook))
    reasons = [strays[expected]] if expected in strays else []
    if chosen.file != expected:
        if len({one.found.answers() for one in worked}) > 1:
            files = ", ".join(one.file for one in worked)
            return Identified(template, None, reasons=(Note("several-versions", {"files": files}),))
        repairs.append(Note("renamed", {"file": chosen.file, "expected": expected}))
    if others := ", ".join(one.file for one in candidates if one is not chosen):
        repairs.append(Note("other-versions", {"file": chosen.file, "files": others}))
    if strays and not reasons and not chosen.found.answers():  # the work may be in the file that was not read
        reasons.extend(strays.values())
    return Identified(template, chosen, tuple(repairs), tuple(reasons))


def _oddities(template: Template, notebook: Notebook) -> list[Note]:
    issued, used = (table(source.metadata.get("kernelspec")).get("name") for source in (template, notebook))
    notes = [Note("old-format")] if notebook.version < 4 else []
    if isinstance(used, str) and issued and used not in (issued, "python", "python3"):
        notes.append(Note("other-kernel", {"kernel": ascii(used[:60])}))
    return notes
