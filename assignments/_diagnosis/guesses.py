"""The numbers that common mistakes would give, worked out from the key and the question's own quantities.

`misreadings.py` has those that take running the author's function again.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, permutations
from typing import Any

import numpy as np

from assignments._diagnosis.findings import Explanation, Finding
from assignments._kinds.numeric import Array

Guess = tuple[Explanation, Any]
Quantities = Mapping[str, Array]
Operation = Callable[[Array], Array]
LARGEST_COUNT = 9


@dataclass(frozen=True)
class Family:
    """Guesses of one sort. The larger its `size`, the likelier it is that one of them fits by chance."""

    size: float
    guesses: Iterable[Guess]

    @classmethod
    def of(cls, guesses: Iterable[Guess]) -> "Family":
        listed = list(guesses)
        return cls(len(listed), listed)


_OPERATIONS: dict[str, Operation] = {
    "squared": np.square,
    "square-root": np.sqrt,
    "reciprocal": np.reciprocal,
    "logarithm": np.log,
    "exponential": np.exp,
    "complement": lambda key: np.where((key > 0) & (key < 1), 1 - key, np.nan),
    "signs-dropped": np.abs,
}
# By the function that an exercise's words name: what its result becomes if another is used in its place.
_OTHER_FUNCTIONS: dict[str, dict[str, Operation]] = {
    "tanh": {
        "tan": lambda key: np.tan(np.arctanh(key)),
        "tan (°)": lambda key: np.tan(np.radians(np.arctanh(key))),
        "sinh": lambda key: np.sinh(np.arctanh(key)),
        "tanh(tanh)": np.tanh,
        "artanh": lambda key: np.arctanh(np.arctanh(key)),
    },
    "ln": {"log₁₀": lambda key: key / np.log(10), "log₂": lambda key: key / np.log(2)},
    "exp": {"10^x": lambda key: 10 ** np.log(key), "2^x": lambda key: 2 ** np.log(key)},
}
_SPELLINGS = {"tanh": ("tanh",), "ln": ("\\ln", "\\log"), "exp": ("\\exp", "e^")}


def operations(key: Array) -> Iterator[Guess]:
    yield from (((Finding(name),), operation(key)) for name, operation in _OPERATIONS.items())


def other_functions(key: Array, words: str) -> Iterator[Guess]:
    named = [name for name, spellings in _SPELLINGS.items() if any(spelling in words for spelling in spellings)]
    for name in named:
        for other, operation in _OTHER_FUNCTIONS[name].items():
            yield (Finding("wrong-function", (), "in-place-of", (other, name)),), operation(key)
    if "ln" in named and "exp" in named:
        for other, operation in _OTHER_FUNCTIONS["ln"].items():
            yield (Finding("wrong-function", (), "in-place-of", (other, "ln")),), np.exp(operation(np.log(key)))


def factors(key: Array, given: Quantities) -> Iterator[Guess]:
    lengths = {str(length): length for value in given.values() for length in value.shape}
    names: dict[float, list[str]] = {}
    for name, size in {**_scalars(given), **lengths, "2": 2, "10": 10}.items():
        names.setdefault(size, []).append(name)
    for size, same in names.items():
        yield from _scaled(key, " = ".join(same), size)


def two_factors(key: Array, given: Quantities) -> Iterator[Guess]:
    scalars = _scalars(given)
    for (one, a), (other, b) in combinations(scalars.items(), 2):
        yield from _scaled(key, f"{one} * {other}", a * b)
    for (one, a), (other, b) in permutations(scalars.items(), 2):
        yield (Finding("wrong-factor", (), "times-too-large", (f"{one} / {other}",)),), key * a / b


def _scaled(key: Array, name: str, size: float) -> Iterator[Guess]:
    yield (Finding("wrong-factor", (), "multiplied-by", (name,)),), key * size
    yield (Finding("wrong-factor", (), "divided-by", (name,)),), key / size


def _scalars(given: Quantities) -> dict[str, float]:
    return {name: float(value) for name, value in given.items() if value.ndim == 0 and value not in (0, 1)}


def wrong_counts(key: Array, answer: Array) -> Family:
    """A mean over one item too many or too few. Each entry may be a mean over another number of items."""
    guesses = []
    for extra in (1, -1):
        count = np.round(extra * answer / (key - answer))
        if ((count >= 2) & (count <= LARGEST_COUNT)).all():
            guesses.append(((Finding("wrong-count"),), key * count / (count + extra)))
    return Family(2 * float(LARGEST_COUNT - 1) ** min(key.size, 100), guesses)


def terms(key: Array, given: Quantities) -> Iterator[Guess]:
    """One of the quantities added once too often or too seldom. In a count, the product of two as well."""
    added: dict[str, Any] = {name: value for name, value in given.items() if value.shape == key.shape}
    if key.ndim == 0 and float(key).is_integer():
        sizes = {name: size for name, size in _scalars(given).items() if size.is_integer()}
        added |= {f"{a} * {b}": sizes[a] * sizes[b] for a, b in combinations_with_replacement(sizes, 2)}
    for name, term in added.items():
        yield from (((Finding("wrong-term", (), "term", (name,)),), key + sign * term) for sign in (1, -1))


def unfinished(key: Array, given: Quantities, steps: Quantities) -> Iterator[Guess]:
    for name, value in given.items():
        if value.shape == key.shape:
            yield (Finding("copies-a-given", (), "field", (name,)),), value
    yield from (((Finding("stops-early"),), value) for value in steps.values() if value.shape == key.shape)


def miswritten(key: Array, shown: Array) -> Iterator[Guess]:
    """The right result, written down wrongly in one entry. `shown` is the key to the precision asked."""
    for index in np.ndindex(key.shape):
        entry = float(shown[index])
        text = np.format_float_positional(abs(entry), trim="-")
        changed = [("sign-of-one-entry", -entry)] if key.size > 1 else []
        changed += [("decimal-point", entry * 10.0**power) for power in (-2, -1, 1, 2)]
        for at in range(len(text) - 1):
            if (pair := text[at : at + 2]).isdigit() and pair[0] != pair[1]:
                changed.append(("swaps-digits", np.sign(entry) * float(text[:at] + pair[::-1] + text[at + 2 :])))
        for name, value in changed:
            written = key.copy()
            written[index] = value
            yield (Finding(name),), written


def mistakes_carried(mistakes: Quantities, key: Array, followed: Array) -> Iterator[Guess]:
    """An author's mistake, made on a value that follows from an earlier wrong answer."""
    for name, value in mistakes.items():
        yield from (((Finding(name),), both) for both in (value + followed - key, value * followed / key))


def two_mistakes(mistakes: Quantities, key: Array) -> Iterator[Guess]:
    """Two of the author's mistakes whose effects add up or multiply, or one of them with the sign changed."""
    for (one, a), (other, b) in combinations(mistakes.items(), 2):
        yield from (((Finding(one), Finding(other)), both) for both in (a + b - key, a * b / key))
    yield from (((Finding(name), Finding("opposite-sign")), -value) for name, value in mistakes.items())
