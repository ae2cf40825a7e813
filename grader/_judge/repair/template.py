"""A notebook as it was issued: the pattern that a submission is repaired against."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

_DEFINITION = re.compile(
    r"^(?:(?:async +)?def +(\w+)|class +(\w+)|(\w+(?: *, *\w+)*) *(?::[^=\n]+)?=(?!=))", re.MULTILINE
)


@dataclass(frozen=True, eq=False)
class IssuedCell:
    """A cell as it was issued: a slot that one submitted cell fills. Those that nbgrader does not track have no id."""

    kind: str
    source: str  # as it is run, hidden tests included
    shown: str | None  # as the student got it, if that is known
    id: str = ""
    cell_id: str = ""
    answer: bool = False
    locked: bool = False
    task: bool = False
    points: float | None = None
    checksum: str | None = None
    marked: bool = False  # its first line names it
    raw: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def test(self) -> bool:
        return self.points is not None and not self.manual

    @property
    def manual(self) -> bool:
        return self.points is not None and (self.answer or self.task or self.kind != "code")

    @cached_property
    def unspaced(self) -> str:
        return without_spacing(self.source if self.shown is None else self.shown)

    @cached_property
    def names(self) -> frozenset[str]:
        return defined_names(self.source) if self.kind == "code" else frozenset()

    def untouched(self, source: str) -> bool:
        return source == self.shown or without_spacing(source) in ("", self.unspaced)


@dataclass(frozen=True, eq=False)
class Template:
    name: str
    slots: tuple[IssuedCell, ...]
    metadata: Mapping[str, Any]
    complete: bool = True  # False when only the tracked cells are known

    @cached_property
    def blocks(self) -> tuple[tuple[IssuedCell, ...], ...]:
        """The tracked cells, cut into questions: each ends with its tests."""
        blocks: list[list[IssuedCell]] = [[]]
        for slot in self.slots:
            if slot.id:
                if not slot.test and blocks[-1] and (blocks[-1][-1].test or blocks[-1][-1].manual):
                    blocks.append([])
                blocks[-1].append(slot)
        return tuple(map(tuple, blocks))


def without_spacing(source: str) -> str:
    """Text without its spacing, which editors change."""
    return "".join(source.split())


def defined_names(source: str) -> frozenset[str]:
    """Top-level names, found without parsing: a cell may hold magics or a syntax error."""
    found = ",".join("".join(groups) for groups in _DEFINITION.findall(source))
    return frozenset(found.replace(",", " ").split())
