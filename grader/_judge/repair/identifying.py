"""Which submitted file is which issued notebook: by name, and failing that by content."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from grader._course.contents import CHECKPOINTS, CLUTTER, Files
from grader._judge.job import Job, Note
from grader._judge.repair.locating import Located, locate
from grader._judge.repair.reading import (
    MAX_VALUES,
    Notebook,
    Unreadable,
    count_values,
    looks_like_json,
    read_notebook,
    table,
)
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
    versions: tuple[Candidate, ...] = ()  # other files of this notebook, with other work in them


def identify(files: Files, templates: Sequence[Template]) -> list[Identified]:
    named = {f"{template.name}.ipynb": template for template in templates}
    names = [name for name, content in files.items() if _may_be_notebook(name, content)]
    if len(names) > MAX_NOTEBOOKS:
        note = Note("too-many-notebooks", {"limit": str(MAX_NOTEBOOKS)})
        return [Identified(template, None, reasons=(note,)) for template in templates]
    candidates: dict[str, list[Candidate]] = {template.name: [] for template in templates}
    strays: dict[str, Note] = {}
    room = 2 * MAX_VALUES  # for all the notebooks together, since all are kept in memory
    for name in names:
        try:
            room -= count_values(files[name]) if len(names) > 1 else 0
            if room < 0:
                raise Unreadable("too-many-outputs", file=name, limit=MAX_VALUES // 10**6)
            best = _best_fit(name, read_notebook(files[name], name), templates, named.get(name))
            candidates[best.found.template.name].append(best)
        except Unreadable as error:
            strays[name] = error.note
    if not any(candidates.values()) and not strays:
        strays[""] = Note("no-notebook", {"files": ", ".join(list(files)[:5]) or "-"})
    identified = []
    for template in templates:
        # A file that has the name of another notebook is not this one.
        possible = {name: note for name, note in strays.items() if named.get(name, template) is template}
        identified.append(_pick(template, candidates[template.name], possible))
    return identified


def other_files(job: Job, notebooks: Sequence[Identified]) -> Files:
    """What was handed in besides the notebooks that are marked, their other versions and their checkpoints."""
    known = {each.file for one in notebooks for each in (one.candidate, *one.versions) if each}
    known |= {_checkpoint_of(name) for name in known}
    return {name: content for name, content in {**job.files, **job.checkpoints}.items() if name not in known}


def checkpoints_of(checkpoints: Files, template: Template) -> Iterator[Candidate]:
    for name, content in list(checkpoints.items())[:MAX_NOTEBOOKS]:
        with suppress(Unreadable):
            yield _best_fit(name, read_notebook(content, name), [template], None)


def _checkpoint_of(name: str) -> str:
    path = PurePosixPath(name)
    return str(path.with_name(CHECKPOINTS) / f"{path.stem}-checkpoint{path.suffix}")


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
    """The file with the issued name counts, unless its answer cells are untouched and those of another are not."""
    expected = f"{template.name}.ipynb"
    if not candidates:
        return Identified(template, None, reasons=tuple(strays.values()))
    answered = [one for one in candidates if one.found.has_answers()]
    worked = answered or [one for one in candidates if one.found.own_text()] or candidates
    chosen = next((one for one in worked if one.file == expected), worked[0])
    repairs = list(_format_notes(template, chosen.notebook))
    reasons = [strays[expected]] if expected in strays else []
    if chosen.file != expected:
        if len({one.found.own_text() for one in worked}) > 1:
            files = ", ".join(one.file for one in worked)
            return Identified(template, None, reasons=(Note("several-versions", {"files": files}),))
        repairs.append(Note("renamed", {"file": chosen.file, "expected": expected}))
    if others := ", ".join(one.file for one in candidates if one is not chosen):
        repairs.append(Note("other-versions", {"file": chosen.file, "files": others}))
    if strays and not reasons and not chosen.found.own_text():  # the work may be in the file that was not read
        reasons.extend(strays.values())
    versions = [one for one in candidates if one is not chosen and one.found.own_text() != chosen.found.own_text()]
    return Identified(template, chosen, tuple(repairs), tuple(reasons), tuple(versions))


def _format_notes(template: Template, notebook: Notebook) -> list[Note]:
    issued = table(template.metadata.get("kernelspec")).get("name")
    used = table(notebook.metadata.get("kernelspec")).get("name")
    notes = [Note("old-format")] if notebook.version < 4 else []
    if isinstance(used, str) and issued and used not in (issued, "python", "python3"):
        notes.append(Note("other-kernel", {"kernel": ascii(used[:60])}))
    return notes
