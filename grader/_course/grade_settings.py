"""The tables of `course.toml` that make up the course total."""

from collections import Counter
from collections.abc import Mapping
from typing import Self

from pydantic import Field, model_validator

from grader._course.toml_tables import Name, Table

TOTAL = "total"  # the heading of its column


class Category(Table):
    items: tuple[Name, ...] = Field(min_length=1, max_length=500)
    weight: float = Field(gt=0, le=100)
    drop_lowest: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _not_every_item_is_dropped(self) -> Self:
        if self.drop_lowest >= len(self.items):
            raise ValueError(f"drop_lowest is {self.drop_lowest}, which leaves none of its {len(self.items)} item(s)")
        return self


class Outside(Table):
    """Work that is marked elsewhere, and whose marks are imported from a sheet."""

    title: str | None = None
    publish: bool = False


def checked_categories(categories: Mapping[str, Category]) -> Mapping[str, Category]:
    added = sum(category.weight for category in categories.values())
    if categories and abs(added - 100) > 1e-6:
        terms = " + ".join(f"{name} {category.weight:g}" for name, category in categories.items())
        raise ValueError(f"the weights add up to {added:g} ({terms}); make them add up to 100")
    listed = Counter(item for category in categories.values() for item in category.items)
    if repeated := [item for item, count in listed.items() if count > 1]:
        raise ValueError(f"{repeated[0]!r} is listed twice; list each item once, in one category")
    if TOTAL in listed:
        raise ValueError(f"an item cannot be called {TOTAL!r}, which is the name of the total's column")
    return categories
