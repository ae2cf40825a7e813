"""Looks for the fewest changes to the right function that give what the student's function gave.

Candidates are run on one hidden case, the probe. Only one that agrees there is run on the others.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations, islice, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assignments._diagnosis.findings import Finding

MAX_PAIRS = 90  # counted, not timed: a mark may depend on the search, and must not depend on the machine
MAX_STEPS = 6


@dataclass(frozen=True, eq=False)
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
    distance: float  # from the student's
    gaps: NDArray[np.float64] = field(compare=False)  # entry by entry, for guessing at pairs


@dataclass(frozen=True)
class Search:
    trial: Callable[[Changes], Trial | None]  # None if the changes cannot be made in this variant
    alters: Callable[[Change], frozenset[int]]  # the outputs that one change makes differ from the key
    fits: Callable[[Changes], bool]  # on every case
    outputs: frozenset[int]

    def singles(self, changes: Iterable[Change]) -> list[Changes]:
        return [(change,) for change in changes if self.fits((change,))]

    def pairs(self, changes: Sequence[Change], common: Sequence[Change]) -> list[Changes]:
        """Takes turns between three guesses at the likeliest pairs, since each finds some that the others miss."""
        ranked = sorted(changes, key=lambda change: self.distance((change,)))
        guesses = self._by_added_effects(ranked), combinations(ranked, 2), combinations(common, 2)
        in_turn = filter(None, chain.from_iterable(zip_longest(*map(self._possible, guesses))))
        found = next((pair for pair in islice(in_turn, MAX_PAIRS) if self.fits(pair)), None)
        return self._with_rivals(found, changes) if found else []

    def step_by_step(self, changes: Sequence[Change], scales: Sequence[Changes]) -> list[Changes]:
        """Keeps making the change that comes nearest. This finds a classmate's function, which differs in many ways.

        Each of `scales` lists the many values of one field, in order.
        """
        made: Changes = ()
        for _ in range(MAX_STEPS):
            nearby = [*(_with(made, change) for change in changes), *(self._best_on(made, scale) for scale in scales)]
            nearest = min(filter(_compatible, nearby), key=self.distance, default=made)
            if self.distance(nearest) >= self.distance(made):
                break
            made = nearest
            if self.fits(made):
                return self._with_rivals(self._needed(made), changes)
        return []

    def distance(self, made: Changes) -> float:
        trial = self.trial(made)
        return trial.distance if trial else float("inf")

    def _best_on(self, made: Changes, scale: Changes) -> Changes:
        """By bisection: the nearer a value is to the student's, the nearer the result usually is."""

        def rises(index: int) -> bool:
            return self.distance(_with(made, scale[index])) < self.distance(_with(made, scale[index + 1]))

        return _with(made, scale[bisect_left(range(len(scale) - 1), True, key=rises)])

    def _by_added_effects(self, changes: Sequence[Change]) -> Iterator[Changes]:
        """Nearest first, if the effects of two changes simply added up."""
        key = self.trial(())
        gaps = {change: trial.gaps for change in changes if (trial := self.trial((change,))) and self.alters(change)}
        if key is None or len(gaps) < 2:
            return
        first, second = np.triu_indices(len(gaps), 1)
        table, known = np.array(list(gaps.values())), list(gaps)
        misses = np.sqrt(abs(table[first] + table[second] - key.gaps)).sum(axis=1)
        for index in misses.round(6).argsort(kind="stable"):
            yield known[first[index]], known[second[index]]

    def _possible(self, pairs: Iterable[Changes]) -> Iterator[Changes]:
        """An output that one of the two leaves alone must already agree with the other alone."""

        def covers(one: Change, other: Change) -> bool:
            trial = self.trial((one,))
            return trial is not None and trial.agrees | self.alters(other) == self.outputs

        return (pair for pair in pairs if covers(*pair) and covers(*pair[::-1]) and _compatible(pair))

    def _needed(self, made: Changes) -> Changes:
        for change in made:
            if self.fits(rest := _without(made, change)):
                made = rest
        return made

    def _with_rivals(self, made: Changes, changes: Sequence[Change]) -> list[Changes]:
        """Adds what fits as well when one change is replaced by another that does the same on its own."""
        rivals = [
            (*_without(made, old), new)
            for old in made
            for new in changes
            if new not in made and self.trial((new,)) == self.trial((old,))
        ]
        return [made, *(rival for rival in rivals if _compatible(rival) and self.fits(rival))]


def _with(made: Changes, change: Change) -> Changes:
    return *(other for other in made if other.place != change.place), change


def _without(made: Changes, change: Change) -> Changes:
    return tuple(other for other in made if other != change)


def _compatible(made: Changes) -> bool:
    """An author's mistake is a whole function, so it goes with a changed field, but with no slip or other mistake."""
    if len({change.place for change in made}) < len(made):
        return False
    mistakes = [change for change in made if change.mistake]
    return not mistakes or (len(mistakes) == 1 and not any(change.slip for change in made))
