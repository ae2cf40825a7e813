"""`collect`: from a download to `submitted/`."""

import glob
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from assignments.internal import InputError
from grader._course import handins, issued
from grader._course.folder import Course
from grader._course.timestamps import TIMESTAMP, read_timestamp
from grader._homework.assignment import assignment_names
from grader._judge.repair.reading import Notebook, Unreadable, as_notebook, read_notebook
from grader._lms.downloads import MAX_FILE_BYTES, open_download
from grader._lms.moodle import Participants, read_worksheet, submission_times
from grader._lms.parcels import Item, commit_time, copy_number, parcels
from grader._lms.people import read_people
from grader._lms.placing import Placed, Placer, Unplaced

MAX_HANDIN_BYTES = 2 * MAX_FILE_BYTES
NOT_CHOSEN = "not-chosen"


@dataclass(frozen=True)
class Collected:
    student: str
    file: str
    outcome: handins.Outcome
    when: datetime | None
    matched_by: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Collection:
    collected: tuple[Collected, ...]
    unplaced: tuple[Unplaced, ...]
    missing: tuple[str, ...]  # students who have handed nothing in, here or before
    worksheet: Path | None


def collect(course: Course, assignment: str, path: Path, worksheet: Path | None = None) -> Collection:
    """Nothing is stored until the whole download has been read and accepted."""
    names = assignment_names(course)
    if assignment not in names and not course.paths.folder("source", ".", assignment).is_dir():
        raise InputError(f"{assignment} has not been released. This course has: {', '.join(names) or 'nothing yet'}.")
    if course.root.is_relative_to(path.resolve()):
        raise InputError(f"{path} holds the course itself, solutions and all. Give a folder with just the hand-ins.")
    known, times = Participants.load(course, assignment), {}
    if worksheet := worksheet or _worksheet_beside(path):
        listing = read_worksheet(worksheet)
        known.learn(course, assignment, listing)
        times = submission_times(course, listing)
    placer = Placer(course, assignment, known.students)
    collector = _Collector(course, assignment, path, known, times)
    with open_download(path) as download:
        if not download.entries and not download.skipped:
            raise InputError(f"{path} holds no files.")
        claims: dict[str, list[Placed]] = defaultdict(list)
        for placed in placer.place(parcels(download, lambda name: placer.named(name) is not None)):
            claims[placed.student].append(placed)
        for item in (item for found in claims.values() for placed in found for item in placed.parcel.items):
            if path.is_file() and not item.is_notebook:
                item.entry.read()  # finds damage; placing has read the notebooks
        unplaced = [*(Unplaced(*skipped) for skipped in download.skipped), *placer.unplaced]
        collected = []
        for student in sorted(claims):
            try:
                collected.append(collector.store(student, claims[student]))
            except InputError as error:
                unplaced.append(Unplaced(str(claims[student][0].parcel.place), str(error)))
    known.save(course, assignment)
    missing = tuple(student for student in course.roster if not course.submitted(student, assignment).exists())
    for participant in sorted(times):
        if (student := known.students.get(participant, "")) in missing:
            unplaced.append(Unplaced(str(worksheet), f"it says that {student} handed in, but nothing was collected"))
    return Collection(tuple(collected), tuple(unplaced), missing, worksheet)


def _worksheet_beside(path: Path) -> Path | None:
    """Moodle names the two downloads `<course>-<assignment>-<n>.zip` and `Grades-<the same>.csv`."""
    stem = glob.escape(path.name.removesuffix(".zip"))
    for pattern in (f"{stem}.csv", f"*-{stem}.csv") if path.is_dir() or path.suffix == ".zip" else ():
        try:
            found = [sheet for sheet in sorted(path.parent.glob(pattern)) if read_people(sheet).is_worksheet]
        except InputError as error:
            raise InputError(f"{error} If it is not this download's worksheet, rename it.") from error
        if len(found) > 1:
            raise InputError(f"{found[0]} and {found[1]} could both be the worksheet. Choose with --worksheet FILE.")
        if found:
            return found[0]
    return None


