"""How a wrong array relates to the right one, whatever the exercise."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, permutations
from typing import Any

import numpy as np

from assignments._diagnosis.findings import Finding

Array = Any
Close = Callable[[Array, Array], bool]
Sizes = Sequence[Mapping[str, float]]  # for each case, the numbers by which an answer may be too large or too small
Rearrange = Callable[[Array, Array], bool]
MAX_AXES = 4


def rearrangement(got: Sequence[Array], wanted: Sequence[Array], close: Close) -> Finding | None:
    """The first relation that holds in every case. `got` and `wanted` have one array a case."""
    for name, holds in _rearrangements(wanted[0].ndim, close):
        try:
            if all(holds(mine, right) for mine, right in zip(got, wanted, strict=True)):
                return Finding(name)
        except (ValueError, IndexError):  # the shapes rule it out
            continue
    return None


def _rearrangements(ndim: int, close: Close) -> Iterator[tuple[str, Rearrange]]:
    def after(change: Callable[..., Array], *settings: Any) -> Rearrange:
        return lambda got, wanted: close(got, change(wanted, *settings))

    def shifted(axis: int, by: int) -> Rearrange:
        def holds(got: Array, wanted: Array) -> bool:
            mine, right = (np.moveaxis(array, axis, 0)[::by] for array in (got, wanted))
            return got.shape == wanted.shape and right[:-1].size > 2 and close(mine[1:], right[:-1])

        return holds

    def part_of(axis: int, swapped: bool) -> Rearrange:
        def holds(got: Array, wanted: Array) -> bool:
            short, long = (np.moveaxis(array, axis, 0) for array in ((wanted, got) if swapped else (got, wanted)))
            n = len(short)
            return 0 < n < len(long) and (close(short, long[:n]) or close(short, long[-n:]))

        return holds

    def one_slice(axis: int, index: int) -> Rearrange:
        return lambda got, wanted: got.size > 1 and close(got, wanted.take(index, axis))

    axes = range(ndim if ndim <= MAX_AXES else 0)
    yield "opposite-sign", after(np.negative)
    for order in list(permutations(axes))[1:]:
        yield "transposed", after(np.transpose, order)
    yield "flattened", lambda got, wanted: got.shape != wanted.shape and close(got.ravel(), wanted.ravel())
    for axis in axes:
        yield "reversed", after(np.flip, axis)
        yield from (("shifted", shifted(axis, by)) for by in (1, -1))
        yield "cut-short", part_of(axis, swapped=False)
        yield from (("cut-short", one_slice(axis, index)) for index in (0, -1))
        yield "too-long", part_of(axis, swapped=True)
    yield "entries-in-other-order", lambda got, wanted: close(np.sort(got, axis=None), np.sort(wanted, axis=None))


def factor(got: Sequence[Array], wanted: Sequence[Array], close: Close, sizes: Sizes) -> Finding | None:
    """Names the factor if it is one of the sizes. A factor that is the same in every case needs no name."""
    ratios = [_ratio(mine, right, close) for mine, right in zip(got, wanted, strict=True)]
    if not all(ratios):
        return None
    for named in (sizes, [_products(each) for each in sizes]):
        for detail, power in (("times-too-large", 1), ("times-too-small", -1)):
            fitting = [name for name in named[0] if _all_near(ratios, [each[name] ** power for each in named])]
            if fitting:
                return Finding("wrong-factor", (), detail, (" = ".join(fitting),))
    # One number is some multiple of any other, so a nameless factor takes more evidence.
    if sum(np.count_nonzero(right) for right in wanted) > 2 and _all_near(ratios, ratios[:1] * len(ratios)):
        return Finding("wrong-factor")
    return None


def _ratio(got: Array, wanted: Array, close: Close) -> float:
    """0 unless one array is a multiple of the other."""
    if got.squeeze().shape != wanted.squeeze().shape or not wanted.any():
        return 0
    ratio = float(np.vdot(got, wanted) / np.vdot(wanted, wanted))
    return ratio if ratio and np.isfinite(ratio) and close(got / ratio, wanted) else 0


def _products(sizes: Mapping[str, float]) -> dict[str, float]:
    products = {f"{a} * {b}": sizes[a] * sizes[b] for a, b in combinations_with_replacement(sizes, 2)}
    return products | {f"{a} / {b}": sizes[a] / sizes[b] for a, b in permutations(sizes, 2)}


def _all_near(ratios: Sequence[float], expected: Sequence[float]) -> bool:
    return all(abs(ratio - value) <= 1e-3 * abs(value) for ratio, value in zip(ratios, expected, strict=True))


def rounded(got: Array, wanted: Array, most_decimals: int) -> bool:
    """Whether `got` is `wanted` rounded or cut to fewer decimals than were needed."""
    if got.shape != wanted.shape or not got.any() or abs(got - wanted).max() > abs(wanted).max() / 5:
        return False  # such as 1 for 0.6, which is more likely a guess
    for decimals in range(most_decimals + 1):
        scaled = wanted * 10**decimals
        if any(np.allclose(got * 10**decimals, cut(scaled), rtol=0, atol=1e-6) for cut in (np.round, np.trunc)):
            return True
    return False


def first_wrong_index(got: Sequence[Array], wanted: Sequence[Array], close: Close) -> tuple[int, int] | None:
    """An axis and the index along it before which every case is right, and from which every case is wrong.

    An index that differs from case to case is not given: it would describe the hidden inputs.
    """
    if any(mine.shape != right.shape for mine, right in zip(got, wanted, strict=True)):
        return None
    for axis in range(min(right.ndim for right in wanted)):
        firsts = set()
        for mine, right in zip(got, wanted, strict=True):
            slices = zip(np.moveaxis(mine, axis, 0), np.moveaxis(right, axis, 0), strict=True)
            firsts.add(next((index for index, pair in enumerate(slices) if not close(*map(np.asarray, pair))), 0))
        if len(firsts) == 1 and (first := firsts.pop()):
            return axis, first
    return None
