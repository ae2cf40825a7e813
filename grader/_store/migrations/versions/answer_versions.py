"""A version for each answer, a closing time for latecomers, and grants that can be undone."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("items", sa.Column("versions", sa.Text))
    op.add_column("grants", sa.Column("closes", sa.DateTime))
    op.add_column("grants", sa.Column("earlier", sa.JSON))
