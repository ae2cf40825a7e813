import contextlib
import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assignments._errors import InputError
from assignments._messages import LANGUAGES
from assignments.answers import parse_number, parse_vector
from assignments.answers._numbers import parse_matrix

finite = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_spelling_of_a_number_is_read_in_every_language(lang):
    spellings = {
        0.48: "0,48|0.48|.48|,48|12/25|12 / 25|4.8e-1|4,8E-1|4,8×10^-1|4.8 x 10^(-1)|4.8·10⁻¹|4.8*10**-1|０．４８"
        "|0。48|\xa00.48 |+0.48|(0.48)|w = 0.48|≈0,48|0.48.|np.float64(0.48)|\u200b0.48",
        -0.5: "−0.5|- 0,5|–1/2|－０，５|-½",
        0.001: "10^-3|10^{-3}|0,001|1e- 3|1/1 000",
        1.541: "1.541|1,541",
        1234.5: "1,234.5|1.234,5|1 234,5",
        1234567: "1,234,567|1.234.567|1\u202f234\u202f567",
    }
    for value, texts in spellings.items():
        assert {text: parse_number(text, lang) for text in texts.split("|")} == dict.fromkeys(texts.split("|"), value)


@pytest.mark.parametrize(
    "text", ["1541", "1.541", "1,541", "1 541", "1541.0", "1.541,00", "1.541e3", "3082/2", "1.541.000/1.000"]
)
def test_whole_numbers_may_group_thousands(text):
    assert parse_number(text, "pt", whole=True) == 1541


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("abc", "not a number"),
        ("nan", "not a number"),
        ("1_000", "not a number"),
        ("1.2.3", "not a number"),
        ("1½", "not a number"),
        ("48%", "not a number"),
        ("1, 2", "several"),
        ("1 1/2", "several"),
        ("2²", "calculation"),
        ("9^9^9^9", "calculation"),
        ("1/2/3", "calculation"),
        ("1/0", "zero"),
        ("1e999999999999999999999", "too large"),
        ("1e-399", "close to zero"),
        pytest.param("1" * 10**6, "too long", id="long"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_number(text, "en")


def test_refusals_are_in_the_students_language():
    for lang, words in [("pt", "inteiro"), ("pt-BR", "inteiro"), ("zh", "整数"), ("fr", "whole")]:
        with pytest.raises(ValueError, match=words):
            parse_number("1.5", lang, whole=True)


@pytest.mark.parametrize(
    "text",
    [
        "(0.48, 0.3, 0.48)",
        "[0,48; 0,30; 0,48]",
        "0.48 0.3 0.48",
        "0,48 0,3 0,48",
        "0,48, 0,30, 0,48",
        "0.48,0.3,0.48",
        "0.48 , 0.3,0.48,",
        "（０．４８，０．３，０．４８）",
        "0.48、0.3、0.48",
        "0,48\n0,3\r\n0,48",
        "array([0.48, 0.3 , 0.48])",
        "[np.float64(0.48), np.float64(0.3), np.float64(0.48)]",
        "[[0.48]\n [0.3]\n [0.48]]",
        "w2' = (12/25, 3 / 10, 4.8 × 10^-1)ᵀ",
    ],
)
def test_every_spelling_of_a_vector_is_read(text):
    for lang in LANGUAGES:
        assert parse_vector(text, lang) == parse_vector(text, lang, length=3) == (0.48, 0.3, 0.48)


@pytest.mark.parametrize(
    ("text", "readings"),
    [("1,2", [(1.2,), (1, 2)]), ("1,2, 3", [(1.2, 3), (1, 2, 3)]), ("0,48,0,30", [(0.48, 0.3), (0, 48, 0, 30)])],
)
def test_only_a_length_settles_ambiguous_commas(text, readings):
    with pytest.raises(ValueError, match="ambiguous"):
        parse_vector(text, "en")
    assert [parse_vector(text, "en", length=len(reading)) for reading in readings] == readings


@pytest.mark.parametrize(
    ("text", "vector"),
    [
        ("1; 2\n3", (1, 2, 3)),
        ("[1. 2.\n 3.]", (1, 2, 3)),
        ("1 234,5; 2", (1234.5, 2)),
        ("1 234.5, 2", (1234.5, 2)),
        ("- 1 3 / 4", (-1, 0.75)),
        ("(1/2), 3", (0.5, 3)),
        ("1,05", (1.05,)),
        ("1,2,3,4", (1, 2, 3, 4)),
    ],
)
def test_texts_with_one_reading_need_no_length(text, vector):
    assert parse_vector(text, "pt") == vector


def test_spaces_and_commas_between_hundreds_separate():
    assert parse_vector("100 200 300", "en") == parse_vector("100,200,300", "en") == (100, 200, 300)
    assert parse_vector("1,234.5, 2,345.5", "en", length=4) == (1, 234.5, 2, 345.5)
    assert parse_vector("1,5 300,2", "pt") == (1.5, 300.2)
    assert parse_vector("1 541; 1.541", "pt", whole=True) == (1541, 1541)


@pytest.mark.parametrize("text", ["()", "1;;2", "(1, 2", "1 - 2", "1, x", "[[1, 2], [3, 4]]", "1 2 3", "(1) 5 (2)"])
def test_malformed_vectors_are_refused(text):
    with pytest.raises(ValueError, match=r"missing|number|calculation|expected"):
        parse_vector(text, "en", length=2)


@pytest.mark.parametrize(
    "text",
    ["[[1, 2], [3.5, 4]]", "[[1; 2]; [3,5; 4]]", "[1 2; 3.5 4]", "[1,2;3.5,4]", "1 2\n3,5 4", "1; 2\n3,5; 4"],
)
def test_every_spelling_of_a_matrix_is_read(text):
    assert parse_matrix(text, "pt", shape=(2, 2)) == ((1, 2), (3.5, 4))


def test_a_matrix_keeps_its_shape():
    assert parse_matrix("[[1; 2]]", "pt") == ((1, 2),)
    assert parse_matrix("[[1]; [2]]", "pt") == parse_matrix("[1; 2]", "pt") == ((1,), (2,))
    assert parse_matrix("[1; 2;]", "pt", shape=(2, 1)) == ((1,), (2,))
    assert parse_matrix("[1.541; 2]", "pt", whole=True, shape=(1, 2)) == ((1541, 2),)
    with pytest.raises(ValueError, match="different lengths"):
        parse_matrix("1 2\n3", "en")
    with pytest.raises(ValueError, match="3×2"):
        parse_matrix("1 2\n3 4", "en", shape=(3, 2))


@given(st.lists(finite, min_size=1, max_size=5))
def test_written_numbers_read_back(values):
    english = f"({', '.join(map(repr, values))})"
    portuguese = english.replace(",", ";").replace(".", ",")
    assert parse_vector(english, "en") == parse_vector(portuguese, "pt", length=len(values)) == tuple(values)
    assert parse_number(repr(values[0]).replace(".", ","), "pt") == values[0]


@settings(max_examples=400)
@given(st.text("0123456789.,; \n()[]-+e/^*x²½٣", max_size=14) | st.text(max_size=8), st.booleans())
def test_any_text_gives_finite_numbers_or_a_message(text, whole):
    with contextlib.suppress(InputError):
        assert math.isfinite(parse_number(text, "zh", whole=whole))
    with contextlib.suppress(InputError):
        assert all(map(math.isfinite, parse_vector(text, "zh", whole=whole)))
    with contextlib.suppress(InputError):
        assert parse_matrix(text, "zh", whole=whole)


def test_reading_numbers_does_not_import_sympy():
    code = "import sys, assignments.answers; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
