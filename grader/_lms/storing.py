"""Choosing among what one student sent in a download, and storing it as their hand-in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from assignments.internal import InputError
from grader._course import handins, issued
from grader._course.folder import Course
from grader._course.timestamps import TIMESTAMP, read_timestamp
from grader._judge.repair.reading import Notebook, Unreadable, as_notebook, read_notebook
from grader._lms.downloads import MAX_FILE_BYTES
from grader._lms.matching import Match
from grader._lms.participants import Participants
from grader._lms.sent_files import SentFile, commit_time, copy_number

MAX_HANDIN_BYTES = 2 * MAX_FILE_BYTES
NOT_CHOSEN = "not-chosen"
_NO_TIME = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Collected:
    student: str
    file: str
    outcome: handins.Effect
    when: datetime | None
    matched_by: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Candidate:
    """One notebook that could be the hand-in; or, with none, all the files as they came."""

    match: Match
    notebook: SentFile | None

    @property
    def path(self) -> str:
        return str(self.notebook.entry.path if self.notebook else self.match.sent.place)


@dataclass(frozen=True)
class Collector:
    course: Course
    assignment: str
    path: Path
    participants: Participants
    worksheet_times: Mapping[str, datetime]  # by participant id

    def store(self, student: str, matches: Sequence[Match]) -> Collected:
        *others, chosen = self._candidates(student, matches)
        match, files = chosen.match, self._files(chosen)
        before = handins.versions(self.course, student, self.assignment)
        # A version that has since been replaced must not come back as new because of what came with it.
        if handins.version_digest(files) not in {version.digest for version in before[:-1]}:
            not_superseded = [each for each in matches if self._attempt_time(each) >= self._attempt_time(match)]
            files = self._files(chosen, not_superseded)
        digest = handins.version_digest(files)
        if not match.notebooks and before and before[-1].digest != digest:
            raise InputError(f"no notebook, so the earlier hand-in of {student} stays")
        if all(version.digest != digest for version in before):
            for other in others:
                # The history is ordered by time, so a later attempt that has no work would displace the chosen one.
                if self._attempt_time(other.match) <= self._attempt_time(match):
                    self._store(other, self._files(other))
        receipt = self._store(chosen, files)
        notes = _notes(chosen, others, receipt, before[-1].when if before else None)
        if match.sent.origin == "moodle":
            sender = match.sent.named.sender
            if (guessed := self.participants.inferred.get(sender, student)) != student:
                notes.append(f"an earlier collect filed this sender's notebook under {guessed}: check that one too")
            if not match.is_certain:
                self.participants.inferred[sender] = student
        if not self.course.includes(student):
            notes.append("withdrawn, so this is kept and not graded")
        outcome = "new" if others and not before else receipt.outcome
        return Collected(student, chosen.path, outcome, receipt.version.when, match.matched_by, tuple(notes))

    def _candidates(self, student: str, matches: Sequence[Match]) -> list[_Candidate]:
        """The versions in this download, the best last. Another tool's assignment may have several notebooks."""
        if not issued.plan_path(self.course.root, self.assignment).exists():
            whole = [_Candidate(match, None) for match in matches]
            return sorted(whole, key=lambda each: (bool(each.match.notebooks), self._attempt_time(each.match)))
        found = [_Candidate(match, notebook) for match in matches for notebook in match.notebooks or (None,)]
        if len(found) == 1:
            return found
        handout = issued.read_issued(self.course.root, self.assignment, student)
        untouched = _sources(as_notebook(handout.notebook, self.assignment)) if handout else set()
        return sorted(found, key=lambda candidate: self._rank(candidate, untouched))

    def _rank(self, candidate: _Candidate, untouched: set[str]) -> tuple[object, ...]:
        match, notebook = candidate.match, candidate.notebook
        if notebook is None:
            return ()
        try:
            changed_cells = len(_sources(read_notebook(notebook.entry.read(), str(notebook.name))) - untouched)
        except Unreadable:
            changed_cells = 1  # grade says what is wrong with it
        is_what_ci_checks = match.sent.origin == "repository" and str(notebook.name) == f"{self.assignment}.ipynb"
        return (
            changed_cells > 0,
            match.matched_by != "variant",
            is_what_ci_checks,
            self._attempt_time(match),
            notebook.serial or 0,
            copy_number(notebook.name),
            notebook.entry.modified,
            changed_cells,
            notebook.entry.path,
        )

    def _attempt_time(self, match: Match) -> datetime:
        when = match.sent.named.when
        return self.course.moment(when) if when else _NO_TIME

    def _files(self, candidate: _Candidate, matches: Sequence[Match] = ()) -> dict[str, bytes]:
        """The notebook under the assignment's name, with what lies beside it; or else the files as they came.

        The rest of the work in `matches` is kept too, under other names, so that `grade` can see what was not chosen.
        """
        sent, notebook = candidate.match.sent, candidate.notebook
        if notebook:
            beside = [file for file in _work_in(candidate.match) if not file.is_notebook]
            named = _within(beside, notebook.name.parent) | {f"{self.assignment}.ipynb": notebook}
            kept = {file.entry.path for file in named.values()}
            rest = [file for match in matches for file in _work_in(match) if file.entry.path not in kept]
            for file in sorted(rest, key=lambda file: file.entry.path):
                name = f"{NOT_CHOSEN}-{file.name.name}"
                if name in named:
                    name = f"{NOT_CHOSEN}-{len(named)}-{file.name.name}"
                named[name] = file
        else:
            named = _within(sent.files, PurePosixPath(self.assignment)) or _within(sent.files, PurePosixPath())
        if sum(file.entry.size for file in named.values()) > MAX_HANDIN_BYTES:
            raise InputError(f"over {MAX_HANDIN_BYTES // 10**6} MB in all. Collect the notebook alone")
        return {name.replace(":", "_"): file.entry.read() for name, file in named.items()}

    def _store(self, candidate: _Candidate, files: dict[str, bytes]) -> handins.StoredVersion:
        student, sent = candidate.match.student, candidate.match.sent
        counted = [candidate.notebook] if candidate.notebook else sent.files
        serial = max((file.serial for file in counted if file.serial), default=None)
        when = self._time(candidate, files)
        return handins.store_handin(
            self.course, student, self.assignment, files, when, sent.origin, serial=serial, bulk=True
        )

    def _time(self, candidate: _Candidate, files: dict[str, bytes]) -> datetime | None:
        sent = candidate.match.sent
        if sent.origin == "moodle":
            listed = self.worksheet_times.get(sent.named.sender)
            return self.participants.time_of(sent.named.sender, handins.version_digest(files), listed)
        if sent.origin == "repository":
            notebooks = [candidate.notebook] if candidate.notebook else candidate.match.notebooks
            scripts = [file for file in sent.files if file.name.suffix == ".py"]
            return commit_time(self.path / sent.place, [str(file.name) for file in (*notebooks, *scripts)][:1000])
        if sent.origin == "folder":  # as `nbgrader collect` leaves it
            return read_timestamp(files.get(TIMESTAMP, b""))
        return sent.named.when


