"""Draws variants that can be marked fairly, and brings stored ones back."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from pydantic import ValidationError

from assignments._blame import written_at
from assignments._errors import InputError, invalid
from assignments._kinds.base import KEY
from assignments._kinds.data import restored_data
from assignments._kinds.options import shuffled
from assignments._loading import MAX_DRAWS, LoadedExercise
from assignments._variant import FIRST_RULE, NEWEST_RULE, Asked, Variant, map_cases

MAX_DISTRACTORS = 4


def draw(entry: LoadedExercise, seed: int, as_choice: bool = False) -> Variant:
    """`as_choice` asks numbers and formulas as multiple choice, with the mistakes as distractors."""
    rng = np.random.default_rng(seed)
    variant = _fair_variant(entry, rng)
    return _as_choice(variant, rng) if as_choice else variant


def draw_both_ways(entry: LoadedExercise, seed: int) -> tuple[Variant, Variant]:
    """What `draw` gives without and with `as_choice`, for the work of one drawing. Their texts hold no pictures."""
    rng = np.random.default_rng(seed)
    variant = _fair_variant(entry, rng).words_only
    return variant, _as_choice(variant, rng)


def textbook(entry: LoadedExercise) -> Variant:
    """The book's own numbers and order of options. Mistakes that these numbers hide are not diagnosed."""
    if entry.logic.draw and entry.logic.textbook is None:
        return draw(entry, 0)
    return _variant(entry, entry.logic.textbook, np.random.default_rng(0), shuffle=False)


def restore(entry: LoadedExercise, stored: Mapping[str, Any]) -> Variant:
    changed = f"{entry.id} no longer fits a variant that was issued"
    try:
        given = entry.givens.validate_python(stored["given"])
    except ValidationError as error:
        raise InputError(f"{changed}: keep the fields of its Given, and give new ones a default.") from error
    variant = Variant(
        entry,
        given,
        {name: tuple(order) for name, order in stored["order"].items()},
        map_cases(stored["cases"], restored_data),
        map_cases(stored["examples"], restored_data),
        stored.get("rule", FIRST_RULE),
    )
    if variant.rule not in range(FIRST_RULE, NEWEST_RULE + 1):
        raise InputError(f"{entry.id} was issued under a marking rule that this Gabarito lacks. Upgrade Gabarito.")
    for part in variant.parts:
        if not part.kind.fits(part):
            raise InputError(f"{changed}: keep the name, options and mistakes of its part {part.name!r}.")
    return variant


def _fair_variant(entry: LoadedExercise, rng: np.random.Generator) -> Variant:
    """Draws again until zero fails and each mistake can be told from the key and from the other mistakes."""
    fault: str | None = "draw returned None"
    for _ in range(MAX_DRAWS):
        given = entry.logic.draw(rng) if entry.logic.draw else entry.logic.textbook
        if given is None and entry.logic.draw:
            continue
        variant = _variant(entry, given, rng, shuffle=True)
        fault = next(filter(None, (part.kind.unfairness(part) for part in variant.parts)), None)
        if fault is None:
            return variant
    fix = "Widen what draw returns, or correct that function."
    raise InputError(f"{entry.id}: no fair variant in {MAX_DRAWS} draws; in the last, {fault} ({entry.place}). {fix}")


def _variant(entry: LoadedExercise, drawn: Any, rng: np.random.Generator, shuffle: bool) -> Variant:
    # Passing through the stored form now means that what is marked later is exactly what was asked.
    with written_at(entry.logic.draw):
        try:
            given = entry.givens.validate_python(_plain(drawn))
        except ValidationError as error:
            fix = "Change what draw returns, or the field's type"
            raise ValueError(f"{invalid('the Given', error)}. {fix}") from error
    parts = {name: part.answer.draw(Asked(name, part, given), rng, shuffle) for name, part in entry.parts.items()}
    order = {name: each.order for name, each in parts.items() if each.order}
    cases = {name: each.cases for name, each in parts.items() if each.cases}
    examples = {name: parts[name].examples for name in cases}
    return Variant(entry, given, order, cases, examples)


def _as_choice(variant: Variant, rng: np.random.Generator) -> Variant:
    order = dict(variant.order)
    for part in variant.parts:
        if part.kind.worked_out and part.mistakes:
            distractors = shuffled(tuple(part.mistakes), rng)[:MAX_DISTRACTORS]
            order[part.name] = shuffled((KEY, *distractors), rng)
    return variant.asked_differently(order=order)


def _plain(value: Any) -> Any:
    """With dicts for dataclasses, and lists for arrays and tuples, which is what Pydantic validates."""
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [_plain(entry) for entry in value] if isinstance(value, tuple | list) else value
