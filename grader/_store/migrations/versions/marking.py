"""Who is marking which answer, and how a written answer in an exam was marked."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("items", sa.Column("marking", sa.Text))
    op.create_table(
        "claims",
        sa.Column("question", sa.Text, primary_key=True),
        sa.Column("answer", sa.Text, primary_key=True),
        sa.Column("marker", sa.Text, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
    )
