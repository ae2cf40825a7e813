"""Answers and keys as plain numbers, so that one student's answer can be looked up among other students' keys.

Each student's function is marked on hidden inputs of their own. To compare functions, all get the textbook's inputs.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from assignments._drawing import textbook
from assignments._kinds.base import Numbers
from assignments._loading import LoadedExercise
from assignments._variant import Asked, Variant

COMMON_CASES = 3


@lru_cache(maxsize=256)
def _textbook_parts(entry: LoadedExercise) -> dict[str, Asked]:
    return {part.name: replace(part, cases=part.cases[:COMMON_CASES]) for part in textbook(entry).parts}


def on_common_inputs(variant: Variant, part: Asked) -> Asked:
    """The part with the inputs that the whole class shares. One that takes no inputs stays as it is."""
    return replace(part, cases=_textbook_parts(variant.exercise)[part.name].cases) if part.cases else part


def key_numbers(variant: Variant, part: Asked) -> Numbers | None:
    """None for a kind that is not compared, or for a specification that the common inputs do not fit."""
    if not part.form.compared:
        return None
    try:
        return part.form.as_numbers(on_common_inputs(variant, part).key)
    except Exception:
        return None


def answer_numbers(part: Asked, answer: Any, lang: str) -> list[float] | None:
    """`answer` is as for `mark`, and `part` is on common inputs. None if it cannot be compared."""
    try:
        return [float(x) for x in part.form.as_numbers(part.read(answer, lang)).values]
    except Exception:  # this runs during marking, which it must never stop
        return None


def ordinary_answers(variant: Variant, part: Asked) -> list[Numbers]:
    """The wrong answers that need no classmate: this student's known mistakes, and the textbook's own key."""
    try:
        values = [
            *on_common_inputs(variant, part).all_mistakes.values(),
            _textbook_parts(variant.exercise)[part.name].key,
        ]
        return [part.form.as_numbers(value) for value in values]
    except Exception:
        return []


def specification(variant: Variant) -> dict[str, Any]:
    """What was drawn for it, by name."""
    return dict(variant.exercise.givens.dump_python(variant.given, mode="json") or {})


def differences_that_matter(own: Variant, other: Variant, name: str) -> Mapping[str, tuple[Any, Any]]:
    """Where the two specifications differ in a way that changes the key of the part `name`."""
    mine, theirs = specification(own), specification(other)
    part = next(part for part in other.parts if part.name == name)
    key = key_numbers(other, part)

    def matters(field: str) -> bool:
        try:
            given = other.exercise.givens.validate_python(theirs | {field: mine[field]})
        except ValueError:
            return True
        changed = key_numbers(other, replace(part, given=given))
        return key is None or changed is None or not key.accepts(changed.values)

    return {field: (mine[field], theirs[field]) for field in mine if mine[field] != theirs[field] and matters(field)}
