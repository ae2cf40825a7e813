import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assignments import Choice, Code, Numeric, Symbolic
from assignments._kinds.choice import picked
from assignments._kinds.code import Failed
from assignments._messages import LANGUAGES


def credit(kind, key, answer, lang="en"):
    key = kind.value(key)
    return kind.credit(kind.accept(answer, key, lang), key)


@pytest.mark.parametrize(
    ("kind", "key", "passing", "failing"),
    [
        (Numeric(decimals=2), 0.26, [0.26, "0,26", 0.2649, 0.2501, np.float32(0.26), 0.26 + 0j], [0.27, 0.25, -0.26]),
        (Numeric(decimals=2), 0.2668, [0.27, 0.26], [0.28, 0.25, 0.3]),
        (Numeric(significant=3), 1.2345e-7, [1.23e-7, 1.24e-7, "1,23×10^-7"], [0, 1.22e-7, 1.25e-7, 1.23e-6]),
        (Numeric(significant=2), 0.001, [0.001, 0.00109], [0.0011, 0.0009]),
        (Numeric(significant=3), -4567, [-4570, -4560], [4567, -4580, -4550]),
        (Numeric(whole=True), 1541, [1541, 1541.0, "1.541", "1 541", [1541]], [1540, 1542, 1541.001, 10**400]),
        (Numeric(whole=True), 10**9, [10**9], [10**9 + 1, float("inf")]),
    ],
)
def test_less_than_one_unit_in_the_last_place_passes(kind, key, passing, failing):
    assert [credit(kind, key, answer) for answer in passing] == [1] * len(passing)
    assert [credit(kind, key, answer) for answer in failing] == [0] * len(failing)


@pytest.mark.parametrize(
    ("answer", "earned"),
    [([1, 2, 0, 4], 1), ([[1], [2], [0], [4]], 1), ([1, 2, 0, 9], 0.75), ([1, 9, 9, 9], 0.25), ([0, 0, 0, 0], 0)],
)
def test_each_entry_earns_its_share_but_zeros_alone_earn_nothing(answer, earned):
    assert credit(Numeric(decimals=1), [1, 2, 0, 4], answer) == earned


@pytest.mark.parametrize(
    "answer", [[1, 2, 3], [[1, 2], [3]], [[1, 2, 3], [4, 5, 6]], {1: 2}, [None, 2], [np.nan, 1], 1j]
)
def test_an_answer_of_the_wrong_form_is_refused_not_marked(answer):
    with pytest.raises(ValueError, match=r"shape|real numbers"):
        credit(Numeric(decimals=1), [1, 2], answer)


def test_a_transposed_matrix_is_another_shape():
    with pytest.raises(ValueError, match=r"\(3, 2\).*\(2, 3\)"):
        credit(Numeric(decimals=1), np.ones((2, 3)), np.ones((3, 2)))


def test_values_are_apart_only_if_no_answer_passes_for_both():
    kind = Numeric(decimals=2)
    key = kind.value([1, 0.5])
    assert not kind.apart(key, kind.value([1, 0.519]))
    assert kind.apart(key, kind.value([1, 0.521]))
    assert kind.trivial(kind.value([0.004, 0])) and not kind.trivial(kind.value([0.02, 0]))


@given(
    st.sampled_from([Numeric(decimals=1), Numeric(decimals=3), Numeric(significant=1), Numeric(significant=3)]),
    st.sampled_from([(), (1,), (2,), (3,), (2, 2), (3, 2)]),
    st.integers(-12, 9),
    st.integers(0, 2**32),
    st.sampled_from(LANGUAGES),
)
def test_what_is_displayed_earns_full_marks(kind, shape, exponent, seed, lang):
    key = kind.value(np.random.default_rng(seed).normal(size=shape) * 10.0**exponent)
    assert credit(kind, key, kind.show(key, lang), lang) == 1
    assert credit(kind, key, eval(kind.literal(key))) == 1


@pytest.mark.parametrize(
    "build",
    [
        Numeric,
        lambda: Numeric(decimals=1, whole=True),
        lambda: Numeric(whole=True).value(1.5),
        lambda: Numeric(decimals=1).value(np.inf),
        lambda: Numeric(decimals=1).value([]),
        lambda: Choice(("a",)),
        lambda: Choice(("a", "a", "b")),
        lambda: Choice(("a", "b")).value("c"),
    ],
)
def test_an_authors_slip_is_an_error(build):
    with pytest.raises(ValueError):
        build()


def test_an_option_is_picked_by_its_letter_however_typed():
    assert [picked(text, 3, "en") for text in ("a", " B ", "(c)", "b)", "ｂ")] == [0, 1, 2, 1, 1]
    for answer in ("d", "ab", "()", 1, ["a"]):
        with pytest.raises(ValueError, match='"a", "b", "c"'):
            picked(answer, 3, "en")


def test_an_equivalent_formula_passes():
    import sympy

    x, T = sympy.symbols("x T", positive=True)
    kind = Symbolic(("x", "T"))
    assert [credit(kind, x * (x + T), text) for text in ("x^2 + xT", "x(T+x)", "x^2 + T", 0)] == [1, 1, 0, 0]
    assert kind.trivial(kind.value(0)) and not kind.trivial(kind.value(x))
    with pytest.raises(ValueError, match="quotes"):
        credit(kind, x, ["x"])
    with pytest.raises(ValueError, match="undeclared"):
        kind.value(sympy.Symbol("y"))


CODE = Code(lambda given, rng: [], outputs=("Y", "n"))
Y = np.array([[1.0, -2.5, 0.001], [0.3, 0.7, 10.0]])
KEY = CODE.results(lambda n: (Y, n), [(7,), (50_000,)])


@pytest.mark.parametrize(
    ("results", "earned"),
    [
        ([(Y, 7), (Y, 50_000)], 1),
        ([[Y.tolist(), 7.0], {"n": 50_000, "Y": Y.astype("float32")}], 1),
        ([{"first": Y, "second": [7]}, (Y + 0.0019, 50_000)], 1),
        ([(Y, 7), (Y + 0.0021, 50_000)], 0.75),
        ([(Y, 7), (Y, 50_001)], 0.75),
        ([(Y.T, 7), (Y * np.nan, "50000")], 0.25),
        ([(Y, 7), Failed("KeyError")], 0.5),
        ([(Y, 7), (Y, 50_000, 1)], 0.5),
        ([(None, 7), None], 0.25),
        ([(Y[0], 0), (Y.ravel(), np.inf)], 0),
    ],
)
def test_each_output_of_each_case_earns_its_share(results, earned):
    assert CODE.credit(CODE.accept(results, KEY, "en"), KEY) == earned


@pytest.mark.parametrize(("results", "message"), [([Failed("KeyError")] * 2, "KeyError"), ([None, None], "Y, n")])
def test_a_function_that_gives_nothing_usable_is_told_why(results, message):
    with pytest.raises(ValueError, match=message):
        CODE.accept(results, KEY, "en")


def test_text_infinite_and_zero_outputs():
    kind = Code(lambda given, rng: [])
    key = kind.results(lambda value: value, [("abc",), (np.inf,), (0.0,)])
    marks = [
        kind.credit(kind.accept(x, key, "en"), key) for x in (["abc", np.inf, 0], ["ab", np.inf, 0], ["", 1e300, 0])
    ]
    assert marks == [1, 2 / 3, 0]
    assert not kind.trivial(key) and kind.trivial(key[2:])


def test_a_function_cannot_change_a_case():
    case = (np.ones(2),)
    Code(lambda given, rng: []).results(lambda x: x.__imul__(3), [case])
    assert case[0].tolist() == [1, 1]
