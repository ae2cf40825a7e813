"""Stored records that are lists: decisions, excuses, imported marks and students' requests."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from assignments.internal import invalid
from grader._course.files import is_there, read_record, write_record

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class StoredList(Generic[Entry]):
    """A kind of record that holds one list, under `key`. Its entries are checked when they are read."""

    key: str
    entries: TypeAdapter[tuple[Entry, ...]]

    def read(self, path: Path) -> tuple[Entry, ...]:
        """Empty if there is no file."""
        try:
            return self.entries.validate_python(read_record(path).get(self.key)) if is_there(path) else ()
        except ValidationError as error:
            raise invalid(path, error) from error

    def write(self, path: Path, entries: Iterable[Entry]) -> None:
        """It is on disk when this returns."""
        write_record(path, {self.key: self.entries.dump_python(tuple(entries), mode="json")}, durable=True)
