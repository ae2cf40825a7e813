"""Deciding whose each parcel is: by the id that the LMS gave it, or else by the variant in its notebook."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from assignments.internal import InputError, carried_ids
from grader._course import issued
from grader._course.folder import Course
from grader._lms.downloads import unpacked
from grader._lms.parcels import Item, Parcel, without_copy_number


@dataclass(frozen=True)
class Placed:
    student: str
    parcel: Parcel
    notebooks: tuple[Item, ...]
    by_id: bool  # if not, by variant
    issued_to: frozenset[str]


@dataclass(frozen=True)
class Unplaced:
    file: str
    reason: str


@dataclass
class Placer:
    course: Course
    assignment: str
    participants: Mapping[str, str]  # from Moodle's worksheet
    unplaced: list[Unplaced] = field(default_factory=list)

    @cached_property
    def _owners(self) -> dict[str, str]:
        return issued.owners(self.course.root, self.assignment)

    @cached_property
    def _other_assignments(self) -> dict[str, str]:
        others = (name for name in issued.released(self.course.root) if name != self.assignment)
        return {variant: name for name in others for variant in issued.owners(self.course.root, name)}

    @cached_property
    def _in_worksheet(self) -> frozenset[str]:
        return frozenset(self.participants.values())

    def named(self, name: str) -> str | None:
        """The student whose id is a file's or folder's whole name, or all that follows `<assignment>-`."""
        bare = without_copy_number(name)
        return self.course.directory.first(("id", bare), ("id", bare.removeprefix(f"{self.assignment}-")))

    def place(self, parcels: Iterable[Parcel]) -> list[Placed]:
        """Where two senders have one student's variant and no id tells them apart, neither is believed."""
        claims = [placed for parcel in parcels for placed in self._claims(self._opened(parcel))]
        senders = Counter(student for student, _ in {(claim.student, _sender_key(claim)) for claim in claims})
        believed = []
        for claim in claims:
            if claim.by_id or senders[claim.student] == 1:
                believed.append(claim)
            else:
                reason = f"it has the variant of {claim.student}, for whom there is another hand-in"
                self._refuse(claim.parcel, f"{reason}. {_advice(claim.parcel)}")
        return believed

    def _opened(self, parcel: Parcel) -> Parcel:
        """With the zips opened, if the notebook can only be inside one."""
        if any(item.is_notebook for item in parcel.items):
            return parcel
        items: list[Item] = []
        for item in parcel.items:
            try:
                inner = unpacked(item.entry) if item.name.suffix.lower() == ".zip" else None
            except InputError as error:
                self.unplaced.append(Unplaced(str(item.entry.path), str(error)))
                inner = None
            folder = item.entry.path.parent
            items += [replace(item, entry=e, name=e.path.relative_to(folder)) for e in inner] if inner else [item]
        return replace(parcel, items=tuple(items))

    def _claims(self, parcel: Parcel) -> list[Placed]:
        notebooks, others = self._notebooks(parcel)
        owners = frozenset(owner for found in notebooks.values() for owner in found)
        sender = self._sender(parcel)
        if not notebooks and others:
            return self._refuse(parcel, f"it is a notebook of {min(others)}, not of {self.assignment}")
        if not notebooks and not (sender and parcel.origin in ("moodle", "canvas")):
            return self._refuse(parcel, "no notebook")
        if sender:
            own = tuple(item for item, found in notebooks.items() if sender in found)
            return [Placed(sender, parcel, own or tuple(notebooks), True, frozenset() if own else owners)]
        if len(owners) > 1 and parcel.origin == "canvas" and len(parcel.items) > 1:
            # Names like hw_2027_03_ana.ipynb only look like Canvas's.
            singles = (Parcel("file", item.entry.path.stem, item.entry.path, (item,)) for item in parcel.items)
            return [placed for single in singles for placed in self._claims(single)]
        if len(owners) != 1:
            cause = (
                f"it has the variants of {', '.join(sorted(owners))}" if owners else "it has no student's variant id"
            )
            return self._refuse(parcel, f"{cause}. {_advice(parcel)}")
        (owner,) = owners
        if self._has_another_id(owner, parcel):
            cause = f"it has the variant of {owner}, but came from another {parcel.origin.title()} user"
            return self._refuse(parcel, f"{cause}. {_advice(parcel)}")
        return [Placed(owner, parcel, tuple(notebooks), False, frozenset())]

    def _notebooks(self, parcel: Parcel) -> tuple[dict[Item, set[str]], set[str]]:
        """The notebooks that may be this assignment's, each with whom it was issued to; and the other assignments."""
        notebooks, others = {}, set()
        for item in (item for item in parcel.items if item.is_notebook):
            # Dropping NULs reads the ids of a notebook saved as UTF-16 too.
            ids = carried_ids(item.entry.read().replace(b"\0", b"").decode("latin-1"))
            owners = {self._owners[id_] for id_ in ids if id_ in self._owners}
            elsewhere = set() if owners else {self._other_assignments.get(id_, "") for id_ in ids} - {""}
            others |= elsewhere
            if not elsewhere:
                notebooks[item] = owners
        return {item: owners for item, owners in notebooks.items() if owners} or notebooks, others

    def _sender(self, parcel: Parcel) -> str | None:
        if parcel.origin == "moodle":
            return self.participants.get(parcel.sender) or self.course.directory.find("moodle", parcel.sender)
        if parcel.origin == "canvas":
            return self.course.directory.find("canvas", parcel.sender)
        return self.named(parcel.sender)

    def _has_another_id(self, student: str, parcel: Parcel) -> bool:
        if parcel.origin == "moodle":
            return student in self._in_worksheet
        return parcel.origin == "canvas" and student in self._in_canvas

    @cached_property
    def _in_canvas(self) -> frozenset[str]:
        return frozenset(student.id for student in self.course.roster.values() if "canvas" in student.lms_ids)

    def _refuse(self, parcel: Parcel, reason: str) -> list[Placed]:
        self.unplaced.append(Unplaced(str(parcel.place), reason))
        return []


def _sender_key(claim: Placed) -> object:
    """Loose files have no sender, so those of one student count as versions."""
    return None if claim.parcel.origin == "file" else (claim.parcel.origin, claim.parcel.sender)


def _advice(parcel: Parcel) -> str:
    if parcel.origin == "moodle":
        return "Give a new grading worksheet with --worksheet, and check that the sender is on the roster"
    if parcel.origin == "canvas":
        return "Import Canvas's gradebook export as the roster, or collect the file renamed to STUDENT_ID.ipynb"
    return "Rename it to the student's id and collect again"
