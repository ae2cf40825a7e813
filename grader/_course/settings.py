"""`course.toml`: what an instructor decides."""

import tomllib
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, ValidationError, model_validator

from assignments.internal import InputError, Language, invalid
from grader._course.grade_settings import Category, Outside, checked_categories
from grader._course.late_policy import LatePolicy
from grader._course.site_settings import Lti, Oidc, Quiz
from grader._course.toml_tables import Deadline, Name, Opening, Table
from grader._limits import Limits

MAX_BYTES = 5_000_000


class LimitSettings(Table):
    """What one submission may use while it is graded."""

    cell_seconds: float = Field(default=Limits.cell_seconds, gt=0, le=86400)
    total_seconds: float = Field(default=Limits.total_seconds, gt=0, le=86400)
    memory_mb: int = Field(default=Limits.memory_mb, gt=0)
    processes: int = Field(default=Limits.processes, gt=0)
    file_mb: int = Field(default=Limits.file_mb, gt=0)
    output_kb: int = Field(default=Limits.output_kb, gt=0)


class AssignmentDates(Table):
    """One section's dates. A date that is left out is the class's."""

    opens: Opening | None = None
    due: Deadline | None = None


class AssignmentSettings(Table):
    title: str | None = None
    exercises: tuple[str, ...] = ()
    opens: Opening | None = None
    due: Deadline | None = None
    sections: dict[str, AssignmentDates] = Field(default_factory=dict)
    extensions: dict[str, Deadline] = Field(default_factory=dict)
    late: LatePolicy | None = None
    publish_feedback: bool = False
    publish_solutions: bool = False
    take_requests: bool = False
    instant_feedback: int = Field(default=0, ge=0, le=1000, strict=True)  # versions whose marks are shown at once

    @model_validator(mode="after")
    def _class_has_a_date(self) -> Self:
        if self.due is None and any(dates.due for dates in self.sections.values()):
            raise ValueError("set `due` for the class too: it holds for students in no listed section")
        return self


def known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is no time zone; write one like 'America/Sao_Paulo'") from None
    return name


class Settings(Table):
    format: Literal[1] = 1
    title: str = "Gabarito"
    language: Language = "en"
    timezone: Annotated[str, AfterValidator(known_zone)] = "UTC"
    install_url: str = ""
    built_in_unit: bool = True
    anonymous_marking: bool = True
    late: LatePolicy = Field(default_factory=LatePolicy)
    limits: LimitSettings = Field(default_factory=LimitSettings)
    assignments: dict[Name, AssignmentSettings] = Field(default_factory=dict)
    quizzes: dict[Name, Quiz] = Field(default_factory=dict)
    grades: Annotated[dict[str, Category], AfterValidator(checked_categories)] = Field(default_factory=dict)
    outside: dict[Name, Outside] = Field(default_factory=dict)
    oidc: Oidc | None = None
    lti: Lti | None = None

    @model_validator(mode="after")
    def _assignments_open_before_they_are_due(self) -> Self:
        def moment(written: datetime) -> datetime:
            return written if written.tzinfo else written.replace(tzinfo=ZoneInfo(self.timezone))

        for name, assignment in self.assignments.items():
            for own in (AssignmentDates(), *assignment.sections.values()):
                opens, due = own.opens or assignment.opens, own.due or assignment.due
                if opens and due and moment(opens) >= moment(due):
                    raise ValueError(f"in assignments.{name}, `opens` ({opens}) must be before `due` ({due})")
        return self

    def late_policy(self, name: str) -> LatePolicy:
        return self.assignment(name).late or self.late

    def assignment(self, name: str) -> AssignmentSettings:
        return self.assignments.get(name, AssignmentSettings())


def read_settings(path: Path) -> Settings:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB.")
    try:
        return Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}. Text goes in quotes, and dates read 2027-03-01T23:59:00.") from error
    except ValidationError as error:
        raise invalid(path, error) from error