def _notes(
    chosen: _Candidate, others: Sequence[_Candidate], receipt: handins.StoredVersion, earlier_time: datetime | None
) -> list[str]:
    """What the instructor should check about a hand-in."""
    sent, when = chosen.match.sent, receipt.version.when
    notes = [f"the notebook was issued to {owner}, so grade will hold it" for owner in sorted(chosen.match.issued_to)]
    if others:
        notes.append(f"chosen over {', '.join(other.path for other in others)}")
    if not chosen.match.notebooks:
        notes.append("no notebook among the files")
    if any(file.late for file in sent.files):
        notes.append("Canvas says late but gives no time, so Gabarito takes nothing off")
    if sent.named.attempt and not when:
        notes.append(f"the time {sent.named.attempt!r} cannot be read: download it again in English")
    if receipt.outcome == "replaced" and earlier_time:
        if not when:
            notes.append("this has no time, and replaces a version that had one: is it really the later?")
        elif earlier_time == when and sent.origin == "moodle":
            notes.append("the files changed but the worksheet's time did not: download both again")
    return notes


def _work_in(match: Match) -> list[SentFile]:
    """A repository also holds its README and workflows, and perhaps other assignments. Those are left out."""
    if match.sent.origin != "repository":
        return list(match.sent.files)
    documents = [file for file in match.sent.files if file.name.suffix in (".py", ".md", ".pdf", ".docx")]
    return [*match.notebooks, *(file for file in documents if file.name.stem.lower() != "readme")]


def _within(files: Sequence[SentFile], folder: PurePosixPath) -> dict[str, SentFile]:
    inside = sorted((file for file in files if file.name.is_relative_to(folder)), key=lambda file: file.serial or 0)
    return {str(file.name.relative_to(folder)): file for file in inside}


def _sources(notebook: Notebook) -> set[str]:
    return {cell.source for cell in notebook.cells} - {""}
