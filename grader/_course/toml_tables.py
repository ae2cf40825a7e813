"""Building blocks of `course.toml`'s tables."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time
from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, TypeAdapter, ValidationError

from assignments.internal import InputError
from grader._course.roster import folded

Dates = TypeVar("Dates")


class Table(BaseModel):
    """A table in which a misspelt setting is an error, since ignoring it could change a mark."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def _moment(value: object, clock: time) -> object:
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value.strip()):
        value = date.fromisoformat(value.strip())
    if type(value) is date:
        return datetime.combine(value, clock)
    if isinstance(value, datetime) or (isinstance(value, str) and re.match(r"\d{4}-", value)):
        return value
    raise ValueError("write the date year first, like 2027-03-01T23:59:00")


# Either may lack a zone: `Course.moment` reads it in the course's. A bare date covers that whole day.
Deadline = Annotated[datetime, BeforeValidator(lambda value: _moment(value, time(23, 59, 59)))]
Opening = Annotated[datetime, BeforeValidator(lambda value: _moment(value, time.min))]
_NAME = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"
Name = Annotated[str, StringConstraints(pattern=_NAME)]


def is_name(text: str) -> bool:
    """Whether `course.toml` can name an assignment, a quiz or imported marks so."""
    return re.fullmatch(_NAME, text) is not None


def dates_of_section(by_section: Mapping[str, Dates], section: str) -> Dates | None:
    """What a `sections` table holds for a section of the class, whose name may be in any letter case."""
    return next((dates for name, dates in by_section.items() if section and folded(name) == folded(section)), None)


def read_deadline(typed: str) -> datetime:
    """A deadline that a person typed, read as `course.toml`'s are."""
    try:
        deadline: datetime = TypeAdapter(Deadline).validate_python(typed.strip())
    except ValidationError:
        raise InputError(f"{typed!r} is not a date. Write it year first: 2027-03-08 or 2027-03-08T18:00.") from None
    if not 2000 <= deadline.year < 3000:
        raise InputError(f"{typed!r} is not a date from the years 2000 to 2999.")
    return deadline
