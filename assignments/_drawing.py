"""Draws variants that can be marked fairly, and brings stored ones back."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np
from pydantic import ValidationError

from assignments._errors import InputError
from assignments._kinds.choice import Choice
from assignments._kinds.code import Code
from assignments._loading import LoadedExercise
from assignments._variant import KEY, Asked, Variant, map_cases, restored_argument

MAX_DRAWS = 500
MAX_DISTRACTORS = 4


def draw(entry: LoadedExercise, seed: int, as_choice: bool = False) -> Variant:
    """Draws again until zero fails and each mistake can be told from the key and from the other mistakes."""
    rng = np.random.default_rng(seed)
    for _ in range(MAX_DRAWS):
        given = entry.logic.draw(rng) if entry.logic.draw else entry.logic.textbook
        variant = _variant(entry, given, rng, shuffle=True)
        fault = next(filter(None, map(_unfairness, variant.parts)), None)
        if fault is None:
            return _as_choice(variant, rng) if as_choice else variant
    raise InputError(f"{entry.id}: no fair variant in {MAX_DRAWS} draws; in the last, {fault}.")


def textbook(entry: LoadedExercise) -> Variant:
    """The book's own numbers and order of options. Mistakes that these numbers hide are not diagnosed."""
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
        map_cases(stored["cases"], restored_argument),
        map_cases(stored["examples"], restored_argument),
    )
    for part in variant.parts:
        if isinstance(part.kind, Choice):
            fits = set(part.order) == set(part.kind.options)
        elif isinstance(part.kind, Code):
            fits = bool(part.cases)
        else:
            fits = not part.order or set(part.order) <= {KEY, *part.slips}
        if not fits:
            raise InputError(f"{changed}: keep the name, options and mistakes of its part {part.name!r}.")
    return variant


def _variant(entry: LoadedExercise, drawn: Any, rng: np.random.Generator, shuffle: bool) -> Variant:
    # Passing through the stored form now means that what is marked later is exactly what was asked.
    given = entry.givens.validate_python(_plain(drawn))
    order, cases, examples = {}, {}, {}
    for name, part in entry.parts.items():
        kind = part.answer
        if isinstance(kind, Choice):
            order[name] = _shuffled(kind.options, rng) if shuffle and kind.shuffle else kind.options
        elif isinstance(kind, Code):
            cases[name] = tuple(kind.cases(given, rng))
            examples[name] = tuple(kind.cases(given, rng))[: kind.examples]
    variant = Variant(entry, given, order, cases, examples)
    return restore(entry, variant.stored()) if cases else variant


def _unfairness(part: Asked) -> str | None:
    if part.kind.trivial(part.key):
        return f"zero passes as {part.name}"
    hidden = [name for name in part.slips if name not in part.mistakes]
    # With a handful of options, a mistake often lands on the right one, and is then simply not diagnosed.
    if hidden and not isinstance(part.kind, Choice):
        return f"the mistake {hidden[0]} gives the same {part.name} as the key or as another mistake"
    return None


def _as_choice(variant: Variant, rng: np.random.Generator) -> Variant:
    order = dict(variant.order)
    for part in variant.parts:
        if not isinstance(part.kind, Choice | Code) and part.mistakes:
            order[part.name] = _shuffled((KEY, *_shuffled(tuple(part.mistakes), rng)[:MAX_DISTRACTORS]), rng)
    return replace(variant, order=order)


def _shuffled(names: tuple[str, ...], rng: np.random.Generator) -> tuple[str, ...]:
    return tuple(names[index] for index in rng.permutation(len(names)))


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [_plain(entry) for entry in value] if isinstance(value, tuple | list) else value
