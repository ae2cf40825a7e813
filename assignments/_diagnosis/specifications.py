"""The other ways in which an exercise could have been set, which follow from its own `draw` and `textbook`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from assignments._diagnosis.findings import Finding
from assignments._diagnosis.search import Change
from assignments._loading import LoadedExercise

DRAWS = 400
FEW_VALUES = 6  # a field with no more than these is a choice of method, and is tried in pairs
MAX_VALUES = 120  # with more, the draws above will not have met a given student's


def likely_changes(entry: LoadedExercise, given: Any) -> Iterator[Change]:
    """Each field as the textbook has it, as each of a few alternatives, or without its minus sign."""
    for field, own in _plain_fields(given).items():
        in_textbook, drawn = getattr(entry.logic.textbook, field, own), _drawn_values(entry).get(field, [])
        if in_textbook != own:
            yield _change("textbook-specification", field, in_textbook)
        if len(drawn) <= FEW_VALUES:
            others = [value for value in drawn if value not in (own, in_textbook)]
            yield from (_change("other-specification", field, value) for value in others)
        if isinstance(own, int | float) and own < 0:
            yield Change(Finding("drops-a-minus", (), "field", (field,)), field, value=-own)


def scales(entry: LoadedExercise, given: Any) -> Iterator[tuple[Change, ...]]:
    """For each field that takes many values, those that another student may have, in order."""
    for field, own in _plain_fields(given).items():
        drawn = _drawn_values(entry).get(field, [])
        if FEW_VALUES < len(drawn) <= MAX_VALUES:
            yield tuple(_change("other-specification", field, value) for value in drawn if value != own)


def _change(name: str, field: str, value: Any) -> Change:
    shown = f"{value:g}" if isinstance(value, float) else str(value)
    return Change(Finding(name, (), "field-value", (field, shown)), field, value=value)


def _plain_fields(given: Any) -> dict[str, Any]:
    values = {field.name: getattr(given, field.name) for field in fields(given)} if is_dataclass(given) else {}
    return {name: value for name, value in values.items() if isinstance(value, str | int | float | np.generic)}


@lru_cache(maxsize=256)
def _drawn_values(entry: LoadedExercise) -> dict[str, list[Any]]:
    """Sorted, so that the search does not depend on the order in which NumPy draws them."""
    if entry.logic.draw is None:
        return {}
    seen: dict[str, set[Any]] = defaultdict(set)
    rng = np.random.default_rng(0)
    for _ in range(DRAWS):
        for field, value in _plain_fields(entry.logic.draw(rng)).items():
            seen[field].add(value.item() if isinstance(value, np.generic) else value)
    return {field: sorted(values, key=lambda value: (isinstance(value, str), value)) for field, values in seen.items()}
