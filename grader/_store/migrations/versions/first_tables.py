"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def upgrade() -> None:
    op.create_table("owner", *_required(sa.Text, "course"), sa.PrimaryKeyConstraint("course"))
    op.create_table(
        "codes",
        *_required(sa.Text, "role", "person", "salt", "handle", "digest"),
        sa.PrimaryKeyConstraint("role", "person"),
        sa.UniqueConstraint("handle", name="codes_handle"),
    )
    op.create_table(
        "guesses",
        *_required(sa.Text, "target"),
        *_required(sa.DateTime, "at"),
        sa.Index("guesses_target", "target", "at"),
        sa.Index("guesses_at", "at"),
    )
    op.create_table(
        "sessions",
        *_required(sa.Text, "digest", "role", "person", "via"),
        *_required(sa.DateTime, "expires_at"),
        sa.PrimaryKeyConstraint("digest"),
        sa.Index("sessions_person", "role", "person"),
    )
    op.create_table(
        "attempts",
        *_required(sa.Integer, "id", "number"),
        *_required(sa.Text, "quiz", "student"),
        *_required(sa.DateTime, "started_at"),
        *_optional(sa.DateTime, "granted_until", "sealed_at"),
        *_required(sa.Boolean, "submitted"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("student", "quiz", "number", name="attempts_number"),
        sa.Index("attempts_quiz", "quiz"),
    )
    op.create_table(
        "items",
        *_required(sa.Integer, "attempt", "number"),
        *_required(sa.Text, "exercise", "slot"),
        *_required(sa.Double, "worth"),
        *_optional(sa.Double, "override"),
        *_optional(sa.DateTime, "saved_at"),
        *_optional(sa.Text, "language", "answers"),
        *_required(sa.Text, "variant"),
        sa.PrimaryKeyConstraint("attempt", "number"),
        sa.ForeignKeyConstraint(["attempt"], ["attempts.id"], name="items_attempt"),
    )
    op.create_table(
        "grants",
        *_required(sa.Text, "quiz", "student"),
        *_required(sa.Double, "minutes"),
        sa.PrimaryKeyConstraint("quiz", "student"),
    )
    op.create_table("voids", *_required(sa.Text, "quiz", "exercise"), sa.PrimaryKeyConstraint("quiz", "exercise"))
    op.create_table(
        "practice",
        *_required(sa.Text, "student", "ticket", "exercise"),
        *_required(sa.Double, "share"),
        *_required(sa.JSON, "mistakes"),
        *_required(sa.DateTime, "at"),
        sa.PrimaryKeyConstraint("student", "ticket"),
    )
    op.create_table(
        "audit",
        *_required(sa.Integer, "id"),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "actor", "action", "quiz", "student", "detail", "reason"),
        sa.PrimaryKeyConstraint("id"),
    )
