import contextlib
import dataclasses
import itertools
import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader._sandbox.child.values import decode, encode
from grader._sandbox.replies import ValueReply

scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.complex_numbers()
plain = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers() | st.text(), inner)
)
keys = st.sampled_from(["dtype", "shape", "data", "tuple", "keys", "values", "complex"])
forged = st.recursive(
    st.integers() | st.sampled_from(["float64", "object", "AAAAAAAAAAA=", 1.5]),
    lambda inner: st.lists(inner) | st.dictionaries(keys, inner),
)


def sent(value):
    line = json.dumps({"id": 1, "status": "ok", "value": encode(value)})
    return ValueReply.model_validate_json(line).as_value(False).value


@given(plain)
def test_plain_data_arrives_unchanged(value):
    assert repr(sent(value)) == repr(value)


@given(arrays.arrays(arrays.floating_dtypes() | arrays.integer_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_arrive_unchanged_in_any_layout(array):
    np.testing.assert_array_equal(sent(array.T), array.T)
    assert sent(array.T).shape == array.T.shape


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.float32(0.5), 0.5),
        (np.int64(3), 3),
        (np.True_, True),
        (Fraction(1, 4), 0.25),
        (Decimal("0.48"), 0.48),
        (range(2), [0, 1]),
        ((n for n in (1, 2)), [1, 2]),
        ({"a": 1}.values(), [1]),
        (np.array([1, None]), [1, None]),
        (dataclasses.make_dataclass("Pair", ["a"])(1), {"a": 1}),
        (10**400, 10**400),
    ],
)
def test_near_relatives_become_plain(value, expected):
    assert repr(sent(value)) == repr(expected)


def test_what_is_not_plain_or_is_too_large_is_refused():
    loop = []
    loop.append(loop)
    for value in (object(), np.ndarray, loop, itertools.count(), np.broadcast_to(0.0, (10**6, 10**6)), 10**5000):
        with pytest.raises(ValueError):
            encode(value)
    for dtype, shape in (("object", [1]), ("float64", [10**9, 0]), ("float64", ["x" * 10**6, 10**9])):
        with pytest.raises(ValueError):
            decode({"dtype": dtype, "shape": shape, "data": ""})


@given(forged)
def test_forged_data_is_plain_or_a_value_error(data):
    with contextlib.suppress(ValueError):
        value = decode(data)
        assert repr(sent(value)) == repr(value)


def test_a_forged_error_name_does_not_get_through():
    assert ValueReply(id=1, status="error", error="x=0.37").as_value(True).error == "Exception"
