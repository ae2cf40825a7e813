"""`gabarito new exercise` copies a built-in exercise into a course, with the private imports that it had then."""

from importlib import import_module
from pathlib import Path

import pytest

from assignments._verify.proof import prove

IMPORTED_BY_1F5B987 = {
    "draws": ("array", "between", "matrix", "number", "pick", "vector"),
    "networks": ("Cell", "Network", "specification", "supervised", "weights"),
    "scalar": ("gradients", "states"),
    "slips": ("BACKWARD_SLIPS", "flawed_gradients"),
}


@pytest.mark.parametrize(("module", "names"), IMPORTED_BY_1F5B987.items())
def test_what_the_copies_import_is_still_there(module, names):
    assert set(names) <= set(vars(import_module(f"assignments._rnn.{module}")))


@pytest.mark.slow
def test_a_copy_made_by_1f5b987_still_verifies():
    assert prove(Path(__file__).with_name("copied"), "truncated-bptt", seeds=2).faults == ()
