"""Rebuilds a submission: the student's own cells in the student's order, and the locked ones as issued."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from grader._judge.job import Note
from grader._judge.repair.locating import Located
from grader._judge.repair.reading import Cell, rows, table
from grader._judge.repair.template import IssuedCell, Template, defined_names, without_spacing


@dataclass(frozen=True, eq=False)
class RepairedCell:
    """A cell of the repaired notebook. One that the student added has no slot; one that was put back, no `found`."""

    kind: str
    source: str
    slot: IssuedCell | None
    found: Cell | None

    @property
    def lost(self) -> bool:
        """An answer cell that was not found in the submission."""
        return self.slot is not None and self.slot.answer and self.found is None

    @property
    def locked(self) -> bool:
        return self.slot is not None and self.slot.locked

    @property
    def as_issued(self) -> bool:
        return self.slot is not None and (self.slot.locked or self.slot.untouched(self.source))

    @cached_property
    def runs(self) -> bool:
        """Whether the cell is run. A stub that was put back is not, since it could undo an answer elsewhere."""
        if self.kind != "code" or self.lost or not self.source.strip():
            return False
        if self.found is None or self.locked:
            return True
        return "skip-execution" not in rows(table(self.found.raw.get("metadata")).get("tags"))


@dataclass(frozen=True)
class Repaired:
    template: Template
    pieces: tuple[RepairedCell, ...]
    notes: tuple[Note, ...]

    def piece(self, slot: IssuedCell) -> RepairedCell:
        return next(piece for piece in self.pieces if piece.slot is slot)

    def unanswered(self, piece: RepairedCell) -> bool:
        """The stub is as issued, and nothing was written in a new cell under it, nor in prose above it."""
        if piece.slot is None or piece.found is None or piece.source != piece.slot.source:
            return False
        place = self.pieces.index(piece)
        below, above = _added_cells(self.pieces[place + 1 :]), _added_cells(reversed(self.pieces[:place]))
        near = [*below, *(other for other in above if other.kind != "code")]
        return not (self.template.complete and any(other.source.strip() for other in near))


def _added_cells(pieces: Iterable[RepairedCell]) -> list[RepairedCell]:
    """The student's own cells, up to the first issued one."""
    return list(takewhile(lambda piece: piece.slot is None, pieces))


def repair(found: Located, keep_edits: bool = False) -> Repaired:
    """With `keep_edits`, a locked cell that the student changed also stays, as a cell of their own."""
    pieces: list[RepairedCell] = []
    notes = [Note("found-by-content", {"count": str(len(found.by_content))})] if found.by_content else []
    if found.copies:
        notes.append(Note("copied", {"cells": _ids(list(found.copies.values()))}))
    for place, cell in enumerate(found.cells):
        pieces.extend(_pieces(found, place, cell, keep_edits))
    tracked = [(piece.slot, piece.found) for piece in pieces if piece.slot and piece.slot.id and piece.found]
    changed = {
        "retyped": [slot for slot, cell in tracked if slot.kind != cell.kind],
        "edited": [slot for slot, cell in tracked if _edited(slot, cell)],
        "restored": [slot for slot in found.open_slots() if slot.id and not slot.answer],
        "moved": _put_in_order(found.template, pieces),
    }
    notes.extend(Note(key, {"cells": _ids(slots)}) for key, slots in changed.items() if slots)
    return Repaired(found.template, tuple(pieces), tuple(notes))


def _ids(slots: list[IssuedCell]) -> str:
    ids = list(dict.fromkeys(slot.id for slot in slots if slot.id))
    return ", ".join(ids[:6]) + (", …" if len(ids) > 6 else "")


def _edited(slot: IssuedCell, cell: Cell) -> bool:
    if not slot.locked or slot.shown is None or cell.source == slot.shown:
        return False
    return (
        without_spacing(cell.source.removeprefix("# @title\n")) != slot.unspaced
    )  # Colab adds that line to a folded cell


def _pieces(found: Located, place: int, cell: Cell, keep_edits: bool) -> Iterator[RepairedCell]:
    slot = found.slots.get(place)
    if slot is None:
        original = found.copies.get(place)
        if original is None or not original.untouched(cell.source):
            yield RepairedCell(cell.kind, cell.source, None, cell)
    elif slot.locked:
        # First, so that its imports and helpers stay, and the issued values win.
        if keep_edits and slot.kind == "code" and _edited(slot, cell):
            yield RepairedCell(slot.kind, cell.source, None, cell)
        yield RepairedCell(slot.kind, slot.source, slot, cell)
        if keep_edits and slot.kind != "code" and _edited(slot, cell):  # an answer typed into its question
            issued = set(map(without_spacing, slot.source.splitlines()))
            if own := [
                line
                for line in cell.source.splitlines()
                if without_spacing(line) and without_spacing(line) not in issued
            ]:
                yield RepairedCell(slot.kind, "\n".join(own), None, cell)
    else:
        yield RepairedCell(slot.kind if slot.id else cell.kind, cell.source, slot, cell)


def _put_in_order(template: Template, pieces: list[RepairedCell]) -> list[IssuedCell]:
    """Puts back, in place, the tracked cells that are missing or stand where they cannot work. Returns the moved."""
    placed = {piece.slot: piece for piece in pieces if piece.slot}
    moved: list[IssuedCell] = []
    previous: RepairedCell | None = None
    for block in template.blocks:
        for index, slot in enumerate(block):
            piece = placed.get(slot)
            if piece is None or (slot.locked and slot.kind == "code"):
                earlier = [placed[other] for other in block[:index] if other.kind == "code"]
                later = [placed[other] for other in block[index + 1 :] if other.answer and other in placed]
                if piece is None or not _works_there(pieces, piece, earlier, later):
                    if piece is not None:
                        pieces.remove(piece)
                        moved.append(slot)
                    piece = placed[slot] = piece or RepairedCell(slot.kind, slot.source, slot, None)
                    pieces.insert(_place_for(pieces, slot, [*earlier, previous], later), piece)
            previous = piece
    return moved


def _works_there(
    pieces: list[RepairedCell], piece: RepairedCell, earlier: list[RepairedCell], later: list[RepairedCell]
) -> bool:
    here = pieces.index(piece)
    after = max(map(pieces.index, earlier), default=-1)
    if here < after or any(pieces.index(answer) < here for answer in later):
        return False
    # A test that was moved past another answer must not see that answer's values under its own names.
    between = [other for other in pieces[after + 1 : here] if earlier and other.slot and other.slot.answer]
    return not any(defined_names(other.source) & defined_names(own.source) for other in between for own in earlier)


def _place_for(
    pieces: list[RepairedCell], slot: IssuedCell, earlier: list[RepairedCell | None], later: list[RepairedCell]
) -> int:
    place = max((pieces.index(piece) + 1 for piece in earlier if piece), default=0)
    if slot.test or slot.answer:  # after the cells that the student added under the answer
        while place < len(pieces) and pieces[place].slot is None:
            place += 1
    return min([place, *map(pieces.index, later)])
