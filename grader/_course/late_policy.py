"""The `late` table of `course.toml`, which the course, an assignment and an online homework may each have."""

from pydantic import Field

from grader._course.toml_tables import Table


class LatePolicy(Table):
    percent_per_day: float = Field(default=0, ge=0, le=100)
    grace_minutes: float = Field(default=0, ge=0, le=1e6)
    cutoff_days: float | None = Field(default=None, ge=0, le=1e4)
