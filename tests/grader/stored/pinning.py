"""`python -m tests.grader.stored.pinning` adds to `keys.jsonl` each built-in exercise that it lacks.

A line is one issued variant and its right answers. To correct a key on purpose, delete its line first.
"""

import json
from pathlib import Path

from assignments._bank import Bank
from assignments._kinds.code import Code
from assignments._kinds.numeric import Numeric

KEYS = Path(__file__).with_name("keys.jsonl")


def pinned():
    lines = map(json.loads, KEYS.read_text("utf-8").splitlines())
    return {line["variant"]["exercise"]: line for line in lines}


def right_answer(part):
    if part.key is None:
        return "A written answer."
    if isinstance(part.kind, Code):
        return part.kind.answer_giving(part, part.key, "en")
    return part.key if isinstance(part.kind, Numeric) else part.typed(part.key, "en")


if __name__ == "__main__":
    bank, known = Bank(), pinned()
    with KEYS.open("a", encoding="utf-8") as file:
        for variant in (bank.draw(exercise, 1) for exercise in bank.ids if exercise not in known):
            line = {"variant": variant.stored(), "answers": {part.name: right_answer(part) for part in variant.parts}}
            print(json.dumps(line, default=lambda array: array.tolist(), separators=(",", ":")), file=file)
