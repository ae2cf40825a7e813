"""Which submitted cell is which issued cell: by id while there is one, then by content, then by place."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from assignments.internal import marked_ids
from grader._judge.repair.reading import Cell
from grader._judge.repair.template import IssuedCell, Template, defined_names, without_spacing

ALIKE = 0.6  # the share of lines that an edited cell has in common with the issued one


@dataclass
class Located:
    """Cells are named by their place in the submission."""

    template: Template
    cells: Sequence[Cell]
    places: dict[IssuedCell, int] = field(default_factory=dict)
    slots: dict[int, IssuedCell] = field(default_factory=dict)
    copies: dict[int, IssuedCell] = field(default_factory=dict)
    by_content: list[IssuedCell] = field(default_factory=list)
    likeness: float = 0.0  # the share of issued cells that were recognised for certain

    def claim(self, slot: IssuedCell, place: int) -> None:
        self.places[slot], self.slots[place] = place, slot
        if slot.id and self.cells[place].grade_id != slot.id:
            self.by_content.append(slot)

    def open_slots(self) -> list[IssuedCell]:
        return [slot for slot in self.template.slots if slot not in self.places]

    def free(self, start: int = 0, stop: int | None = None) -> list[int]:
        span = range(start, len(self.cells) if stop is None else stop)
        return [place for place in span if place not in self.slots and place not in self.copies]

    def gaps(self) -> Iterator[tuple[list[IssuedCell], list[int]]]:
        """Each run of issued cells not yet found, with the unclaimed cells between its neighbours."""
        start, waiting = 0, []
        for slot in self.template.slots:
            if slot not in self.places:
                waiting.append(slot)
                continue
            if waiting:
                yield waiting, self.free(start, self.places[slot])
            start, waiting = self.places[slot] + 1, []
        if waiting:
            yield waiting, self.free(start)

    def own_text(self) -> tuple[str, ...]:
        """The cells that differ from the issued ones, for telling two files apart."""
        changed = []
        for place, cell in enumerate(self.cells):
            slot = self.slots.get(place)
            if cell.source.strip() and not (slot and slot.untouched(cell.source)):
                changed.append(without_spacing(cell.source))
        return tuple(changed)

    def has_answers(self) -> bool:
        return any(slot.answer and not slot.untouched(self.cells[place].source) for slot, place in self.places.items())


def locate(template: Template, cells: Sequence[Cell]) -> Located:
    found = Located(template, cells)
    _by_label(found, lambda slot: slot.id, lambda cell: cell.grade_id)
    _by_marker(found)
    _by_unique_text(found)
    _by_label(found, lambda slot: slot.cell_id, lambda cell: cell.id)
    _by_names(found)
    _in_gaps(found, lambda slot, cell: without_spacing(cell.source) == slot.unspaced and not slot.answer)
    found.likeness = len(found.places) / max(len(template.slots), 1)
    if found.places:
        _in_gaps(found, _alike)
        _by_place(found)
    return found


def _by_label(found: Located, of_slot: Callable[[IssuedCell], str], of_cell: Callable[[Cell], str]) -> None:
    carriers = defaultdict(list)
    for place in found.free():
        carriers[of_cell(found.cells[place])].append(place)
    for slot in found.open_slots():
        if of_slot(slot):
            _choose(found, slot, carriers.pop(of_slot(slot), []))


def _by_marker(found: Located) -> None:
    wanted = [slot for slot in found.open_slots() if slot.marked]
    markers = {place: marked_ids(found.cells[place].source) for place in found.free()} if wanted else {}
    for slot in sorted(wanted, key=lambda slot: slot.locked):  # a merged cell is first of all an answer
        _choose(found, slot, [place for place in found.free() if slot.id in markers[place]])


def _choose(found: Located, slot: IssuedCell, places: list[int]) -> None:
    """Of several copies, the last filled-in answer above its test counts; of any other cell, the last intact one."""
    if len(places) > 1:
        intact = [place for place in places if slot.untouched(found.cells[place].source)]
        best = [place for place in places if place not in intact] if slot.answer else intact
        best = [place for place in best if found.cells[place].source.strip()] or places
        tested = _test_place(found, slot)
        chosen = ([place for place in best if place < tested] or best)[-1]
        found.copies.update({place: slot for place in places if place != chosen})
        found.claim(slot, chosen)
    elif places:
        found.claim(slot, places[0])


def _test_place(found: Located, slot: IssuedCell) -> int:
    block = next((block for block in found.template.blocks if slot in block), ())
    tests = {other.id for other in block if other.test and slot.answer}
    return max((place for place, cell in enumerate(found.cells) if cell.grade_id in tests), default=0)


def _by_unique_text(found: Located) -> None:
    """Stubs are left for later: a filled-in copy may stand beside one."""
    if not found.open_slots():
        return
    issued = defaultdict(list)
    for slot in found.template.slots:
        issued[slot.unspaced].append(slot)
    carriers = defaultdict(list)
    for place in found.free():
        carriers[without_spacing(found.cells[place].source)].append(place)
    for slot in found.open_slots():
        places = (
            carriers[slot.unspaced] if slot.unspaced and len(issued[slot.unspaced]) == 1 and not slot.answer else []
        )
        if slot.id or len(places) == 1:
            _choose(found, slot, places)


def _by_names(found: Located) -> None:
    answers = [slot for slot in found.template.slots if slot.answer]
    wanted = [slot for slot in answers if slot.names and slot not in found.places]
    names = {place: defined_names(found.cells[place].source) for place in found.free()} if wanted else {}
    for slot in wanted:
        own = slot.names.difference(*(other.names for other in answers if other is not slot))
        _choose(found, slot, [place for place in found.free() if own and own <= names[place]])


def _in_gaps(found: Located, fits: Callable[[IssuedCell, Cell], bool]) -> None:
    for slots, places in list(found.gaps()):
        for slot in slots:
            match = next((p for p in places if p not in found.slots and fits(slot, found.cells[p])), None)
            if match is not None:
                found.claim(slot, match)
                places = [place for place in places if place > match]


def _alike(slot: IssuedCell, cell: Cell) -> bool:
    if slot.answer or slot.kind != cell.kind:
        return False
    issued, own = _lines(slot.shown or slot.source), _lines(cell.source)
    shared = len(issued & own)
    return shared > ALIKE * min(len(issued), len(own)) and shared * 3 >= len(issued | own)


def _lines(source: str) -> set[str]:
    return {without_spacing(line) for line in source.splitlines() if line.strip()}


def _by_place(found: Located) -> None:
    """An answer is what stands where it was asked for, unless that could be several answers."""
    for slots, places in list(found.gaps()):
        for kind in ("code", "markdown"):
            wanted = [slot for slot in slots if slot.kind == kind and not slot.locked]
            answers = [slot for slot in wanted if slot.answer]
            there = [p for p in places if p not in found.slots and found.cells[p].kind == kind]
            filled = [place for place in there if found.cells[place].source.strip()]
            if len(there) == len(wanted) and found.template.complete:
                for slot, place in zip(wanted, there, strict=True):
                    found.claim(slot, place)
            elif len(answers) == 1 and filled and (kind == "code" or found.template.complete):
                written = [place for place in filled if not answers[0].untouched(found.cells[place].source)]
                found.claim(answers[0], (written or filled)[0])
