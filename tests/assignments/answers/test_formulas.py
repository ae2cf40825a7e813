import contextlib

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from assignments._errors import InputError
from assignments.answers._formulas import format_formula, parse_formula, same_formula

NAMES = ["lambda", "T", "d_h", "d_x", "w_hh", "h_0", "eta", "sigma", "x"]
lam, T, d_h, d_x, w_hh, h_0, eta, sigma, x = map(sympy.Symbol, NAMES)


def read(text):
    return parse_formula(text, NAMES, "en")


@pytest.mark.parametrize(
    ("texts", "meant"),
    [
        (r"lambda^T;λ**T;λᵀ;$\lambda^{T}$;exp(T ln λ);Lambda^t;e^(T*log(λ))", lam**T),
        ("2x;x+x;2·x;２ｘ;x/0,5;x/.5", 2 * x),
        ("d_h(d_x+d_h+1);dh dx+dh²+dh;d_{h}[d_{x}+d_{h}+1];d_hd_x+d_h^2+d_h", d_h * (d_x + d_h + 1)),
        ("w_hh^T h_0;h₀*whh^T;W_hh^T*h0", w_hh**T * h_0),
        (
            r"η exp(−x²/(2σ²));eta*e^-(x^2/2/sigma^2);\eta\exp(-\frac{x^2}{2\sigma^2})",
            eta / sympy.exp(x**2 / sigma**2 / 2),
        ),
        ("1-tanh^2(x);1 - np.tanh(x)**2;1/cosh(x)^2", 1 - sympy.tanh(x) ** 2),
        ("|λ-1|;abs(1-λ);sqrt((λ-1)^2)", sympy.Abs(lam - 1)),
        ("-x^2;0-x*x", -(x**2)),
        ("x^2^3", x**8),
        ("(x+T)(x+1)/1e9;(x^2+xT+x+T)/1e9", (x**2 + x * T + x + T) / 10**9),
        ("x/2*T;x*-T/-2", x * T / 2),
        ("(x+1)^2-x^2-2x-1;x-x", sympy.S.Zero),
        ("(-1)^T;(-1)^(T+2)", (-1) ** T),
    ],
)
def test_spellings_of_a_formula(texts, meant):
    assert [text for text in texts.split(";") if not same_formula(read(text), meant)] == []
    assert same_formula(read(format_formula(meant, "pt")), meant)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("λ^T", "λ^(T-1)"),
        ("λ^T", "T^λ"),
        ("|λ-1|", "λ-1"),
        ("|λ-1|", "1-λ"),
        ("1e-30x", "0"),
        ("1e-30x+1e-30T", "0"),
        ("exp(-9999x)", "0"),
        ("x", "1.000001x"),
        ("x", "x^(9^9)"),
        ("x", "sqrt(-x)"),
        ("x", "1e30+T-1e30"),
        ("d_h", "d_x"),
    ],
)
def test_different_formulas_differ(a, b):
    assert not same_formula(read(a), read(b))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9^9^9^9", "too large"),
        ("x+1e999", "too large"),
        ("x/0", "no real value"),
        ("x^2/2σ^2", "ambiguous"),
        ("x2", "operator is missing"),
        ("ln 2x", "in brackets"),
        ("(x]", "brackets"),
        ("x+", "ends too early"),
        ("x+*2", "out of place"),
        ("x=2", "right-hand side"),
        ("gamma^T", "“gamma” is not understood"),
        ("__import__('os')", "not understood"),
        ("x^" * 200 + "x", "too deeply"),
        pytest.param("(" * 10**6, "too long", id="long"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_declared_symbols_win():
    e, t, big_t, d, h = sympy.symbols("e t T d h")
    assert same_formula(parse_formula("e t/T", ["e", "t", "T"], "en"), e * t / big_t)
    assert same_formula(parse_formula("dh", ["d", "h", "d_h"], "en"), d * h)


formulas = st.recursive(
    st.sampled_from(["x", "T", "λ", "2", "3", "0.5"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds("{}({})".format, st.sampled_from(["-", "tanh", "exp", "abs"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=200)
@given(formulas, st.sampled_from(["en", "pt"]))
def test_a_written_formula_reads_back(text, lang):
    with contextlib.suppress(InputError):
        expr = read(text)
        written = format_formula(expr, lang)
        try:
            again = read(written)
        except InputError:
            pytest.fail(f"{text} was written as {written}")
        assert same_formula(expr, again) or format_formula(again, lang) == written


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"x9T0^^*/+-()|{}.,e ²", "exp", "ln", "frac", "sqrt"]), max_size=12).map("".join))
def test_any_text_gives_a_formula_or_a_message(text):
    with contextlib.suppress(InputError):
        expr = read(text)
        assert format_formula(expr, "en")
        assert same_formula(expr, expr)
