"""The arithmetic of a course total. It reads nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from grader._course.grade_settings import Category

State = Literal["marked", "missing", "excused", "waiting", "held", "unpublished"]
DECIMALS = 2  # as students see it. More would show that 2/3 of a point is stored as 0.6667, and turn 60 into 59.9995


@dataclass(frozen=True)
class CourseItem:
    """One assessment in one student's total. It has points if it is `marked`, or `missing` and so worth 0."""

    name: str
    state: State
    points: float | None = None
    out_of: float = 0.0
    not_final: str = ""  # why it keeps the total blank; for staff

    @property
    def percent(self) -> float | None:
        return None if self.points is None else 100 * self.points / self.out_of


@dataclass(frozen=True)
class CategoryMean:
    name: str
    weight: float
    items: tuple[CourseItem, ...]
    dropped: tuple[str, ...]
    percents: tuple[float, ...]  # those that are averaged

    @property
    def mean(self) -> float:
        return sum(self.percents) / len(self.percents)


@dataclass(frozen=True)
class CourseTotal:
    categories: tuple[CategoryMean, ...]

    @property
    def items(self) -> list[CourseItem]:
        return [item for category in self.categories for item in category.items]

    @property
    def counted(self) -> list[CategoryMean]:
        """A category with no mark is left out, and the others share its weight."""
        return [category for category in self.categories if category.percents]

    @property
    def so_far(self) -> float | None:
        """Out of 100, over the items that have points."""
        if not self.counted:
            return None
        weights = sum(category.weight for category in self.counted)
        return round(sum(category.weight * category.mean for category in self.counted) / weights, DECIMALS)

    @property
    def reason(self) -> str:
        """Why there is no total yet; "" if there is one."""
        reasons = [f"{item.name}: {item.not_final}" for item in self.items if item.not_final]
        if not reasons and not self.counted:
            return "Every item is excused."
        return " ".join(reasons)

    @property
    def total(self) -> float | None:
        return None if self.reason else self.so_far


def standing(categories: Mapping[str, Category], items: Mapping[str, CourseItem]) -> CourseTotal:
    return CourseTotal(tuple(_mean(name, category, items) for name, category in categories.items()))


def _mean(name: str, category: Category, items: Mapping[str, CourseItem]) -> CategoryMean:
    """An excused item does not use up a drop, and the last item with points is never dropped."""
    own = tuple(items[item] for item in category.items)
    percents = {item.name: item.percent for item in own if item.percent is not None}
    lowest_first = sorted(percents, key=percents.__getitem__)
    dropped = tuple(lowest_first[:-1][: category.drop_lowest])
    kept = tuple(percent for item, percent in percents.items() if item not in dropped)
    return CategoryMean(name, category.weight, own, dropped, kept)
