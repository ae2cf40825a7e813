"""General diagnosis, on an instructor's own exercises, which name no mistake for it."""

import json

import numpy as np
import pytest

from assignments._diagnosis.feedback_text import diagnosis_text
from assignments._diagnosis.findings import Diagnosis
from assignments._diagnosis.python_errors import with_error
from assignments._errors import InputError
from assignments._kinds.code import Failed
from assignments._marking import mark
from assignments._messages import LANGUAGES
from assignments._verify.proof import prove
from tests.assignments.authoring import FORMULA, write

RUNNING = """
def cases(g, rng):
    return [(rng.normal(size=shape).round(2),) for shape in [(2, 3), (3, 5), (4, 6)]]

def solve(g):
    return lambda X: (np.tanh(X + g.a / 60).cumsum(axis=1), np.sin(g.b * X).sum(axis=0))

exercise = Exercise(**book, name="running", answer=Code(cases, outputs=("S", "totals")), solve=solve)
"""
SOLUTION = "def running(X):\n    return np.tanh(X + << a >> / 60).cumsum(axis=1), np.sin(<< b >> * X).sum(axis=0)"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    return write(tmp_path_factory.mktemp("course"), RUNNING, solution_jinja=SOLUTION).draw("sample", 1)


def spoiled(variant, spoil):
    return mark(variant, {"running": [spoil(*outputs) for outputs in variant.parts[0].key]})


def told(variant, marked, lang="en"):
    return diagnosis_text(variant, [part.diagnosis for part in marked.parts], lang)


@pytest.mark.parametrize(
    ("spoil", "mistakes", "fraction", "words"),
    [
        (lambda S, v: (-S, -v), "opposite-sign", 0.5, "`S`, `totals`: The sign"),
        (lambda S, v: (S * len(v), v * len(v)), "wrong-factor", 0.75, "`X.shape[1]` times too large"),
        (lambda S, v: (S / S.size, v), "wrong-factor", 0.75, "`X.shape[0] * X.shape[1]` times too small"),
        (lambda S, v: (1.7 * S, 1.7 * v), "wrong-factor", 0, "except for a factor"),
        (lambda S, v: (S.T, v), "transposed", 0.75, "Right: `totals`. Wrong: `S`."),
        (lambda S, v: (S.ravel(), v), "flattened", 0.75, "`S` has the wrong shape"),
        (lambda S, v: (S[:, ::-1], v[::-1]), "reversed", 0.5, "reverse order"),
        (lambda S, v: (np.roll(S, 1, axis=1), v), "shifted", 0.5, "shifted"),
        (lambda S, v: (S[:, :-1], v), "cut-short", 0.5, "some are missing"),
        (lambda S, v: (S.round(2), v), "rounds-the-result", 0.75, "rounded"),
        (lambda S, v: (v, S), "outputs-in-other-order", 0.75, "another order"),
        (lambda S, v: S, "output-missing", 0.75, "`totals`: One of the values"),
        (lambda S, v: None, "missing-return", 0, "`return`"),
        (lambda S, v: (0 * S, 0 * v), "all-zero", 0, "zero"),
        (lambda S, v: (-S, v**2), "opposite-sign", 0, "another mistake too"),
        (lambda S, v: (S + (np.arange(len(v)) > 1), v), "", 0.5, "goes wrong at index `[:, 2]`"),
    ],
)
def test_how_a_function_relates_to_the_right_one(running, spoil, mistakes, fraction, words):
    marked = spoiled(running, spoil)
    assert (" ".join(marked.mistakes), marked.fraction) == (mistakes, fraction)
    assert words in told(running, marked)
    assert len({told(running, marked, lang) for lang in LANGUAGES}) == 3
    diagnosis = marked.parts[0].diagnosis
    assert Diagnosis.restore(json.loads(json.dumps(diagnosis.stored()))) == diagnosis


def test_swapped_outputs_are_not_also_said_to_have_the_wrong_shape(running):
    assert "shape" not in told(running, spoiled(running, lambda S, v: (v, S)))


def test_other_specifications_follow_from_the_draw(running):
    def solving(given):
        return mark(running, {"running": [part.definition.solve(given)(*case) for case in part.cases]})

    (part,), Given = running.parts, type(running.given)
    assert solving(Given(3, 70)).mistakes == ("textbook-specification",)
    classmate = solving(Given(running.given.a + 9, running.given.b))
    assert (classmate.mistakes, classmate.fraction) == (("other-specification",), 0.5)
    assert f"as if `a` were `{running.given.a + 9}`" in told(running, classmate)


def test_credit_by_mistake_needs_every_case_to_return(running):
    answers = [Failed("ValueError"), *((S.T, v) for S, v in running.parts[0].key[1:])]
    assert mark(running, {"running": answers}).fraction == pytest.approx(1 / 3)


