from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from assignments._bank import Bank
from assignments._html import to_html
from assignments._import.markdown import to_markdown
from assignments._marking import mark

TEXT = r"""2.5 Exercícios de múltipla escolha

Qual é a área de um círculo de raio \(r\)?
1. \(2\pi r\).
2. \(\pi r^2\).
3. não há fórmula.
Um pão custa R$ 2 e um café, R$ 5. Quanto custam os dois?
1. R$ 7.
2. R$ 10.

Gabarito comentado

b. A outra expressão dá o perímetro.
a. É só somar.
"""


@pytest.fixture
def imported(gabarito, tmp_path):
    (tmp_path / "course.toml").write_text("")

    def run(content=TEXT, *options, file="Capítulo 2.txt", expect=0):
        (tmp_path / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return gabarito("import", "questions", file, *options, expect=expect)

    return run


def test_imported_questions_verify_and_are_marked_by_the_books_key(imported, gabarito, tmp_path):
    assert "2 question(s)" in imported().out
    gabarito("verify", "capitulo-2-01", "capitulo-2-02", "--seeds", 3)
    variant = Bank(tmp_path).draw("capitulo-2-01", 5)
    (part,) = variant.parts
    right = [option for option in part.options if mark(variant, {part.name: option.letter}).earned]
    assert [variant.option_text(part, option, "en") for option in right] == [r"$\pi r^2$."]
    assert variant.exercise.languages == ("pt",)
    assert variant.text("solution", "pt") == "A outra expressão dá o perímetro."
    assert "R$ 2 e um café, R$ 5." in to_html(Bank(tmp_path).textbook("capitulo-2-02").text("prompt", "pt"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows(imported, encoding):
    assert imported(TEXT.replace("\n", "\r\n").encode(encoding), "--json").json == imported(TEXT, "--json").json


def test_a_chinese_file_in_gbk(imported):
    text = "1．叶子白天吸收什么气体？\nA．氧气\nB．二氧化碳\n参考答案\n1．B 叶子用它来制造糖。\n"
    report = imported(text.encode("gbk"), "--json", file="习题.txt").json
    assert report["language"] == "zh"
    assert [(q["id"], q["options"], q["right"]) for q in report["questions"]] == [
        ("imported-01", ["氧气", "二氧化碳"], "b")
    ]


def test_importing_again_overwrites_nothing_unless_forced(imported, tmp_path):
    imported()
    changed = TEXT.replace("perímetro", "comprimento").replace("a. É", "b. É")
    first = tmp_path / "exercises" / "capitulo-2-01" / "pt.md"
    first.unlink()
    assert "--force" in imported(changed, expect=2).err
    assert not first.exists()
    imported(changed, "--force")
    assert Bank(tmp_path).textbook("capitulo-2-02").parts[0].key == "b"


def test_a_translation_joins_the_same_questions(imported, tmp_path):
    imported(TEXT, "--topic", 'a "b"')
    imported(TEXT.replace("Gabarito comentado", "Answers"), "--topic", 'a "b"')
    entry = Bank(tmp_path)["capitulo-2-01"]
    assert (entry.languages, entry.topic) == (("en", "pt"), 'a "b"')


def test_options_that_cite_others_keep_their_order(imported, tmp_path):
    assert "not be shuffled" in imported(TEXT.replace("não há fórmula", "nenhuma das anteriores")).out
    assert {Bank(tmp_path).draw("capitulo-2-01", seed).parts[0].order for seed in range(9)} == {("a", "b", "c")}


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (TEXT, ["--name", "../up"], "lower-case letters"),
        (TEXT, ["--name", "chapter"], "built-in"),
        (b"%PDF-1.7 ...", [], "not plain text"),
        (b"x" * 5_000_001, [], "over 5 MB"),
        (TEXT.replace("a. É só somar.", ""), [], "Capítulo 2.txt: line 11"),
    ],
    ids=["path", "built-in", "pdf", "size", "short-key"],
)
def test_a_refused_import_writes_nothing(imported, tmp_path, content, options, cause):
    assert cause in imported(content, *options, expect=2).err
    assert not (tmp_path / "exercises").exists()


def test_templates_markup_and_headings_stay_text(imported, tmp_path):
    odd = "<< 6*7 >> <% if x %> <script>a()</script> ![i](i.png) [l](l.html) &amp; \\(\\href{h.html}{h}\\)"
    code = "## solution\nprint('<b>')"
    imported(f"1. {odd}\n```python\n{code}\n```\na) ## option b\nb) $a<b$\nKey\nb. # One")
    variant = Bank(tmp_path).textbook("capitulo-2-01")
    page = html.fromstring(to_html(variant.text("prompt", "en")))
    assert [element.tag for element in page.iterdescendants()] == ["p", "pre", "code"]
    assert page[0].text == odd and "print('<b>')" in page[1].text_content()
    assert to_html(variant.text("option a", "en"), inline=True) == "## option b"
    assert variant.text("option b", "en") == r"$a\lt b$"
    assert to_html(variant.text("solution", "en"), inline=True) == "# One"


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        (r"Let \( x_1 \) and $y_2$ be", "Let $x_1$ and $y_2$ be"),
        (r"So \[ a*b \] holds", "So\n\n$$\na*b\n$$\n\nholds"),
        ("From $5 to $10", r"From \$5 to \$10"),
        ("Is `a_b` **not** a**2 + b**2?", r"Is `a_b` **not** a\*\*2 + b\*\*2?"),
    ],
)
def test_formulas_code_and_bold_are_kept(text, markdown):
    assert to_markdown([text]) == markdown


@given(st.text("ab1 .)(:_<>&#;!~|+-=[]{}", min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_plain_text_shows_as_itself(text):
    assert unescape(to_html(to_markdown([text]))) == f"<p>{text}</p>\n"
