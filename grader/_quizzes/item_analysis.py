"""Classical test statistics. Each is None where there are too few students, or nothing varies."""

import statistics
from collections.abc import Sequence

MIN_FOR_MEANS = 5
MIN_FOR_CORRELATIONS = 10
BINS = 10


def difficulty(shares: Sequence[float]) -> float | None:
    """The mean share of a question's points that was earned."""
    return statistics.fmean(shares) if len(shares) >= MIN_FOR_MEANS else None


def discrimination(item: Sequence[float], total: Sequence[float]) -> float | None:
    """Pearson's r between a question and the rest of the exam. Leaving it in the total would flatter it."""
    rest = [whole - part for part, whole in zip(item, total, strict=True)]
    if len(item) < MIN_FOR_CORRELATIONS or not (_varies(item) and _varies(rest)):
        return None
    return statistics.correlation(item, rest)


def reliability(scores: Sequence[Sequence[float]]) -> float | None:
    """Cronbach's alpha, from a row of item scores for each student."""
    totals = [sum(row) for row in scores]
    if len(scores) < MIN_FOR_CORRELATIONS or (k := len(scores[0])) < 2 or not _varies(totals):
        return None
    within = sum(statistics.variance(column) for column in zip(*scores, strict=True))
    return k / (k - 1) * (1 - within / statistics.variance(totals))


def histogram(percentages: Sequence[float]) -> tuple[int, ...]:
    """Bins include their lower edge, and the last includes 100."""
    bins = [min(int(round(value, 6) * BINS // 100), BINS - 1) for value in percentages]
    return tuple(bins.count(index) for index in range(BINS))


def _varies(values: Sequence[float]) -> bool:
    """Sums of thirds differ in their last bits, and a correlation with that is noise."""
    return max(values) - min(values) > 1e-9
