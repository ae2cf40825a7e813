"""Looks for the fewest changes to the right function that give what the student's function gave.

Candidates are run on one hidden case, the probe. Only one that agrees there is run on the others.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

from assignments._diagnosis.findings import Finding

MOST_PAIRS = 150  # counted, not timed: a mark may depend on the search, and must not depend on the machine
MOST_CHANGES = 4


@dataclass(frozen=True)
class Change:
    """A slip, one of the author's mistakes, or else another `value` for the field that `place` names.

    Two changes in one `place` cannot both be made.
    """

    finding: Finding
    place: str
    slip: str = ""
    mistake: str = ""
    value: Any = None


Changes = tuple[Change, ...]


@dataclass(frozen=True)
class Trial:
    """How a candidate did on the probe. Outputs are named by their positions."""

    agrees: frozenset[int]  # with the student's
    distance: float  # from the student's; 0 only if all agree


@dataclass(frozen=True)
class Search:
    trial: Callable[[Changes], Trial | None]  # None if the changes cannot be made in this variant
    alters: Callable[[Change], frozenset[int]]  # the outputs that one change makes differ from the key
    fits: Callable[[Changes], bool]  # on every case
    outputs: frozenset[int]

    def singles(self, changes: Iterable[Change]) -> list[Changes]:
        return [(change,) for change in changes if self.fits((change,))]

    def pairs(self, changes: Sequence[Change]) -> list[Changes]:
        """Starts with the changes that come nearest on their own."""
        ranked = sorted(changes, key=lambda change: self.distance((change,)))
        possible = (pair for pair in combinations(ranked, 2) if self._could_fit(*pair))
        found = next((pair for pair in islice(possible, MOST_PAIRS) if self.fits(pair)), None)
        return self._with_rivals(found, changes) if found else []

    def step_by_step(self, start: Changes, changes: Sequence[Change]) -> list[Changes]:
        """Keeps making the change that comes nearest. This finds a classmate's function, which differs in many ways."""
        made = start
        for _ in range(MOST_CHANGES):
            nearest = min(_neighbours(made, changes), key=self.distance, default=made)
            if self.distance(nearest) >= self.distance(made):
                break
            made = nearest
            if self.fits(made):
                return self._with_rivals(self._needed(made), changes)
        return []

    def distance(self, made: Changes) -> float:
        trial = self.trial(made)
        return trial.distance if trial else float("inf")

    def _could_fit(self, first: Change, second: Change) -> bool:
        """An output that one of the two leaves alone must already agree with the other alone."""
        if not _compatible((first, second)):
            return False
        for one, other in ((first, second), (second, first)):
            trial = self.trial((one,))
            if trial is None or trial.agrees | self.alters(other) != self.outputs:
                return False
        return True

    def _needed(self, made: Changes) -> Changes:
        for change in made:
            if self.fits(rest := _without(made, change)):
                made = rest
        return made

    def _with_rivals(self, made: Changes, changes: Sequence[Change]) -> list[Changes]:
        """Adds what fits as well when one change is replaced by another that alters the same outputs."""
        rivals = [
            (*_without(made, old), new)
            for old in made
            for new in changes
            if new not in made and self.alters(new) == self.alters(old)
        ]
        return [made, *(rival for rival in rivals if _compatible(rival) and self.fits(rival))]


def _neighbours(made: Changes, changes: Sequence[Change]) -> Iterator[Changes]:
    for change in changes:
        kept = tuple(other for other in made if other.place != change.place)
        if _compatible((*kept, change)):
            yield (*kept, change)


def _without(made: Changes, change: Change) -> Changes:
    return tuple(other for other in made if other != change)


def _compatible(made: Changes) -> bool:
    """An author's mistake is a whole function: it can be set another specification, but take no further slip."""
    if len({change.place for change in made}) < len(made):
        return False
    mistakes, slips = sum(bool(change.mistake) for change in made), any(change.slip for change in made)
    return mistakes + slips <= 1
