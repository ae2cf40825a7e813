import functools
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typst

from assignments._bank import Bank
from assignments._errors import InputError
from assignments._export.paper import Paper, typeset
from assignments._export.typesetting import Typesetter, markdown_to_typst
from grader._course.folder import Course
from grader._quizzes.draw import draw_questions

QUIZ = """
[quizzes.hall]
title = "Hall #1"
online = false
minutes = 60
extra_minutes = { "8" = 15 }
questions = ["tiny", "grid", "essay", "som-update", "chapter-01"]
"""


@pytest.fixture(scope="module")
def root(course):
    with (course.root / "course.toml").open("a") as settings:
        settings.write(QUIZ)
    return course.root


def text(path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs poppler's pdftotext")
    return " ".join(subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True, check=True).stdout.split())


@pytest.mark.parametrize(("lang", "comma", "question"), [("en", ".", "Question 5"), ("pt", ",", "Questão 5")])
def test_each_student_has_their_own_paper_and_only_the_key_has_answers(gabarito, root, tmp_path, lang, comma, question):
    written = gabarito("export", "paper", "hall", "--output", tmp_path, "--lang", lang, "--json", cwd=root).json
    assert len({each["variant"] for each in written}) == 2
    for each, minutes in zip(written, (60, 75), strict=True):
        paper, key, course = text(each["paper"]), text(each["key"]), Course.open(root)
        assert all(words in paper for words in (each["variant"], course.roster[each["student"]].name, question))
        assert f"{minutes} min" in paper and "\\frac" not in key
        assert ("Scale the rubric" in key) == (lang == "en")
        (som,) = (q.variant for q in draw_questions(course, "hall", each["student"]) if q.exercise == "som-update")
        for secret in ("WORKING", "RUBRIC", "Braces", f"{som.parts[-1].key[0]:.3f}".replace(".", comma)):
            assert secret in key and secret not in paper


def test_a_missing_chinese_font_is_an_error_that_names_the_fix(gabarito, root, tmp_path, monkeypatch):
    monkeypatch.setattr(typst, "Fonts", functools.partial(typst.Fonts, include_system_fonts=False))
    arguments = ("export", "paper", "hall", "--output", tmp_path / "out", "--student")
    for chinese in (("007", "--lang", "zh"), ("8",)):
        assert "fonts-noto-cjk" in gabarito(*arguments, *chinese, cwd=root, expect=2).err
    assert not (tmp_path / "out").exists()
    gabarito(*arguments, "007", cwd=root)


@pytest.fixture(scope="module")
def whole_bank():
    bank = Bank()
    return Paper("Bank", "Ana", "0", [(bank.draw(exercise, 1), 1) for exercise in bank.ids])


@pytest.mark.parametrize("lang", ["en", "pt", "zh"])
def test_the_whole_bank_can_be_typeset(whole_bank, tmp_path, lang):
    ((_, key),) = typeset([whole_bank], lang, Typesetter())
    (tmp_path / "key.pdf").write_bytes(key)
    last = {"en": "Question{}", "pt": "Questão{}", "zh": "第{}题"}[lang].format(len(whole_bank.questions))
    printed = text(tmp_path / "key.pdf")
    assert last in printed.replace(" ", "") and "$" not in printed


def test_symbols_that_typst_has_renamed():
    (formula,) = markdown_to_typst(
        [r"$a \odot b \otimes c \ominus d \cap \bigcap \llbracket e \rrbracket$"], Path()
    ).values()
    assert Typesetter().pdf(f"#set document(date: auto)\n{formula}").startswith(b"%PDF")


def test_a_formula_that_cannot_be_typeset_is_not_printed_raw():
    with pytest.raises(InputError, match="nosuchmacro"):
        markdown_to_typst([r"$\nosuchmacro{x}$"], Path())


def test_bad_usage(gabarito, root, tmp_path, monkeypatch):
    def error(*arguments):
        return gabarito("export", "paper", *arguments, "--output", tmp_path, cwd=root, expect=2).err

    assert "no [quizzes.nope]" in error("nope")
    assert "not on the roster" in error("hall", "--student", "9")
    monkeypatch.setitem(sys.modules, "typst", None)
    for module in ("internal.paper", "_export.paper", "_export.typesetting"):
        monkeypatch.delitem(sys.modules, f"assignments.{module}")
    assert "`paper` extra" in error("hall")


def test_ticks_orders_and_words_are_asked_on_paper_and_the_key_says_how_to_mark_them(tmp_path):
    variants = [Bank().draw(name, 0) for name in ("which-gradients-vanish", "training-step-order", "name-the-score")]
    ((paper, key),) = typeset([Paper("T", "Ana", "1", [(variant, 1) for variant in variants])], "en", Typesetter())
    (tmp_path / "paper.pdf").write_bytes(paper)
    (tmp_path / "key.pdf").write_bytes(key)
    asked, answered = text(tmp_path / "paper.pdf"), text(tmp_path / "key.pdf")
    assert all(words in asked for words in ("Select all that apply", "Give all the letters", "Update the weights"))
    letters = [f"({variant.parts[0].typed(variant.parts[0].key, 'en')})" for variant in variants[:2]]
    for words in (*letters, "costs 2/10", "Accepted: perplexity"):
        assert words in answered and words not in asked
