"""Online homework: which attempts hold its tries, and what was typed but not yet checked."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("attempts", sa.Column("mode", sa.Text))
    op.add_column("items", sa.Column("draft", sa.Text))
