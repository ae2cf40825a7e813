"""An issued notebook's questions: the cells and the names that each mark depends on."""

import builtins
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from grader._judge.accounting.statements import impersonal, names_needed, statements
from grader._judge.repair.template import IssuedCell, Template


@dataclass(frozen=True, eq=False)
class Question:
    name: str
    answers: tuple[IssuedCell, ...]
    scored: tuple[IssuedCell, ...]  # its tests, or the answer itself where a person marks it
    names: frozenset[str]  # the variables and functions that it asks for
    numbers: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # the keys that are known, by name

    @property
    def written(self) -> bool:
        return self.scored[0].kind != "code"

    @property
    def functions(self) -> dict[str, int]:
        """The functions that it asks for, each with its number of parameters."""
        stubs = (statement for answer in self.answers for statement in statements(answer.source))
        return {name: stub.parameters for stub in stubs if stub.parameters is not None for name in stub.sets}


def questions_of(template: Template) -> Iterator[Question]:
    """A plain nbgrader notebook asks for the names that its stubs define and those that its tests need."""
    code_answers: tuple[IssuedCell, ...] = ()
    for block in template.blocks:
        # Tests that follow a written answer may still be those of the code before it.
        code_answers = tuple(slot for slot in block if slot.answer and slot.kind == "code") or code_answers
        for slot in block:
            if slot.answer and slot.manual:
                yield Question(slot.id, (slot,), (slot,), slot.names)
        tests = tuple(slot for slot in block if slot.test)
        if tests and code_answers:
            tested = names_needed(statement for test in tests for statement in statements(test.source))
            names = (tested - provided_names(template)).union(*(answer.names for answer in code_answers))
            yield Question(code_answers[-1].id, code_answers, tests, names)


@lru_cache(maxsize=16)
def provided_names(template: Template) -> frozenset[str]:
    """Python's own names, and those that the instructor's cells set."""
    provided = [slot for slot in template.slots if slot.kind == "code" and not slot.answer and not slot.test]
    code = (statement for slot in provided for statement in statements(impersonal(slot.source)))
    names = (name for statement in code for name in statement.sets)
    return frozenset({*vars(builtins), *names})