@dataclass(frozen=True)
class _Collector:
    course: Course
    assignment: str
    path: Path
    known: Participants
    times: Mapping[str, datetime]  # by participant id

    def store(self, student: str, claims: Sequence[Placed]) -> Collected:
        *others, (placed, notebook) = self._candidates(student, claims)
        parcel, files = placed.parcel, self._files(placed, notebook)
        before = handins.versions(self.course, student, self.assignment)
        # A version that has since been replaced must not come back as new because of what came with it.
        if all(version.digest != handins.version_digest(files) for version in before[:-1]):
            files = self._files(placed, notebook, claims)
        if not placed.notebooks and before and before[-1].digest != handins.version_digest(files):
            raise InputError(f"no notebook, so the earlier hand-in of {student} stays")
        notes = [f"the notebook was issued to {owner}, so grade will hold it" for owner in sorted(placed.issued_to)]
        if others:
            names = ", ".join(str(item.entry.path if item else other.parcel.place) for other, item in others)
            notes.append(f"chosen over {names}")
        if all(version.digest != handins.version_digest(files) for version in before):
            for other in others:
                self._store(*other, self._files(*other))
        receipt = self._store(placed, notebook, files)
        when = receipt.version.when
        if not placed.notebooks:
            notes.append("no notebook among the files")
        if any(item.late for item in parcel.items):
            notes.append("Canvas says late but gives no time, so Gabarito takes nothing off")
        if receipt.outcome == "replaced" and before and before[-1].when:
            if not when:
                notes.append("this has no time, and replaces a version that had one: is it really the later?")
            elif before[-1].when == when and parcel.origin == "moodle":
                notes.append("the files changed but the worksheet's time did not: download both again")
        if parcel.origin == "moodle":
            if (guessed := self.known.inferred.get(parcel.sender, student)) != student:
                notes.append(f"an earlier collect filed this sender's notebook under {guessed}: check that one too")
            if not placed.by_id:
                self.known.inferred[parcel.sender] = student
        matched_by = {"moodle": "Moodle id", "canvas": "Canvas id"}.get(parcel.origin, "student id")
        file = str(notebook.entry.path if notebook else parcel.place)
        outcome = receipt.outcome if before or not others else "new"
        return Collected(student, file, outcome, when, matched_by if placed.by_id else "variant", tuple(notes))

    def _candidates(self, student: str, claims: Sequence[Placed]) -> list[tuple[Placed, Item | None]]:
        """The versions in this download, the latest last. Another tool's assignment may have several notebooks."""
        if not issued.plan_path(self.course.root, self.assignment).exists():
            return [(placed, None) for placed in claims]
        found = [(placed, notebook) for placed in claims for notebook in placed.notebooks or (None,)]
        if len(found) == 1:
            return found
        handout = issued.read_issued(self.course.root, self.assignment, student)
        untouched = _sources(as_notebook(handout.notebook, self.assignment)) if handout else set()

        def rank(candidate: tuple[Placed, Item | None]) -> tuple[object, ...]:
            placed, item = candidate
            if item is None:
                return ()
            try:
                work = len(_sources(read_notebook(item.entry.read(), str(item.name))) - untouched)
            except Unreadable:
                work = 1  # grade says what is wrong with it
            checked = placed.parcel.origin == "repository" and str(item.name) == f"{self.assignment}.ipynb"
            latest = (item.serial or 0, copy_number(item.name), item.entry.modified)
            return work > 0, placed.by_id, checked, latest, work, item.entry.path

        return sorted(found, key=rank)

    def _files(self, placed: Placed, notebook: Item | None, claims: Sequence[Placed] = ()) -> dict[str, bytes]:
        """The notebook under the assignment's name, with what lies beside it; or else the parcel as it came.

        The rest of the work in `claims` is kept too, under other names, so that `grade` can see what was not chosen.
        """
        items = placed.parcel.items
        if notebook:
            beside = [item for item in _work_in(placed) if not item.is_notebook]
            named = _within(beside, notebook.name.parent) | {f"{self.assignment}.ipynb": notebook}
        else:
            named = _within(items, PurePosixPath(self.assignment)) or _within(items, PurePosixPath())
        if notebook:
            kept = {item.entry.path for item in named.values()}
            rest = [item for claim in claims for item in _work_in(claim) if item.entry.path not in kept]
            for item in sorted(rest, key=lambda item: item.entry.path):
                name = f"{NOT_CHOSEN}-{item.name.name}"
                named[f"{NOT_CHOSEN}-{len(named)}-{item.name.name}" if name in named else name] = item
        if sum(item.entry.size for item in named.values()) > MAX_HANDIN_BYTES:
            raise InputError(f"over {MAX_HANDIN_BYTES // 10**6} MB in all. Collect the notebook alone")
        return {name.replace(":", "_"): item.entry.read() for name, item in named.items()}

    def _store(self, placed: Placed, notebook: Item | None, files: dict[str, bytes]) -> handins.Receipt:
        parcel, when = placed.parcel, None
        if parcel.origin == "moodle":
            when = self.known.time_of(parcel.sender, handins.version_digest(files), self.times.get(parcel.sender))
        elif parcel.origin == "repository":
            work = [notebook] if notebook else placed.notebooks
            scripts = [item for item in parcel.items if item.name.suffix == ".py"]
            when = commit_time(self.path / parcel.place, [str(item.name) for item in (*work, *scripts)][:1000])
        elif parcel.origin == "folder":  # as `nbgrader collect` leaves it
            when = read_timestamp(files.get(TIMESTAMP, b""))
        serial = max((item.serial for item in ([notebook] if notebook else parcel.items) if item.serial), default=None)
        return handins.store_handin(
            self.course, placed.student, self.assignment, files, when, parcel.origin, serial=serial, bulk=True
        )


def _work_in(placed: Placed) -> list[Item]:
    """A repository also holds its own upkeep, and perhaps other assignments."""
    if placed.parcel.origin != "repository":
        return list(placed.parcel.items)
    documents = [item for item in placed.parcel.items if item.name.suffix in (".py", ".md", ".pdf", ".docx")]
    return [*placed.notebooks, *(item for item in documents if item.name.stem.lower() != "readme")]


def _within(items: Sequence[Item], folder: PurePosixPath) -> dict[str, Item]:
    inside = sorted((item for item in items if item.name.is_relative_to(folder)), key=lambda item: item.serial or 0)
    return {str(item.name.relative_to(folder)): item for item in inside}


def _sources(notebook: Notebook) -> set[str]:
    return {cell.source for cell in notebook.cells} - {""}
