"""The tables of `course.toml` that the course site reads."""

from collections import Counter
from datetime import datetime
from itertools import chain
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    AliasChoices,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from grader._course.late_policy import LatePolicy
from grader._course.toml_tables import Deadline, Opening, Table, dates_of_section

MAX_QUESTIONS = 200
MAX_MINUTES = 100_000
HOMEWORK_TRIES = 3
EXAM_ONLY = ("minutes", "extra_minutes", "keep", "results", "online")

Closes = Annotated[Deadline | None, Field(validation_alias=AliasChoices("closes", "due"))]  # `due`, as in an assignment


class Pool(Table):
    """Each student gets `pick` of the questions, or all. They are worth the same, so every paper has one total."""

    questions: tuple[str, ...] = Field(min_length=1, max_length=2000)
    pick: int | None = Field(default=None, ge=1)
    points: float = Field(default=1, gt=0, le=10_000)
    as_choice: bool | None = None

    @property
    def size(self) -> int:
        return self.pick or len(self.questions)

    @model_validator(mode="after")
    def _has_enough_questions(self) -> Self:
        if self.size > len(self.questions):
            raise ValueError(f"pick is {self.pick}, but the pool has only {len(self.questions)} questions")
        return self


class QuizDates(Table):
    """One section's dates. A date that is left out is the class's."""

    opens: Opening | None = None
    closes: Closes = None


class Quiz(Table):
    mode: Literal["exam", "homework"] = "exam"
    title: str | None = None
    questions: tuple[str, ...] = ()
    pools: tuple[Pool, ...] = ()
    as_choice: bool = False
    shuffle: bool = True
    reserve: bool = False
    online: bool = True
    opens: Opening | None = None
    closes: Closes = None
    sections: dict[str, QuizDates] = Field(default_factory=dict)
    minutes: float | None = Field(default=None, gt=0, le=MAX_MINUTES)
    attempts: int = Field(default=1, ge=1, le=20)
    keep: Literal["best", "last"] = "best"
    results: Literal["after-close", "after-attempt", "never"] | Opening = "after-close"
    extra_minutes: dict[str, Annotated[float, Field(ge=0, le=MAX_MINUTES)]] = Field(default_factory=dict)
    extensions: dict[str, Deadline] = Field(default_factory=dict)
    late: LatePolicy | None = None

    @property
    def is_homework(self) -> bool:
        return self.mode == "homework"

    @property
    def all_pools(self) -> tuple[Pool, ...]:
        """The pools, after one for the questions that everyone gets."""
        return (Pool(questions=self.questions), *self.pools) if self.questions else self.pools

    @property
    def exercises(self) -> tuple[str, ...]:
        return (*self.questions, *(name for pool in self.pools for name in pool.questions))

    @property
    def size(self) -> int:
        return len(self.questions) + sum(pool.size for pool in self.pools)

    @property
    def max_points(self) -> float:
        return len(self.questions) + sum(pool.size * pool.points for pool in self.pools)

    def asks_as_choice(self, exercise: str) -> bool:
        own = next((pool.as_choice for pool in self.pools if exercise in pool.questions), None)
        return self.as_choice if own is None else own

    def dates(self, section: str) -> tuple[datetime | None, datetime | None]:
        """When it opens and closes for a section. "" stands for the rest of the class."""
        own = dates_of_section(self.sections, section) or QuizDates()
        return own.opens or self.opens, own.closes or self.closes

    @model_validator(mode="before")
    @classmethod
    def _default_tries_of_homework(cls, table: object) -> object:
        if isinstance(table, dict) and table.get("mode") == "homework":
            return {"attempts": HOMEWORK_TRIES} | table
        return table

    @model_validator(mode="after")
    def _fits_its_mode(self) -> Self:
        if self.late and not self.is_homework:
            raise ValueError('an exam takes no late work: remove `late`, or set mode = "homework"')
        for name in EXAM_ONLY if self.is_homework else ():
            if getattr(self, name) != Quiz.model_fields[name].get_default(call_default_factory=True):
                raise ValueError(f"`{name}` is only for exams: remove it from this homework")
        return self

    @field_validator("results", mode="wrap")
    @classmethod
    def _one_message_for_bad_results(cls, value: object, validate: ValidatorFunctionWrapHandler) -> object:
        try:
            return validate(value)
        except ValidationError:
            raise ValueError('write "after-close", "after-attempt", "never" or a date like 2027-03-01') from None

    @model_validator(mode="after")
    def _questions_and_dates_are_valid(self) -> Self:
        if not 1 <= self.size <= MAX_QUESTIONS:
            raise ValueError(f"list 1 to {MAX_QUESTIONS} questions, in `questions` or in `pools`")
        if repeated := [name for name, count in Counter(self.exercises).items() if count > 1]:
            raise ValueError(f"{repeated[0]!r} is listed twice; list each question once")
        windows = {section: self.dates(section) for section in ("", *self.sections)}
        dates = [*chain(*windows.values()), self.results, *self.extensions.values()]
        if any(isinstance(date, datetime) and not 2000 <= date.year < 3000 for date in dates):
            raise ValueError("write years from 2000 to 2999; for no limit, leave the date out")
        for section, (opens, closes) in windows.items():
            if closes and not self.closes:
                raise ValueError("set `closes` for the class too: it holds for students in no listed section")
            if opens and closes and (opens.tzinfo is None) == (closes.tzinfo is None) and closes <= opens:
                raise ValueError("`closes` must come after `opens`" + (f" in section {section}" if section else ""))
        return self


def _secure(url: str) -> str:
    parts = urlsplit(url)
    local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    if not (local or (parts.scheme == "https" and parts.hostname)):
        raise ValueError("write an address that starts with https://")
    return url


SecureUrl = Annotated[str, AfterValidator(_secure)]


class Oidc(Table):
    """The client secret is not here, since this file is committed: it comes from GABARITO_OIDC_SECRET."""

    issuer: SecureUrl
    client_id: str = Field(min_length=1)
    site_url: SecureUrl
    label: str = "OpenID Connect"
    claim: str = "email"
    match: Literal["email", "id"] = "email"
    scopes: tuple[str, ...] = ("email", "profile")
    instructors: tuple[str, ...] = ()
    assistants: tuple[str, ...] = ()
    trust_unverified_email: bool = False

    def staff(self, role: str) -> tuple[str, ...]:
        return {"instructor": self.instructors, "assistant": self.assistants}[role]


def _origin(url: str) -> str:
    parts = urlsplit(url)
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise ValueError("write the site's address with nothing after the host, like https://course.example.edu")
    return url.rstrip("/")


SiteUrl = Annotated[SecureUrl, AfterValidator(_origin)]


class Lti(Table):
    """The LMS, and the one course in it that may launch this one. The tool's private key is in the store."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)  # for pasted ids

    site_url: SiteUrl
    issuer: str = Field(min_length=1)
    client_id: str = Field(min_length=1)
    auth_url: SecureUrl
    token_url: SecureUrl
    keys_url: SecureUrl
    token_audience: str = ""
    deployment_id: str = ""
    course_id: str = ""
    assistants: tuple[str, ...] = ()
    send_marks: bool = True

    @property
    def is_connected(self) -> bool:
        return bool(self.deployment_id and self.course_id)

    @property
    def lms_course(self) -> str:
        """Names the course among all LMSs. All of hosted Canvas has one issuer, so that alone would not do."""
        return " ".join((self.issuer, self.client_id, self.deployment_id, self.course_id))
