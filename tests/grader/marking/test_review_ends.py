"""Which reviews end when a person marks the cells."""

import pytest

from grader._judge.job import Note, Outcome, Score

SCORES = (Score("hw", "a", 2, None), Score("hw", "b", 2, 2))


@pytest.mark.parametrize(
    ("key", "ends"), [("answer-not-found", True), ("out-of-time", True), ("too-many-points", True), ("damaged", False)]
)
def test_the_reason_decides_and_not_the_wording_of_its_message(key, ends):
    for values in ({}, {"cells": "a"}):
        outcome = Outcome.restore(Outcome("needs-review", (Note(key, values),), scores=SCORES).stored())
        assert outcome.held([("hw", "b")])
        assert outcome.held([("hw", "a")]) is not ends
