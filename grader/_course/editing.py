"""Changes to `course.toml` that keep its comments and layout."""

from collections.abc import Mapping, Sequence

import tomlkit

from grader._course.files import write_whole
from grader._course.folder import Course
from grader._course.locks import locked


def set_setting(course: Course, tables: Sequence[str], key: str, value: object) -> None:
    set_settings(course, tables, {key: value})


def set_settings(course: Course, tables: Sequence[str], values: Mapping[str, object]) -> None:
    """Sets them all at once in the table that `tables` leads to, making the tables that are missing."""
    path = course.root / "course.toml"
    with locked(course.root / "results", "course.toml"):
        document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
        table = document
        for depth, name in enumerate(tables, 1):
            if name not in table:
                inline = isinstance(table, tomlkit.items.InlineTable)
                table[name] = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=depth < len(tables))
            table = table[name]
        for key, value in values.items():
            table[key] = value
        write_whole(path, tomlkit.dumps(document))
