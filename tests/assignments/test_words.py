import numpy as np
import pytest

from assignments._html import to_html
from assignments._words import fill, fill_code, sections

VALUES = {"x": -0.5, "v": (0.48, 1), "M": np.array([[1, 2.5], [3, 4]]), "tiny": 1.2e-7, "n": 1234567}


@pytest.mark.parametrize(
    ("template", "lang", "text"),
    [
        ("<< x >> and << v >>", "en", "-0.5 and (0.48, 1)"),
        ("<< x >> e << v >>", "pt", "-0,5 e (0,48; 1)"),
        ("$<< (1, x) >>$", "en", r"$(1,\ {-0.5})$"),
        ("$<< x | paren >> << v >>$", "pt", r"$(-0{,}5) (0{,}48;\ 1)$"),
        ("`<< v >>`", "pt", "`[0.48, 1]`"),
        ("<< M >>", "en", r"$\begin{bmatrix} 1 & 2.5 \\ 3 & 4 \end{bmatrix}$"),
        (r"$\frac{{a}}{<< tiny >>}$ << tiny >>", "zh", r"$\frac{{a}}{1.2 \times 10^{-7}}$ 1.2e-7"),
        ("<< n >> << x | fixed(3) >> << n | sig(2) >> << -1e-9 | fixed(1) >>", "en", "1234567 -0.500 1.2e6 0.0"),
    ],
)
def test_a_number_takes_the_form_of_its_place(template, lang, text):
    assert fill(template, VALUES, lang) == text


def test_code_keeps_every_digit():
    assert fill_code("y = << third >> * << v >>", {"third": 1 / 3, "v": np.array([1, 2])}) == f"y = {1 / 3} * [1, 2]"


def test_sections_ignore_headings_inside_code():
    text = "# Title\n\n## Prompt\n```python\n## comment\n```\n## mistake  A-b\nNo.\n"
    assert sections(text) == {"title": "Title", "prompt": "```python\n## comment\n```", "mistake A-b": "No."}


def test_html_holds_no_script_and_fetches_nothing():
    html = to_html(r"<script>x</script> ![a](http://localhost/a.png) $\text{<img src=x>} < 1$")
    assert "<math" in html and "<script" not in html and "<img" not in html
