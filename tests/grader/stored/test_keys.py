"""An edit to the bank must neither strand a variant that was issued nor change its key unnoticed."""

import pytest

from assignments._bank import Bank
from assignments._marking import mark
from assignments._sheet import sheet
from tests.grader.stored.pinning import pinned

PINNED = pinned()


def test_every_built_in_exercise_is_pinned():
    assert set(Bank().ids) <= set(PINNED), "run: python -m tests.grader.stored.pinning"


@pytest.mark.parametrize("exercise", PINNED)
def test_an_issued_variant_keeps_its_key(exercise):
    variant, answers = Bank().restore(PINNED[exercise]["variant"]), PINNED[exercise]["answers"]
    verdict = "unmarked" if variant.exercise.kind == "written" else "right"
    assert {part.name: part.verdict for part in mark(variant, answers).parts} == dict.fromkeys(answers, verdict)
    assert sheet(variant, "en")["prompt"]
