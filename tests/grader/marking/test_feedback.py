"""The feedback page: what it tells, what it keeps back, and that nothing in it runs or fetches."""

import tomllib
from dataclasses import replace
from pathlib import Path
from string import Formatter

import pytest
from lxml import html

import grader._judge
from grader._feedback import feedback_page
from grader._judge.job import Note, Outcome, Review
from grader._judge.submission import mark_submission
from tests.grader.marking.helpers import HOMEWORK, cell, filled, job, master, place, prose
from tests.grader.marking.personal import FULL


@pytest.fixture
def page(sandbox):
    def render(submitted, **review):
        return html.fromstring(feedback_page(submitted, mark_submission(submitted, sandbox), Review(**review)))

    return render


def words(document):
    return " ".join(document.find("body").text_content().split())


def total(document):
    return document.get_element_by_id("total").text


def test_points_code_errors_and_repairs(page):
    cells = filled(double="def double(x):\n    return 2 * x\nprint(nowhere)", total="total = 5")
    del cells[place(cells, "setup")]
    document = page(job(cells))
    rows = [[part.text_content() for part in row] for row in document.iterfind(".//nav/a")]
    assert rows == [["Doubling", "Correct", "2 / 2"], ["A sum", "No points", "0 / 3"], ["Why", "To be marked", "? / 4"]]
    assert total(document) == "2"
    for expected in ("return 2 * x", "name 'nowhere' is not defined", "put back: setup", "waits for a person"):
        assert expected in words(document)


def test_manual_marks_comments_and_penalty(page):
    why = ("hw", "why")
    review = {"manual": {why: 3.5}, "extra_credit": {why: 1}, "comments": {why: "Nearly."}}
    document = page(job(filled()), **review, penalty=1.25, seconds_late=90_000, lang="pt")
    assert total(document) == "8,25"
    assert "Nearly." in words(document) and "1 d 1 h de atraso" in words(document) and "−1,25" in words(document)
    assert "Nota parcial" not in words(document)


def test_a_submission_that_is_held_for_one_answer_shows_no_total(page):
    document = page(job(filled(total="my_total = 6")))
    assert "no final mark" in words(document) and document.get_element_by_id("total", None) is None


def test_a_held_submission_shows_no_zero(page):
    document = page(job({"hw.ipynb": b"{"}), lang="zh")
    assert "hw.ipynb 不完整或已损坏" in words(document)
    assert document.get_element_by_id("total", None) is None
    settled = page(job({"hw.ipynb": b"{"}), settled=7, note="Sent by e-mail.")
    assert (total(settled), "no final mark" in words(settled), "Sent by e-mail." in words(settled)) == (
        "7",
        False,
        True,
    )


def test_what_broke_in_the_grader_is_not_shown():
    failed = Outcome("needs-review", (Note("grader-failed", {"error": "8434 is not whole"}),), retry=True)
    assert "8434" not in feedback_page(job(filled()), failed, Review())


ECHO = """seen = []
def double(x):
    seen.append(x)
    print(x)
    if np.ndim(x) == 0:
        raise type(f"Saw{x}Error", (Exception,), {})(x)
    return 2 * x"""


@pytest.mark.parametrize("released", [master().released, b""], ids=["with release/", "without"])
def test_hidden_tests_stay_hidden_until_solutions_are_published(page, released):
    cells = filled(double=ECHO, total="print(seen)\nraise ValueError(seen)")
    cells[place(cells, "total")]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": ["as I", " saw it"]}]
    submitted = job(cells, masters=(replace(master(), released=released),))
    before = html.tostring(page(submitted), encoding="unicode")
    assert "4217" not in before and "8434" not in before
    assert "as I saw it" in before and "stopped with ValueError" in before and "also has hidden tests" in before
    assert "assert_allclose(double(4217), 8434)" in words(page(submitted, solutions=True))


def test_a_marking_scheme_is_never_shown(page):
    issued = [*HOMEWORK, cell("Prove it.", "markdown", "task", locked=True, task=True, points=1)]
    rows = master(issued).cells
    secret = replace(master(issued), cells=(*rows[:-1], replace(rows[-1], source="Prove it. By induction.", task=True)))
    shown = words(page(job(filled(cells=issued), masters=(secret,)), solutions=True))
    assert "Prove it." in shown and "induction" not in shown