def test_odd_results_are_marked_without_an_error_or_a_false_diagnosis(running):
    rng = np.random.default_rng(0)
    odd = [None, "text", {}, [], [[1], [1, 2]], np.nan, np.full((2, 3), np.inf), np.ones((0, 2)), np.ones([2] * 6)]
    odd += [1e308, rng.normal(size=(2, 3)), np.ones(30_000), 1j]
    for _ in range(60):
        answers = [tuple(odd[i] for i in rng.integers(len(odd), size=2)) for _ in range(3)]
        marked = mark(running, {"running": answers})
        assert (marked.earned, marked.mistakes) == (0, ())


@pytest.mark.parametrize(
    ("kind", "key", "answer", "mistake"),
    [
        ("decimals=3", "g.a / g.b", "0.04", "too-few-digits"),
        ("significant=3", "g.a * g.b * 13", 2700, "too-few-digits"),
        ("decimals=3", "g.a / g.b", "4,29", "percentage"),
        ("decimals=3", "g.b / g.a", -23.333, "opposite-sign"),
        ("decimals=3", "g.b / g.a", 70, "wrong-factor"),
        ("decimals=3", "g.b / g.a", 544.444, "squared"),
        ("whole=True", "g.b // g.a", "23.33", "not-whole"),
        ("whole=True", "g.b // g.a", 24, "off-by-one"),
        ("whole=True", "[g.a, g.b, 5]", [5, 70, 3], "reversed"),
        ("whole=True", "[g.a, g.b, 5]", "3 70", "cut-short"),
        ("whole=True", "[[g.a, g.b, 5], [1, 2, 4]]", [[3, 1], [70, 2], [5, 4]], "transposed"),
        ("whole=True", "g.a", 9, None),  # the square, and 3 times too large, but one digit proves neither
        ("decimals=2", "g.a / 5", 1, None),
    ],
)
def test_how_a_number_relates_to_the_right_one(tmp_path, kind, key, answer, mistake):
    logic = f"exercise = Exercise(**book, answer=Numeric({kind}), solve=lambda g: {key})"
    (part,) = mark(write(tmp_path, logic).textbook("sample"), {"sample": answer}).parts
    assert part.mistake == mistake and part.earned < 0.5


@pytest.mark.parametrize(
    ("kind", "key", "answer", "mistake", "words"),
    [
        ("decimals=3", "np.log(g.b + g.a)", np.log(74), None, ""),  # too near the key to single out a cause
        ("decimals=3", "g.b ** (1 / g.a)", 70**0.25, "given-off-by-one", "Check `a`."),
        ("decimals=3", "g.b ** (1 / g.a)", 3 ** (1 / 70), "mixes-up-givens", "Check `a` and `b`."),
        ("decimals=3", "np.exp(g.a / g.b) + 5", np.exp(9 / 70) + 5, "misuses-a-given", "`a²` in place of `a`"),
        ("decimals=1", "1000 * g.a / g.b", 210_000, "misuses-a-given", "`1 / b` in place of `b`"),
        ("decimals=3", "np.tanh(g.b / 100)", np.tan(0.7), "wrong-function", "`tan` in place of `tanh`"),
        ("decimals=3", "np.log(g.b)", np.log10(70), None, ""),  # the words name no logarithm
        ("decimals=3", "np.sqrt(g.b) / 5", np.sqrt(70) / 6, "wrong-count", "mean"),
        ("decimals=3", "np.sqrt(g.b)", 8.637, "swaps-digits", "digits"),
        ("decimals=3", "np.sqrt(g.b)", 8.37 - 0.001, "nearly-right", "rounded along the way"),
        ("decimals=2", "[g.b / g.a, 1.25, -4]", [-23.33, 1.25, -4], "sign-of-one-entry", "counting from 1: 1."),
        ("whole=True", "g.b**2 + g.a * g.b + 9", 4909, "wrong-term", "`a * b`"),
    ],
)
def test_a_quantity_or_function_that_was_misused(tmp_path, kind, key, answer, mistake, words):
    logic = f"exercise = Exercise(**book, answer=Numeric({kind}), solve=lambda g: {key})"
    variant = write(tmp_path, logic, "# Sample\n## prompt\n<< a >> << b >> $\\tanh$").textbook("sample")
    marked = mark(variant, {"sample": answer})
    assert marked.mistakes == ((mistake,) if mistake else ())
    assert words in told(variant, marked)


