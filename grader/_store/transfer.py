"""Copying one store into another."""

from sqlalchemy import func, select

from assignments.internal import InputError
from grader._store import tables
from grader._store.store import Store

BATCH = 1000


def copy_store(source: Store, target: Store) -> dict[str, int]:
    """Copies one moment of `source` into an empty `target`, wholly or not at all. Returns the rows of each table."""
    contents = [table for table in tables.metadata.sorted_tables if table is not tables.owner]
    copied = {}
    with source.snapshot() as old, target.writing("schema") as new:
        if any(new.execute(select(table).limit(1)).first() for table in contents):
            raise InputError(f"{target.name} already holds a course's data. Copy into an empty database.")
        for table in contents:
            for rows in old.execute(select(table).execution_options(yield_per=BATCH)).mappings().partitions():
                new.execute(table.insert(), [dict(row) for row in rows])
            if "id" in table.c and not target.is_file:
                # Rows that bring their own ids do not advance PostgreSQL's counter.
                new.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id))))
            copied[table.name] = new.execute(select(func.count()).select_from(table)).scalar_one()
    return copied
