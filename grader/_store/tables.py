"""The schema as it is today. A change here needs a migration, and a test compares the two."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

REVISION = "0005"


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as plain UTC because SQLite drops zones."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


metadata = MetaData()

owner = Table("owner", metadata, Column("course", Text, primary_key=True))

codes = Table(
    "codes",
    metadata,
    Column("role", Text, primary_key=True),
    Column("person", Text, primary_key=True),
    Column("salt", Text, nullable=False),
    Column("handle", Text, nullable=False),
    Column("digest", Text, nullable=False),
    UniqueConstraint("handle", name="codes_handle"),
)

guesses = Table(
    "guesses",
    metadata,
    Column("target", Text, nullable=False),
    Column("at", Moment, nullable=False),
    Index("guesses_target", "target", "at"),
    Index("guesses_at", "at"),
)

sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("person", Text, nullable=False),
    Column("via", Text, nullable=False),
    Column("expires_at", Moment, nullable=False),
    Index("sessions_person", "role", "person"),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("quiz", Text, nullable=False),
    Column("student", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("granted_until", Moment),
    # Once set, nothing reopens the attempt. One whose time merely ran out has none yet.
    Column("sealed_at", Moment),
    Column("submitted", Boolean, nullable=False),
    Column("mode", Text),  # "homework", or empty in an exam
    UniqueConstraint("student", "quiz", "number", name="attempts_number"),
    Index("attempts_quiz", "quiz"),
)

items = Table(
    "items",
    metadata,
    Column("attempt", Integer, ForeignKey("attempts.id", name="items_attempt"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("exercise", Text, nullable=False),
    # The question itself where everyone gets it, or else the pool that it was picked from.
    Column("slot", Text, nullable=False),
    Column("worth", Double, nullable=False),
    Column("answers", Text),  # JSON, as typed. No mark is stored: fixing an exercise fixes its marks.
    Column("language", Text),
    Column("saved_at", Moment),
    Column("override", Double),
    Column("variant", Text, nullable=False),
    Column("versions", Text),  # JSON: how many times each part's answer has changed
    Column("marking", Text),  # JSON: the ticks, comment and marker of a written answer. Its points are `override`.
    Column("draft", Text),  # JSON: in homework, what is typed and not yet checked. Checking sets `answers`.
)

claims = Table(
    "claims",
    metadata,
    Column("question", Text, primary_key=True),
    Column("answer", Text, primary_key=True),  # a digest, which identical answers share
    Column("marker", Text, nullable=False),
    Column("expires_at", Moment, nullable=False),
)

grants = Table(
    "grants",
    metadata,
    Column("quiz", Text, primary_key=True),
    Column("student", Text, primary_key=True),
    Column("minutes", Double, nullable=False),
    Column("closes", Moment),  # for a student who was let in after the exam had closed
    Column("earlier", JSON),  # what each grant replaced, oldest first, so that it can be undone
)

voids = Table(
    "voids",
    metadata,
    Column("quiz", Text, primary_key=True),
    Column("exercise", Text, primary_key=True),
)

practice = Table(
    "practice",
    metadata,
    Column("student", Text, primary_key=True),
    Column("ticket", Text, primary_key=True),
    Column("exercise", Text, nullable=False),
    Column("share", Double, nullable=False),
    Column("mistakes", JSON, nullable=False),
    Column("at", Moment, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("quiz", Text, nullable=False),
    Column("student", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("reason", Text, nullable=False),
)

lti_facts = Table(
    "lti_facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

lti_nonces = Table(
    "lti_nonces",
    metadata,
    Column("nonce", Text, primary_key=True),
    Column("expires_at", Moment, nullable=False),
)

# A row for each mark that was to go to the LMS. A changed mark gets a new row.
lti_scores = Table(
    "lti_scores",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("lms_course", Text, nullable=False),
    Column("assessment", Text, nullable=False),
    Column("student", Text, nullable=False),
    Column("lms_user", Text, nullable=False),
    Column("line_item", Text, nullable=False),
    Column("points", Double, nullable=False),
    Column("max_points", Double, nullable=False),
    Column("confirmed", Boolean, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("tried_at", Moment),
    Column("error", Text, nullable=False),
)
