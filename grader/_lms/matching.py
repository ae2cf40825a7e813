"""Deciding whose each hand-in is: by who the LMS says sent it, or else by the variant in its notebook."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from assignments.internal import InputError, carried_ids
from grader._course import issued
from grader._course.folder import Course
from grader._lms.downloads import unpacked
from grader._lms.sent_files import SentFile, SentFiles, without_copy_number
from grader._lms.systems.base import KnownStudents, Lms, Sender


@dataclass(frozen=True)
class Match:
    student: str
    sent: SentFiles
    notebooks: tuple[SentFile, ...]
    matched_by: str
    is_certain: bool
    issued_to: frozenset[str] = frozenset()  # other students, whose variants the notebooks have


@dataclass(frozen=True)
class Unplaced:
    file: str
    reason: str


@dataclass
class StudentMatcher:
    course: Course
    assignment: str
    participants: Mapping[str, str]  # from Moodle's worksheet
    unplaced: list[Unplaced] = field(default_factory=list)

    @cached_property
    def _known(self) -> KnownStudents:
        return KnownStudents(self.course, self.participants)

    @cached_property
    def _owners(self) -> dict[str, str]:
        return issued.owners(self.course.root, self.assignment)

    @cached_property
    def _other_assignments(self) -> dict[str, str]:
        others = (name for name in issued.released(self.course.root) if name != self.assignment)
        return {variant: name for name in others for variant in issued.owners(self.course.root, name)}

    def student_named(self, name: str) -> str | None:
        """The student whose id is a file's or folder's whole name, or all that follows `<assignment>-`."""
        bare = without_copy_number(name)
        return self.course.directory.first(("id", bare), ("id", bare.removeprefix(f"{self.assignment}-")))

    def match(self, all_sent: Iterable[SentFiles]) -> list[Match]:
        """Where two senders seem to be one student, only a certain match is believed."""
        matches = [match for sent in all_sent for match in self._matches(self._with_zips_opened(sent))]
        senders: dict[str, set[object]] = defaultdict(set)
        for match in matches:
            senders[match.student].add(_sender_key(match.sent))
        certain = {(match.student, _sender_key(match.sent)) for match in matches if match.is_certain}
        believed = []
        for match in matches:
            if (match.student, _sender_key(match.sent)) in certain or len(senders[match.student]) == 1:
                believed.append(match)
            else:
                cause = f"it has the {match.matched_by} of {match.student}, for whom there is another hand-in"
                self._refuse(match.sent, f"{cause}. {_advice(match.sent)}")
        return believed

    def _with_zips_opened(self, sent: SentFiles) -> SentFiles:
        """A student's zips are opened only if they sent no notebook outside them."""
        if any(file.is_notebook for file in sent.files):
            return sent
        return replace(sent, files=tuple(inner for file in sent.files for inner in self._opened(file)))

    def _opened(self, file: SentFile) -> list[SentFile]:
        try:
            entries = unpacked(file.entry) if file.name.suffix.lower() == ".zip" else ()
        except InputError as error:
            self.unplaced.append(Unplaced(str(file.entry.path), str(error)))
            entries = ()
        folder = file.entry.path.parent
        return [replace(file, entry=entry, name=entry.path.relative_to(folder)) for entry in entries] or [file]

    def _matches(self, sent: SentFiles) -> list[Match]:
        notebooks, other_assignments = self._notebooks(sent)
        owners = frozenset(owner for found in notebooks.values() for owner in found)
        sender = self._sender(sent)
        if not notebooks and other_assignments:
            return self._refuse(sent, f"it is a notebook of {min(other_assignments)}, not of {self.assignment}")
        if not notebooks and not (sender and sent.lms):
            return self._refuse(sent, "no notebook")
        if sender is None:
            return self._by_variant(sent, tuple(notebooks), owners)
        if own := tuple(file for file, found in notebooks.items() if sender.student in found):
            return [Match(sender.student, sent, own, sender.matched_by, is_certain=True)]
        return [Match(sender.student, sent, tuple(notebooks), sender.matched_by, sender.is_certain, owners)]

    def _by_variant(self, sent: SentFiles, notebooks: tuple[SentFile, ...], owners: frozenset[str]) -> list[Match]:
        if len(owners) > 1 and sent.origin == "canvas" and len(sent.files) > 1:
            # Names like hw_2027_03_ana.ipynb only look like Canvas's.
            return [match for file in sent.files for match in self._matches(SentFiles.loose(file.entry))]
        if not owners:
            return self._refuse(sent, f"it has no student's variant id. {_advice(sent)}")
        if len(owners) > 1:
            return self._refuse(sent, f"it has the variants of {', '.join(sorted(owners))}. {_advice(sent)}")
        (owner,) = owners
        student = self.course.everyone.get(owner)
        if sent.lms and student and sent.lms.is_someone_else(self._known, student, sent.named):
            cause = f"it has the variant of {owner}, but came from another {sent.lms.name} user"
            return self._refuse(sent, f"{cause}. {_advice(sent)}")
        return [Match(owner, sent, notebooks, "variant", is_certain=False)]

    def _notebooks(self, sent: SentFiles) -> tuple[dict[SentFile, set[str]], set[str]]:
        """The notebooks that may be this assignment's, each with whom it was issued to; and the other assignments."""
        ours, unknown, other_assignments = {}, {}, set[str]()
        for file in (file for file in sent.files if file.is_notebook):
            # Dropping NULs reads the ids of a notebook saved as UTF-16 too.
            ids = carried_ids(file.entry.read().replace(b"\0", b"").decode("latin-1"))
            if owners := {self._owners[id_] for id_ in ids if id_ in self._owners}:
                ours[file] = owners
            elif others := {self._other_assignments[id_] for id_ in ids if id_ in self._other_assignments}:
                other_assignments |= others
            else:
                unknown[file] = set[str]()
        return ours or unknown, other_assignments

    def _sender(self, sent: SentFiles) -> Sender | None:
        if sent.lms:
            return sent.lms.sender(self._known, sent.named)
        student = self.student_named(sent.named.sender)
        return Sender(student, "student id") if student else None

    def _refuse(self, sent: SentFiles, reason: str) -> list[Match]:
        self.unplaced.append(Unplaced(str(sent.place), reason))
        return []


def _sender_key(sent: SentFiles) -> object:
    """Loose files have no sender, so those of one student count as versions."""
    return None if sent.origin == "file" else (sent.origin, sent.named.sender)


def _advice(sent: SentFiles) -> str:
    return (sent.lms or Lms()).unknown_sender_advice