def test_an_authors_loop_that_never_ends_on_other_numbers_does_not_stop_the_marking(tmp_path):
    logic = """
def solve(g):
    size = 1.0
    while size < g.b:
        size *= g.a
    return size / 7

exercise = Exercise(**book, answer=Numeric(decimals=3), solve=solve, steps=lambda g: 1 / 0)
"""
    (part,) = mark(write(tmp_path, logic).textbook("sample"), {"sample": 17.293}).parts
    assert (part.verdict, part.mistake) == ("wrong", None)


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("np.ones((2, 3)) / np.ones(2)", "shapes-do-not-broadcast"),
        ("np.ones((2, 3)) @ np.ones(2)", "product-shapes-differ"),
        ("np.dot(np.ones((2, 3)), np.ones(2))", "product-shapes-differ"),
        ("np.concatenate([np.ones((2, 3)), np.ones(2)])", "joins-unlike-arrays"),
        ("np.array([np.ones(3), np.ones(2)])", "joins-unlike-arrays"),
        ("np.ones(2)[2]", "index-past-the-end"),
        ("[][0]", "index-past-the-end"),
        ("np.ones(2)[2 / 2]", "index-not-whole"),
        ("np.ones(2)[0, 0]", "too-many-indices"),
        ("np.ones(2).sum(axis=1)", "too-many-indices"),
        ("max(0, np.ones(2))", "array-for-a-number"),
        ("import math; math.exp(np.ones(2))", "array-for-a-number"),
        ("x = np.arange(2); x += 0.5", "integer-array"),
        ("W_hx", "name-not-defined"),
        ("B, T = np.ones((2, 3, 4)).shape", "unpacks-wrong-count"),
        ("raise ValueError('NameError: mine')", None),
    ],
)
def test_what_a_common_error_means(running, code, mistake):
    with pytest.raises(Exception) as raised:
        exec(code, {"np": np})
    diagnosis = with_error(Diagnosis(), f"{raised.typename}: {raised.value}")
    assert diagnosis.mistakes == ((mistake,) if mistake else ())
    assert all(running.text(f"mistake {name}", lang) for name in diagnosis.mistakes for lang in LANGUAGES)
    assert with_error(Diagnosis.either("transposed"), diagnosis.error).mistakes == ("transposed",)


def test_a_guess_is_seldom_given_a_diagnosis(tmp_path):
    bank = write(tmp_path, "exercise = Exercise(**book, answer=Numeric(decimals=2), solve=lambda g: g.b / g.a)")
    rng = np.random.default_rng(0)
    guesses = [mark(bank.draw("sample", seed), {"sample": round(rng.uniform(0, 20), 2)}) for seed in range(300)]
    assert sum(bool(marked.mistakes) for marked in guesses) <= 6


def test_a_formula_with_the_wrong_sign_or_a_factor(tmp_path):
    variant = write(tmp_path, FORMULA).textbook("sample")
    assert mark(variant, {"sample": "-3x^T - 70"}).mistakes == ("opposite-sign",)
    assert "division by `T`" in told(variant, mark(variant, {"sample": "T(3x^T + 70)"}))


def test_where_two_mistakes_fit_both_are_told(tmp_path):
    logic = """exercise = Exercise(textbook=Given(2, 7), answer=Numeric(whole=True), solve=lambda g: g.a * g.b,
        mistakes={"adds": lambda g: g.a + g.a, "squares": lambda g: g.a**2})"""
    variant = write(tmp_path, logic).textbook("sample")
    marked = mark(variant, {"sample": 4})
    assert marked.mistakes == ("adds", "squares")
    assert told(variant, marked).endswith("one of these:\n\n- That is the sum.\n- Use both numbers.")


def test_an_authors_share_counts_under_the_newest_rule_and_not_in_multiple_choice(tmp_path):
    logic = """exercise = Exercise(**book, answer=Numeric(whole=True), solve=lambda g: g.a * g.b,
        mistakes={"adds": lambda g: g.a + g.b}, shares={"adds": 0.3})"""
    bank = write(tmp_path, logic)
    new, choice = bank.draw("sample", 1), bank.draw("sample", 1, as_choice=True)
    old = bank.restore({key: value for key, value in new.stored().items() if key != "rule"})
    wrong = new.parts[0].mistakes["adds"]
    marks = [mark(variant, {"sample": variant.parts[0].typed(wrong, "en")}) for variant in (new, old, choice)]
    assert [(marked.earned, marked.mistakes) for marked in marks] == [(0.3, ("adds",)), (0, ("adds",)), (0, ("adds",))]
    with pytest.raises(InputError, match="Upgrade"):
        bank.restore({**new.stored(), "rule": 3})


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ('slips=("mine",), flawed=lambda g, made: solve(g)', "lacks the section '## mistake mine'"),
        ('slips=("forgets-bias",), flawed=lambda g, made: lambda X: (X, X)', "with no slip made"),
        ('shares={"transposd": 0.5}', "check its spelling"),
        ('shares={"transposed": 1}', "less than 1"),
        ('slips=("mine",)', "go together"),
    ],
)
def test_verify_finds_faults_in_slips_and_shares(tmp_path, settings, fault):
    words = "# Sums\n## prompt\n<< a >> << b >>\n## solution\nSo."
    write(tmp_path, RUNNING.replace("solve=solve", f"solve=solve, {settings}"), words, solution_jinja=SOLUTION)
    assert fault in prove(tmp_path, "sample", 1).faults[0].message
