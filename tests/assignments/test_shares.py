"""What a diagnosed answer earns, worked by hand. Usually `transposed` keeps 0.75, `reversed` 0.5 and `all-zero` 0."""

import pytest

from assignments._diagnosis.credit import credit_for
from assignments._diagnosis.findings import Diagnosis, Finding


def together(*names, complete=True):
    return Diagnosis((tuple(map(Finding, names)),), complete)


@pytest.mark.parametrize(
    ("diagnosis", "by_entries", "shares", "credit"),
    [
        (Diagnosis(), 0.2, {}, 0.2),
        (together("transposed"), 0.2, {}, 0.75),
        (together("transposed", "reversed"), 0.2, {}, 0.375),
        (together("transposed", "all-zero"), 0, {}, 0),
        (together("reversed"), 0.6, {}, 0.6),  # a usual share never lowers a mark
        (together("reversed"), 0.6, {"reversed": 0.25}, 0.25),  # but the author's does
        (together("reversed"), 0.6, {"transposed": 0.25}, 0.6),
        (together("transposed", "mine"), 0.6, {"mine": 0.5}, 0.375),
        (together("transposed", "mine"), 0.2, {}, 0.2),  # `mine` has no share
        (together("transposed", complete=False), 0.2, {}, 0.2),
        (Diagnosis.either("reversed", "transposed"), 0.2, {}, 0.75),
        (together("other-specification"), 0.2, {"other-specification": 0.5}, 0.5),
        (together("other-specification", "other-specification"), 0.2, {"other-specification": 0.5}, 0.2),
    ],
)
def test_each_mistake_keeps_its_share_of_a_functions_points(diagnosis, by_entries, shares, credit):
    assert credit_for(diagnosis, by_entries, shares, usual=True) == credit


def test_other_answers_earn_only_the_authors_shares():
    earned = [credit_for(together("transposed"), 0.2, shares, usual=False) for shares in ({}, {"transposed": 0.4})]
    assert earned == [0.2, 0.4]
