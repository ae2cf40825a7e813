import random

import pytest

from assignments import Symbolic
from assignments.answers import parse_number, parse_vector
from assignments.answers._formulas import parse_formula, same_formula

KIND = Symbolic(("w", "x", "lambda", "lr"))


def read_back(text, lang="en"):
    return KIND.read_as(None, KIND.accept(text, None, lang), lang).strip("$")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("-3*w^2", "-3 w^{2}"),
        ("w*(-2)", r"-w \cdot 2"),
        ("x - 2*3", r"x - 2 \cdot 3"),
        ("-w*-x", "w x"),
        ("(-w)^2", r"\left(-w\right)^{2}"),
        ("1 - (x - w)", r"1 - \left(x - w\right)"),
        ("-1/(2λ)", r"-\frac{1}{2 \lambda}"),
        ("w^-1", "w^{-1}"),
    ],
)
def test_signs_are_shown_as_people_write_them(typed, shown):
    assert read_back(typed) == shown


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1/2*w", r"\frac{1}{2} w"),
        ("-1/2*(x-w)^2", r"-\frac{1}{2} \left(x - w\right)^{2}"),
        (r"\frac{1}{2}w", r"\frac{1}{2} w"),
        ("3*x/4*w", r"\frac{3 x}{4} w"),
        ("1/2*3", r"\frac{1}{2} \cdot 3"),
        ("1/2*w/x", r"\frac{1}{2} \cdot \frac{w}{x}"),
        ("w/2/3", r"\frac{w}{2 \cdot 3}"),
        ("(x+1)/(w+1)", r"\frac{x + 1}{w + 1}"),
        ("2*(1/2)", r"\frac{2 \cdot 1}{2}"),
        ("-1*w", r"-1 \cdot w"),
        ("2*lr*w", r"2 \cdot lr \cdot w"),
        ("x*w*lr", r"x w \cdot lr"),
    ],
)
def test_factors_keep_their_order_and_do_not_run_together(typed, shown):
    assert read_back(typed) == shown


def test_portuguese_has_a_decimal_comma():
    assert read_back("0,25x", "pt") == "0{,}25 x"


def formula(rng, depth):
    if depth == 0:
        return rng.choice(["w", "x", "λ", "1", "2", "3", "0.5"])
    products = ["{}*{}", "({})*(-{})", "({})/({})", "{}/2*{}"]
    shape = rng.choice([*products, "{}+{}", "{}-({})", "-{}", "({})^2", "tanh({})", "abs({})"])
    return shape.format(formula(rng, depth - 1), formula(rng, rng.randrange(depth)))


def test_what_is_shown_means_what_was_typed():
    rng, compared = random.Random(0), 0
    for _ in range(300):
        text = formula(rng, 3)
        try:
            typed = parse_formula(text, KIND.symbols, "en")
        except ValueError:  # such as a division by zero
            continue
        shown = read_back(text).replace(r"\operatorname{tanh}", "tanh")
        shown = shown.replace(r"\left|", "abs(").replace(r"\right|", ")")
        assert same_formula(parse_formula(shown, KIND.symbols, "en"), typed), text
        compared += 1
    assert compared > 250


@pytest.mark.parametrize("text", ["2×12", "2 x 12", "2X12", "(2 × 12)", "２×１２", "2*12"])
def test_a_shape_is_read_as_the_solution_writes_it(text):
    assert parse_vector(text, "en", whole=True, length=2) == (2, 12)


def test_a_product_is_still_a_calculation_where_no_shape_is_asked():
    assert parse_vector("4×10×3", "en", whole=True, length=3) == (4, 10, 3)
    with pytest.raises(ValueError, match="calculation"):
        parse_number("2×12", "en", whole=True)
    with pytest.raises(ValueError, match="calculation"):
        parse_vector("2×12", "en", length=2)
