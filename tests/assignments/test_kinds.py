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
        (Numeric(significant=3), 3**50, [3**50, [3**50], 7.18e23], [3**49, -(3**50)]),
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
    "answer", [[1, 2, 3], [[1, 2], [3]], [[1, 2, 3], [4, 5, 6]], {1: 2}, [None, 2], [np.nan, 1], [1, 2 + 1j]]
)
def test_an_answer_of_the_wrong_form_is_refused_not_marked(answer):
    with pytest.raises(ValueError, match=r"shape|real numbers"):
        credit(Numeric(decimals=1), [1, 2], answer)


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ([1541, 2], "1.541; 2"),
        ([[1541, 2], [3, 4]], "1.541 2\n3 4"),
        ([[1, 2**64], [3, 4]], [[1, 2**64], [3, 4]]),
    ],
)
def test_the_keys_form_settles_how_an_answer_is_read(key, answer):
    assert credit(Numeric(whole=True), key, answer) == 1


def test_the_keys_shape_settles_what_a_comma_means():
    kind = Numeric(decimals=1)
    assert credit(kind, [[1, 2], [3, 4]], "1,2\n3,4") == credit(kind, [[1.2], [3.4]], "1,2\n3,4") == 1


def test_true_and_false_are_compared_as_one_and_zero():
    assert credit(Numeric(whole=True), [True, False], [True, False]) == 1
    kind = Code(lambda given, rng: [])
    key = kind.results(lambda: [True, False], [()])
    assert [kind.credit(kind.accept([x], key, "en"), key) for x in ([1, 0], [True, True])] == [1, 0]


def test_zeros_and_small_entries_beside_significant_digits():
    kind, key = Numeric(significant=2), [30, 0.0012, 0]
    answers = [30, 0.0012, 1e-12], [30, 0.0014, 0], [30, 0.0012, 1e-6]
    assert [credit(kind, key, answer) for answer in answers] == [1, 2 / 3, 2 / 3]


def test_a_value_of_another_shape_earns_nothing():
    kind = Numeric(decimals=1)
    one, two = kind.value(1), kind.value([1, 1])
    assert kind.credit(one, two) == 0 and kind.apart(one, two)


@pytest.mark.parametrize(
    ("kind", "key", "shown", "instruction"),
    [
        (Numeric(whole=True), 1234567, "1234567", "um número inteiro"),
        (Numeric(whole=True), [1, 2], "(1; 2)", "um vetor de 2 elementos, em números inteiros"),
        (Numeric(decimals=2), [[1 / 3], [1]], "[[0,33]; [1,00]]", "uma matriz 2×1, com 2 ou mais casas decimais"),
        (Numeric(significant=3), 2 / 30, "0,0667", "um número, com 3 ou mais algarismos significativos"),
    ],
)
def test_the_precision_asked_for_is_the_one_shown(kind, key, shown, instruction):
    key = kind.value(key)
    assert (kind.show(key, "pt"), kind.instruction(key, "pt")) == (shown, f"Responda com {instruction}.")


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
        lambda: Numeric(decimals=1, significant=1, whole=True),
        lambda: Numeric(decimals=1).value(np.ones((2, 2, 2))),
        lambda: CODE.results(lambda n: (n, None), [(1,)]),
        lambda: CODE.results(lambda n: n, [(1,)]),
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
    for answer in ("d", "ab", "Xa", "()", 1, ["a"]):
        with pytest.raises(ValueError, match='"a", "b", "c"'):
            picked(answer, 3, "en")


def test_an_equivalent_formula_passes():
    import sympy

    x, T = sympy.symbols("x T", positive=True)
    kind = Symbolic(("x", "T"))
    assert [credit(kind, x * (x + T), text) for text in ("x^2 + xT", "x(T+x)", "x^2 + T", 0)] == [1, 1, 0, 0]
    assert kind.trivial(kind.value(0)) and not kind.trivial(kind.value(x))
    key = kind.value(1.5 * x**T)
    assert credit(kind, key, kind.show(key, "pt"), "pt") == credit(kind, key, eval(kind.literal(key))) == 1
    assert "`x`, `T`" in kind.instruction(key, "pt") and kind.markdown(key, "pt") == "$1{,}5 x^{T}$"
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
        ([np.array([1, 7]), np.array([1, 50_000])], 0.5),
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


def test_a_function_may_return_a_whole_number_of_any_size():
    kind = Code(lambda given, rng: [])
    key = kind.results(lambda: 2.0**70, [()])
    assert [kind.credit(kind.accept([2**n], key, "en"), key) for n in (70, 69, 7000)] == [1, 0, 0]


def test_a_function_with_one_output_must_return_it():
    with pytest.raises(ValueError, match="devolver: um valor"):
        Code(lambda given, rng: []).accept([None], KEY, "pt")


@pytest.mark.parametrize(
    ("wanted", "tolerance"), [(0.001, 2.2e-6), (0.5, 1.02e-4), (5000.5, 1.0001), (5000, 0.1), (0, 2e-6)]
)
def test_an_outputs_tolerance_follows_its_size_and_mistakes_lie_three_times_as_far(wanted, tolerance):
    kind = Code(lambda given, rng: [])

    def off_by(times):
        return kind.results(lambda: wanted + times * tolerance, [()])

    assert [kind.credit(off_by(times), off_by(0)) for times in (-0.99, 0.99, -1.01, 1.01)] == [1, 1, 0, 0]
    assert [kind.apart(off_by(times), off_by(0)) for times in (2.9, 3.1)] == [False, True]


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