def test_a_personal_page_diagnoses_and_gives_no_key_or_input(page, class_):
    echo = "seen = []\ndef shift(x):\n    seen.append(x); print(x)\n    raise KeyError(x)"
    cells = [*class_.solved(twice=f"doubled = {class_.n} + 2", shift=echo), cell("print('so far:', seen)")]
    before = words(page(class_.job(cells), comments={("hw", "explain-answer"): "Say more."}))
    for expected in ("You added two.", "Think of pairs.", "KeyError at line 4", "so far: []", "Say more."):
        assert expected in before
    hidden = [str(x) for (x,) in class_.variant("shift").parts[0].cases]
    solutions = [str(2 * class_.n), "Pairing them up", "successor", "It is linear.", "Names linearity."]
    assert [secret for secret in hidden + solutions if secret in before] == []
    after = words(page(class_.job(cells), solutions=True))
    assert [secret for secret in solutions if secret not in after] == []


@pytest.mark.parametrize(("lang", "correct"), [("en", "Correct"), ("pt", "Correto"), ("zh", "正确")])
def test_a_solution_in_each_language(page, class_, lang, correct):
    document = page(class_.job(class_.solved()), lang=lang, manual={("hw", "explain-answer"): 4}, solutions=True)
    assert [row[1].text for row in document.iterfind(".//nav/a")] == [correct] * len(FULL)
    assert float(total(document)) == sum(points or 4 for points in FULL.values())
    assert class_.variant("som-update").text("title", lang) in words(document)


def test_every_message_has_three_languages_with_the_same_blanks():
    for path in Path(grader._judge.__file__).parent.rglob("messages.toml"):
        for key, texts in tomllib.loads(path.read_text("utf-8")).items():
            blanks = [{name for _, name, _, _ in Formatter().parse(text) if name} for text in texts.values()]
            assert list(texts) == ["en", "pt", "zh"] and blanks[0] == blanks[1] == blanks[2], key


def test_nothing_of_the_students_runs_or_fetches(page):
    tag = "<script>alert(1)</script><img src=x.png onerror=alert(1)>"
    shows = (
        f"from IPython.display import *\ntag = {tag!r}\n"
        "print(tag)\ndisplay(HTML(tag), Javascript(tag), Markdown(tag))\n"
        "display(SVG('<svg xmlns=\"http://www.w3.org/2000/svg\"><script>alert(1)</script></svg>'))\n"
        "display({'image/png': '\" onerror=\"alert(1)'}, raw=True)\nraise ValueError(tag)"
    )
    essay = (
        f"{tag} [a](page.html) ![b](b.png) $\\text{{{tag}}}$ $\\href{{javascript:alert(1)}}{{x}}$ "
        '$\\style{position:fixed}{x}$ $\\color{" onclick="alert(1)}{x}$ $\\def\\a{\\a\\a}\\a$ $x^2$'
    )
    cells = [cell(shows), prose(essay), *filled(why=essay)]
    document = page(job({f"{tag}.ipynb".replace("/", ""): job(cells).files["hw.ipynb"]}), student_name=tag, title=tag)
    assert document.find(".//script") is None and document.find(".//msup") is not None
    attributes = [(name, value) for node in document.find("body").iter() for name, value in node.items()]
    assert [name for name, _ in attributes if name.startswith("on") or name == "style"] == []
    assert {value[:2] for name, value in attributes if name == "href"} == {"#s"}
    assert [value[:18] for name, value in attributes if name == "src"] == ["data:image/svg+xml"]
    assert "default-src 'none'" in document.find(".//meta[@http-equiv]").get("content")


def test_plots_are_kept_and_floods_are_shortened(page):
    drawing = cell("import matplotlib.pyplot as plt\nplt.plot([1, 2]);")
    document = page(job([drawing, cell("for n in range(10**5): print(n)"), *filled()]))
    assert document.find(".//img").get("src").startswith("data:image/png;base64,iVBOR")
    assert len(words(document)) < 6_000
